//! Edited copies among look-alikes. The check on real photos needs `LOOKALIKE_DATA` to name the data folder.

use std::path::PathBuf;

use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, RgbImage};
use lookalike::copies::{Alignment, Candidate, Difference, Relation, candidates, compare, credible, signature, verify};
use lookalike::picture::{Original, Picture, decode, prepare};
use lookalike::random::{Random, seeded};
use lookalike::sample::{self, scene};
use rand::Rng;

use crate::tests::support::in_data;

#[derive(Clone, Copy, Debug)]
enum Edit {
    Crop,
    Turn,
    Brighten,
    Resize,
    Save,
}

const EDITS: [Edit; 5] = [Edit::Crop, Edit::Turn, Edit::Brighten, Edit::Resize, Edit::Save];

/// Runs `change` in the `image` crate, which shares no resizing or turning with the code that finds copies.
fn through_image(picture: &Picture, change: impl FnOnce(&mut DynamicImage)) -> Picture {
    let mut image = RgbImage::from_raw(picture.width(), picture.height(), picture.rgb().to_vec()).unwrap().into();
    change(&mut image);
    Picture::new(image.width(), image.height(), image.into_bytes())
}

fn edited(picture: Picture, edit: Edit, random: &mut Random) -> Picture {
    match edit {
        Edit::Crop => {
            let [left, top, right, bottom] = [(); 4].map(|()| random.random_range(-0.03..0.13_f64).clamp(0.0, 0.1));
            picture.cropped([left, top, 1.0 - left - right, 1.0 - top - bottom])
        }
        Edit::Turn => through_image(&picture, |image| {
            image.apply_orientation(Orientation::from_exif(random.random_range(2..=8)).unwrap())
        }),
        Edit::Brighten => {
            let (gain, offset) = (random.random_range(0.85..1.3), random.random_range(0.0..15.0));
            let rgb = picture.rgb().iter().map(|&sample| (f32::from(sample) * gain + offset) as u8);
            Picture::new(picture.width(), picture.height(), rgb.collect())
        }
        Edit::Resize => {
            let (side, filter) =
                (random.random_range(96..400), [FilterType::Lanczos3, FilterType::Triangle][random.random_range(0..2)]);
            through_image(&picture, |image| *image = image.resize(side, side, filter))
        }
        Edit::Save => decode(picture.to_jpeg(random.random_range(40..95))[..].into()).unwrap(),
    }
}

/// A phone's screen of made-up writing, in which `word` decides three letters and `text` all the others.
fn screenshot(text: u64, word: u64) -> Picture {
    let letters = |seed| -> Vec<u16> { seeded(seed).random_iter().take(30 * 20).collect() };
    let mut page = letters(text);
    page[215..218].copy_from_slice(&letters(1000 + word)[..3]);
    let screen = Picture::from_fn(720, 1600, |x, y| {
        let (column, line, across, down) = (x / 24, y / 80, x % 24 / 6, y % 80 / 6);
        let letter = page[(line * 30 + column) as usize];
        let is_ink = (2..24).contains(&column)
            && column % 6 != 1
            && across < 3
            && down < 5
            && letter >> (down * 3 + across) & 1 == 1;
        if line < 2 {
            [40, 110, 220]
        } else if is_ink {
            [20; 3]
        } else {
            [255; 3]
        }
    });
    prepare(screen.to_png()[..].into()).unwrap().picture
}

/// Flat colours, black shapes on white, screenshots, and the poses of the sample: none a copy of another.
fn look_alikes() -> Vec<Picture> {
    let flat = (0..30)
        .map(|shade| Picture::from_fn(200, 150, |_, _| [255 - 4 * shade, 255 - 4 * shade, 250 - shade % 2 * 40]));
    let shapes = (0..30).map(|shape| {
        let (across, down) = (40 + shape % 5 * 4, 62 + shape / 5 * 4);
        let is_inside = |x: u32, y: u32| x.abs_diff(100) < across && y.abs_diff(100) < down;
        Picture::from_fn(200, 200, |x, y| if is_inside(x, y) { [0; 3] } else { [255; 3] })
    });
    let screens = (0..16).map(|index| if index < 6 { screenshot(index, 0) } else { screenshot(6, index) });
    flat.chain(shapes).chain(screens).chain((0..sample::COUNT).map(sample::render)).collect()
}

fn candidates_among(pictures: &[Picture], hints: &[[u32; 2]]) -> Vec<Candidate> {
    candidates(&pictures.iter().flat_map(signature).collect::<Vec<_>>(), hints)
}

/// What the checks of the working copies and, where that is left open, of the originals say of two PNG files.
fn relation(first: &Picture, second: &Picture, alignment: &Alignment) -> Relation {
    let original = |picture: &Picture| Original::read(picture.to_png()[..].into()).unwrap();
    match verify(first, second, alignment) {
        Relation::Versions(Difference::Unchecked) => compare(&original(first), &original(second)),
        settled => settled,
    }
}

/// For each picture, the number of its group of copies.
fn groups(pictures: &[Picture]) -> Vec<usize> {
    let mut groups: Vec<usize> = (0..pictures.len()).collect();
    for Candidate { first, second, alignment } in candidates_among(pictures, &[]) {
        let (kept, merged) = (groups[first as usize], groups[second as usize]);
        if relation(&pictures[first as usize], &pictures[second as usize], &alignment) != Relation::Different {
            groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
        }
    }
    groups
}

/// Pair precision and recall, with two copies of each of `originals` mixed in among `others`.
fn precision_and_recall(originals: Vec<Picture>, others: Vec<Picture>) -> (f64, f64) {
    let random = &mut seeded(1);
    let (mut truth, mut pictures): (Vec<usize>, Vec<Picture>) = (0..).zip(others).unzip();
    for original in originals {
        let single = edited(original.clone(), EDITS[random.random_range(0..EDITS.len())], random);
        let combined = EDITS.iter().fold(original.clone(), |picture, &edit| {
            if random.random_bool(0.7) { edited(picture, edit, random) } else { picture }
        });
        truth.extend([pictures.len(); 3]);
        pictures.extend([original, single, combined]);
    }
    let found = groups(&pictures);
    let pairs = |holds: &dyn Fn(usize, usize) -> bool| {
        (0..truth.len()).map(|a| (0..a).filter(|&b| holds(a, b)).count()).sum::<usize>() as f64
    };
    let right = pairs(&|a, b| found[a] == found[b] && truth[a] == truth[b]);
    (right / pairs(&|a, b| found[a] == found[b]), right / pairs(&|a, b| truth[a] == truth[b]))
}

#[test]
fn each_edit_alone_makes_a_copy_in_either_order() {
    let random = &mut seeded(2);
    for (seed, edit) in (0..40).zip(EDITS.iter().cycle()) {
        let original = scene(seed, 320, 240);
        let mut pair = [edited(original.clone(), *edit, random), original];
        pair.rotate_left(seed as usize % 2);
        assert_eq!(groups(&pair), [0, 0], "{edit:?} of scene {seed}");
    }
}

#[test]
fn copies_of_scenes_are_found_among_look_alikes() {
    let (precision, recall) = precision_and_recall((0..100).map(|seed| scene(seed, 320, 240)).collect(), look_alikes());
    assert!(precision == 1.0 && recall >= 0.95, "precision {precision}, recall {recall}");
}

#[test]
fn a_saved_screenshot_or_flat_colour_joins_only_its_own_original() {
    let mut pictures: Vec<Picture> = (0..4).map(|word| screenshot(0, word)).collect();
    pictures.extend([100, 104].map(|grey| Picture::from_fn(90, 60, |_, _| [grey; 3])));
    pictures.extend([2, 5].map(|index| decode(pictures[index].to_jpeg(85)[..].into()).unwrap()));
    assert_eq!(groups(&pictures), [0, 1, 2, 3, 4, 5, 2, 5]);
}

#[test]
fn blank_pictures_are_no_copies() {
    assert_eq!(groups(&[(); 2].map(|()| Picture::from_fn(90, 60, |_, _| [255; 3]))), [0, 1]);
}

#[test]
fn the_next_shot_of_a_burst_is_no_copy() {
    let view = scene(7, 440, 340);
    let shot = |shift: u32| Picture::from_fn(400, 300, |x, y| view.pixel(x + shift, y + shift / 2));
    let is_subject = |x: u32, y: u32| (180..230).contains(&x) && (120..170).contains(&y);
    let subject_moved = Picture::from_fn(400, 300, |x, y| view.pixel(x + 5 * u32::from(is_subject(x, y)), y));
    assert_eq!(groups(&[shot(0), shot(1), shot(14), subject_moved]), [0, 1, 2, 3]);
}

#[test]
fn another_colour_or_a_grey_version_is_no_copy() {
    let original = scene(8, 200, 150);
    let changed = |change: fn([u8; 3]) -> [u8; 3]| Picture::from_fn(200, 150, |x, y| change(original.pixel(x, y)));
    let grey = through_image(&original, |image| *image = image.grayscale().into_rgb8().into());
    assert_eq!(groups(&[changed(|pixel| pixel), changed(|[r, g, b]| [b, g, r]), grey]), [0, 1, 2]);
}

#[test]
fn many_copies_of_one_picture_are_linked_by_few_candidates() {
    let random = &mut seeded(3);
    let copy = |_| EDITS.iter().fold(scene(9, 200, 150), |picture, &edit| edited(picture, edit, random));
    let pictures: Vec<Picture> = (0..60).map(copy).collect();
    let every_pair: Vec<[u32; 2]> = (0..60 * 60).map(|pair| [pair / 60, pair % 60]).collect();
    assert!(candidates_among(&pictures, &every_pair).len() < 3 * pictures.len());
    let groups = groups(&pictures);
    assert!(groups.iter().all(|&group| group == groups[0]), "{groups:?}");
}

#[test]
fn tiny_and_thin_pictures_and_tiny_collections_work() {
    assert_eq!(groups(&[]), [0; 0]);
    for (width, height) in [(1, 1), (2, 3), (1, 500), (700, 2), (16, 16)] {
        let picture = scene(10, width, height);
        assert_eq!(groups(&[picture.clone(), scene(11, width, height), picture]), [0, 1, 0], "{width}x{height}");
    }
}

#[test]
fn underexposed_pictures_are_similar_only_if_they_fit_on_each_other() {
    let dimmed = |picture: Picture| Picture::from_fn(200, 150, |x, y| picture.pixel(x, y).map(|sample| sample / 12));
    let next_shot = scene(0, 204, 153).cropped([0.01, 0.01, 0.99, 0.99]);
    let dark = [scene(0, 200, 150), next_shot, scene(1, 200, 150), scene(2, 200, 150)].map(dimmed);
    let signatures: Vec<u8> =
        dark.iter().chain(&[3, 4].map(|seed| scene(seed, 200, 150))).flat_map(signature).collect();
    assert_eq!(credible(&signatures, &[[0, 1], [0, 2], [2, 3], [3, 4], [4, 5]]), [[0, 1], [4, 5]]);
}

#[test]
#[ignore = "needs LOOKALIKE_DATA"]
fn copies_of_real_photos_are_found_and_other_views_are_not() {
    let load = |folder: &str| -> Vec<Picture> {
        let mut paths: Vec<PathBuf> = in_data(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths
            .iter()
            .filter_map(|path| prepare(std::fs::read(path).unwrap()[..].into()).ok())
            .map(|file| file.picture)
            .collect()
    };
    let views = [load("ukbench"), load("coil-100")].concat();
    let called_copies = groups(&views).into_iter().enumerate().filter(|(index, group)| index != group).count();
    assert_eq!(called_copies, 0, "among {} views", views.len());

    let (precision, recall) = precision_and_recall(load("wang"), [views, look_alikes()].concat());
    println!("precision {precision:.4}, recall {recall:.4}");
    assert!(precision >= 0.99 && recall >= 0.95);
}
