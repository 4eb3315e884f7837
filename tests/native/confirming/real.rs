//! On real photos, by local features alone. The page's tests measure the same through the whole product.

use std::sync::LazyLock;

use lookalike::methods::local::Findings;
use lookalike::picture::{Picture, prepare};
use lookalike::random::seeded;
use rand::Rng;

use crate::tests::confirming::edits::*;
use crate::tests::confirming::shelf::{Pictures, confirmed};

use crate::tests::support::in_data;

const COVERS: u32 = 50;
const CAMERAS: [&str; 4] = ["canon", "droid", "e63", "palm"];
/// The collection holds the first five classes of Wang, then the covers, then their photos.
const OTHERS: u32 = 500;
const FIRST_PHOTO: u32 = OTHERS + COVERS;

fn read(path: String) -> Picture {
    prepare(std::fs::read(in_data(&path)).unwrap().as_slice().into()).unwrap().picture
}

fn wang(number: u32) -> Picture {
    read(format!("wang/{number}.jpg"))
}

fn cover(number: u32) -> Picture {
    read(format!("dvd/covers/dvd{:03}__reference.jpg", number + 1))
}

fn photo(number: u32) -> Picture {
    read(format!("dvd/photos/dvd{:03}__{}.jpg", number / 4 + 1, CAMERAS[number as usize % 4]))
}

static PICTURES: LazyLock<Pictures> = LazyLock::new(|| {
    Pictures::new((0..OTHERS).map(wang).chain((0..COVERS).map(cover)).chain((0..4 * COVERS).map(photo)))
});

fn ranking(findings: &Findings) -> Vec<u32> {
    [confirmed(findings), findings.likely.clone()].concat()
}

fn percent(outcomes: impl Iterator<Item = bool>) -> f64 {
    let outcomes: Vec<bool> = outcomes.collect();
    100.0 * outcomes.iter().filter(|outcome| **outcome).count() as f64 / outcomes.len() as f64
}

#[test]
#[ignore = "needs LOOKALIKE_DATA"]
fn a_phone_photo_finds_its_cover_first() {
    let first = |number| ranking(&PICTURES.search_among(&photo(number), &|id| id < FIRST_PHOTO)).first().copied();
    let found = percent((0..4 * COVERS).map(|number| first(number) == Some(OTHERS + number / 4)));
    println!("{found}% of phone photos find their cover first");
    assert!(found >= 98.0);
}

#[test]
#[ignore = "needs LOOKALIKE_DATA"]
fn a_cover_finds_its_four_photos() {
    let average_precision = |number: u32| {
        let hits = ranking(&PICTURES.search_among(&cover(number), &|id| !(OTHERS..FIRST_PHOTO).contains(&id)));
        let ranks = (1..).zip(hits).filter(|(_, id)| id.wrapping_sub(FIRST_PHOTO) / 4 == number);
        (1..).zip(ranks).map(|(found, (rank, _))| 25.0 * f64::from(found) / f64::from(rank)).sum::<f64>()
    };
    let map = (0..COVERS).map(average_precision).sum::<f64>() / f64::from(COVERS);
    println!("A cover finds its photos with mAP {map:.1}");
    assert!(map >= 96.0);
}

#[test]
#[ignore = "needs LOOKALIKE_DATA"]
fn crops_turns_mirror_images_screenshots_and_collages_find_their_originals() {
    let (random, mut outcomes) = (&mut seeded(0), Vec::new());
    for number in (0..OTHERS).step_by(3) {
        let original = wang(number);
        let query = match number / 3 % 6 {
            0 => crop(&original, 1.0 / 9.0, random),
            1 => crop(&original, 0.25, random),
            2 => turned(&original, random.random_range(0.0..std::f32::consts::TAU)),
            3 => mirrored_grey(&original),
            4 => screenshot(&original, number.into()),
            _ => collage([&wang(500 + number), &original, &wang(999 - number), &wang(750)]),
        };
        let findings = PICTURES.search(&saved(&query));
        outcomes.push((ranking(&findings).first() == Some(&number), confirmed(&findings).contains(&number)));
    }
    let (first, sure) = (percent(outcomes.iter().map(|both| both.0)), percent(outcomes.iter().map(|both| both.1)));
    println!("{first:.1}% of edits find their original first, and {sure:.1}% confirm it");
    assert!(first >= 97.0 && sure >= 88.0);
}

#[test]
#[ignore = "needs LOOKALIKE_DATA"]
fn a_picture_that_is_not_there_is_not_confirmed() {
    // Covers have logos, banners and fonts in common, so they are also tried against each other.
    let absent = (OTHERS..1000).step_by(4).map(|number| PICTURES.search(&wang(number)));
    let covers = (0..COVERS)
        .map(|number| PICTURES.search_among(&cover(number), &|id| id < FIRST_PHOTO && id != OTHERS + number));
    let wrong = percent(absent.chain(covers).map(|findings| !findings.matches.is_empty()));
    println!("{wrong:.1}% of absent pictures are confirmed");
    assert!(wrong <= 1.0);
}
