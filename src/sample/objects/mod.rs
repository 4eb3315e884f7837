//! The objects of the sample. Each stands on the plane y = 0, within a radius of 1 and a height of 1.7.

mod crockery;
mod groceries;
mod toys;

use super::mesh::Mesh;
use super::paint::Paint;
use super::studio::Part;

/// A category of the sample.
pub struct Object {
    pub name: &'static str,
    pub build: fn() -> Vec<Part>,
}

/// In the order of their names, which is a collection's order too.
pub const OBJECTS: [Object; 12] = [
    Object { name: "blue-mug", build: crockery::blue_mug },
    Object { name: "bottle", build: groceries::bottle },
    Object { name: "car", build: toys::car },
    Object { name: "cereal-box", build: groceries::cereal_box },
    Object { name: "duck", build: toys::duck },
    Object { name: "green-can", build: groceries::green_can },
    Object { name: "milk-carton", build: groceries::milk_carton },
    Object { name: "red-can", build: groceries::red_can },
    Object { name: "red-mug", build: crockery::red_mug },
    Object { name: "rocket", build: toys::rocket },
    Object { name: "sailboat", build: toys::sailboat },
    Object { name: "teapot", build: crockery::teapot },
];

fn glossy(mesh: Mesh, paint: Paint) -> Part {
    Part { mesh, paint, gloss: 1.0 }
}

fn matt(mesh: Mesh, paint: Paint) -> Part {
    Part { mesh, paint, gloss: 0.12 }
}
