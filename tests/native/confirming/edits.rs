//! What people do to a picture before they search with it, and things that unrelated pictures share.

use glam::{Vec2, Vec3, vec2};
use lookalike::picture::{Picture, prepare};
use lookalike::random::{Random, seeded};
use rand::Rng;

/// The working copy of `picture` once it was saved as a JPEG.
pub fn saved(picture: &Picture) -> Picture {
    prepare(picture.to_jpeg(75).as_slice().into()).unwrap().picture
}

/// A `share` of the area, anywhere.
pub fn crop(picture: &Picture, share: f64, random: &mut Random) -> Picture {
    let side = share.sqrt();
    picture.cropped([random.random_range(0.0..1.0 - side), random.random_range(0.0..1.0 - side), side, side])
}

/// Turned by `angle` on a white ground that holds all of it.
pub fn turned(picture: &Picture, angle: f32) -> Picture {
    let (size, turn) = (vec2(picture.width() as f32, picture.height() as f32), Vec2::from_angle(angle));
    let canvas = turn.rotate(size).abs().max(turn.rotate(size * vec2(1.0, -1.0)).abs());
    Picture::from_fn(canvas.x as u32, canvas.y as u32, |x, y| {
        let place = turn.rotate(vec2(x as f32, y as f32) - canvas / 2.0) + size / 2.0;
        if place.min_element() < 0.0 || (size - place).min_element() <= 1.0 {
            return [255; 3];
        }
        let at = |right, down| Vec3::from(picture.pixel(place.x as u32 + right, place.y as u32 + down).map(f32::from));
        let row = |down| at(0, down).lerp(at(1, down), place.x.fract());
        row(0).lerp(row(1), place.y.fract()).to_array().map(|level| level as u8)
    })
}

pub fn mirrored_grey(picture: &Picture) -> Picture {
    Picture::from_fn(picture.width(), picture.height(), |x, y| {
        [(picture.pixel(picture.width() - 1 - x, y).into_iter().map(u32::from).sum::<u32>() / 3) as u8; 3]
    })
}

pub fn plain(width: u32, height: u32, level: u8) -> Picture {
    Picture::from_fn(width, height, |_, _| [level; 3])
}

pub fn pasted(ground: &Picture, picture: &Picture, left: u32, top: u32) -> Picture {
    Picture::from_fn(ground.width(), ground.height(), |x, y| {
        let (across, down) = (x.wrapping_sub(left), y.wrapping_sub(top));
        if across < picture.width() && down < picture.height() {
            picture.pixel(across, down)
        } else {
            ground.pixel(x, y)
        }
    })
}

/// Lines of made-up words in one made-up font of 5x7 dots, each `dot` pixels wide. Some words recur, as in any prose.
pub fn text(seed: u64, width: u32, height: u32, dot: u32) -> Picture {
    let (font, random) = (&mut seeded(99), &mut seeded(seed));
    let strokes: [u64; 8] =
        [0x4210_8421, 0x4_2108_4210, 0x1f, 0x1f << 15, 0x1f << 30, 0x1_0842_1084, 0x104_1041, 0x1111_0000];
    let letters: Vec<u64> =
        (0..26).map(|_| (0..3).fold(0, |dots, _| dots | strokes[font.random_range(0..8)])).collect();
    let words: Vec<Vec<u64>> = (0..300)
        .map(|_| (0..font.random_range(2..8)).map(|_| letters[font.random_range(0..26)]).chain([0]).collect())
        .collect();
    let columns = width.div_ceil(7 * dot);
    let prose = std::iter::repeat_with(|| &words[300_f32.powf(random.random()) as usize - 1]).flatten();
    let prose: Vec<u64> = prose.take((columns * height.div_ceil(11 * dot)) as usize).copied().collect();
    Picture::from_fn(width, height, |x, y| {
        let (x, y) = (x / dot, y / dot);
        let (letter, across, down) =
            (prose[(y / 11 * columns + x / 7) as usize], (x % 7).wrapping_sub(1), (y % 11).wrapping_sub(2));
        [if across < 5 && down < 7 && letter >> (5 * down + across) & 1 == 1 { 20 } else { 250 }; 3]
    })
}

/// In a window with a fixed title and menu, above a caption that the `seed` decides.
pub fn screenshot(picture: &Picture, seed: u64) -> Picture {
    let window = pasted(&pasted(&plain(1280, 800, 235), &text(1, 1280, 44, 4), 0, 0), &text(2, 220, 600, 3), 20, 90);
    let longer = picture.width().max(picture.height());
    let shown = picture.stretched(picture.width() * 560 / longer, picture.height() * 560 / longer);
    pasted(&pasted(&window, &shown, 420, 100), &text(seed, 700, 88, 4), 380, 80 + shown.height())
}

/// Four pictures, two by two.
pub fn collage(pictures: [&Picture; 4]) -> Picture {
    let place = |ground, (cell, picture): (u32, &Picture)| {
        pasted(&ground, &picture.shrunk(300), 10 + cell % 2 * 310, 10 + cell / 2 * 310)
    };
    (0..).zip(pictures).fold(plain(630, 630, 255), place)
}

/// With the same logo in a corner, and the same line of words along the bottom.
pub fn branded(picture: &Picture) -> Picture {
    let with_logo = pasted(picture, &lookalike::sample::scene(7, 72, 72), 10, 10);
    pasted(&with_logo, &text(3, picture.width(), 33, 3), 0, picture.height() - 33)
}

/// A wall of bricks, each of its own shade.
pub fn wall(seed: u64) -> Picture {
    let random = &mut seeded(seed);
    let (shades, height): ([u8; 997], u32) =
        (std::array::from_fn(|_| random.random_range(90..130)), random.random_range(16..24));
    Picture::from_fn(400, 300, |x, y| {
        let x = x + y / height % 2 * height;
        let shade = shades[(y / height * 31 + x / (2 * height)) as usize];
        if y % height < 3 || x % (2 * height) < 3 { [220; 3] } else { [shade + 60, shade, shade - 20] }
    })
}
