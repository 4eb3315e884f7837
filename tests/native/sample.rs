//! The built-in sample and the seeded scenes.

use std::collections::{BTreeMap, HashSet};

use lookalike::picture::Picture;
use lookalike::sample::{COUNT, POSES, path, render, scene};

use crate::tests::support::mean_difference;

#[test]
fn paths_are_sorted_and_give_each_object_a_folder_of_poses() {
    let paths: Vec<String> = (0..COUNT).map(path).collect();
    assert!(paths.is_sorted_by(|a, b| a < b));
    let mut folders = BTreeMap::new();
    for path in &paths {
        *folders.entry(path.rsplit_once('/').unwrap().0).or_insert(0) += 1;
    }
    assert_eq!(folders.into_values().collect::<Vec<_>>(), [POSES; 12]);
}

#[test]
fn every_pose_is_different_and_inside_the_frame() {
    let mut seen = HashSet::new();
    for index in 0..COUNT {
        let picture = render(index);
        let last = picture.width() - 1;
        let mut border = (0..=last).flat_map(|at| [(at, 0), (0, at), (last, at), (at, last)]);
        assert!(border.all(|(x, y)| picture.pixel(x, y).iter().all(|&value| value < 60)), "{}", path(index));
        let lit = picture.pixels().iter().filter(|pixel| pixel.iter().any(|&value| value > 80)).count();
        assert!(lit * 10 > picture.pixels().len(), "{} shows too little", path(index));
        assert!(seen.insert(picture.rgb().to_vec()), "{} repeats another picture", path(index));
    }
}

#[test]
fn nearest_pixels_mostly_find_the_right_object_but_not_always() {
    let small: Vec<Picture> = (0..COUNT).map(|index| render(index).stretched(32, 32)).collect();
    let right = |query: usize| {
        let mut ranking: Vec<(f64, usize)> =
            small.iter().map(|other| mean_difference(&small[query], other)).zip(0..).collect();
        ranking.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranking[..POSES].iter().filter(|(_, hit)| hit / POSES == query / POSES).count()
    };
    let crossover = (0..COUNT).map(right).sum::<usize>() as f64 / (COUNT * POSES) as f64;
    assert!((0.5..0.92).contains(&crossover), "{crossover}");
}

#[test]
fn a_scene_depends_on_its_seed_and_not_on_its_size() {
    assert_eq!(scene(1, 64, 48), scene(1, 64, 48));
    let reduced = |seed, width, height| scene(seed, width, height).stretched(32, 24);
    assert!(mean_difference(&reduced(1, 200, 150), &reduced(1, 800, 600)) < 2.0);
    for seed in 2..30 {
        assert!(mean_difference(&reduced(1, 200, 150), &reduced(seed, 200, 150)) > 15.0);
    }
}

#[test]
fn a_scene_compresses_like_a_photograph() {
    let bits_per_pixel = scene(3, 1200, 900).to_jpeg(90).len() as f64 * 8.0 / (1200.0 * 900.0);
    assert!((1.0..4.0).contains(&bits_per_pixel), "{bits_per_pixel}");
}
