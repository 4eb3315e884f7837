//! Laying a neighbour graph out in the plane, in the manner of UMAP (McInnes, Healy and Melville, 2018).

use std::ops::Range;

use rand::Rng;

use crate::random::seeded;

const ROUNDS: usize = 200;
/// In each round, a point is drawn towards this many of its neighbours, and pushed from this many random points.
const PULLS: usize = 3;
const PUSHES: usize = 10;
/// The start's width, in the unit at which forces fall off.
const START_WIDTH: f32 = 20.0;
/// The longest step, in that unit.
const LONGEST_STEP: f32 = 4.0;
/// The share of points at each edge that may be moved inwards, so that a stray few do not leave the square empty.
const STRAY_SHARE: f32 = 0.01;
/// How far points move towards an even cover of the square. The rest of the way is what keeps islands apart.
const EVENNESS: f32 = 0.6;
/// Times that each point then moves to the mean of itself and its nearest few, which rounds the islands and mends cuts.
const SMOOTHINGS: usize = 3;
const NEAREST_FEW: usize = 6;

/// Places for points that begin at `start`: centres of different cells in a grid `side` cells across the unit square.
/// `neighbours` lists each point's nearest first.
pub fn arrange(start: &[[f32; 2]], neighbours: &[Vec<u32>], side: usize) -> Vec<[f32; 2]> {
    // Settled islands are specks far apart, with no room for their thumbnails.
    let mut points = fit_to_square(&settle(start, neighbours));
    let even = snap_to_grid(&points, points.len().isqrt() + 1);
    points
        .as_flattened_mut()
        .iter_mut()
        .zip(even.as_flattened())
        .for_each(|(value, even)| *value += EVENNESS * (even - *value));
    for _ in 0..SMOOTHINGS {
        let mean = |(own, neighbours): (&[f32; 2], &Vec<u32>)| {
            let near = &neighbours[..neighbours.len().min(NEAREST_FEW)];
            [0, 1].map(|axis| {
                near.iter().fold(own[axis], |sum, &other| sum + points[other as usize][axis]) / (near.len() + 1) as f32
            })
        };
        points = points.iter().zip(neighbours).map(mean).collect();
    }
    snap_to_grid(&points, side)
}

/// Moves the points until neighbours lie together and the rest apart.
fn settle(start: &[[f32; 2]], neighbours: &[Vec<u32>]) -> Vec<[f32; 2]> {
    let random = &mut seeded(0);
    // The jitter parts identical pictures.
    let scattered = |point: [f32; 2]| point.map(|value| value * START_WIDTH + random.random::<f32>() * 0.01);
    let mut points: Vec<[f32; 2]> = fit_to_square(start).into_iter().map(scattered).collect();
    for round in 0..ROUNDS {
        let rate = 1.0 - round as f32 / ROUNDS as f32;
        for (own, neighbours) in neighbours.iter().enumerate() {
            for _ in 0..PULLS.min(neighbours.len()) {
                // The square favours the nearer neighbours.
                let chance = random.random::<f32>();
                let other = neighbours[(chance * chance * neighbours.len() as f32) as usize] as usize;
                let pull = step(points[own], points[other], |squared| -rate / (1.0 + squared));
                points[own] = [points[own][0] + pull[0], points[own][1] + pull[1]];
                points[other] = [points[other][0] - pull[0], points[other][1] - pull[1]];
            }
            let from = points[own];
            for _ in 0..PUSHES {
                let other = points[random.random_range(0..points.len())];
                let push = step(from, other, |squared| 2.0 * rate / ((0.05 + squared) * (1.0 + squared)));
                points[own] = [points[own][0] + push[0], points[own][1] + push[1]];
            }
        }
    }
    points
}

/// The way from `other` to `point`, times `factor` of its squared length.
#[inline]
fn step(point: [f32; 2], other: [f32; 2], factor: impl Fn(f32) -> f32) -> [f32; 2] {
    let [x, y] = [point[0] - other[0], point[1] - other[1]];
    let factor = factor(x * x + y * y);
    [x, y].map(|part| (part * factor).clamp(-LONGEST_STEP, LONGEST_STEP))
}

/// Stretches each axis so that all but the strays lie between 0 and 1.
fn fit_to_square(points: &[[f32; 2]]) -> Vec<[f32; 2]> {
    let strays = (points.len() as f32 * STRAY_SHARE) as usize;
    let mut fitted = points.to_vec();
    for axis in 0..2 {
        let mut values: Vec<f32> = points.iter().map(|point| point[axis]).collect();
        values.sort_by(f32::total_cmp);
        if let (Some(low), Some(high)) = (values.get(strays), values.iter().nth_back(strays)) {
            fitted.iter_mut().for_each(|point| point[axis] = (point[axis] - low) / (high - low).max(1e-9));
        }
    }
    fitted
}

/// Gives each point the centre of a cell of its own, near where it lay, in a grid `side` cells across the unit square.
fn snap_to_grid(points: &[[f32; 2]], side: usize) -> Vec<[f32; 2]> {
    let mut places = points.to_vec();
    let mut order: Vec<usize> = (0..points.len()).collect();
    share_out(&mut order, [0..side, 0..side], side as f32, &mut places);
    places
}

/// Halves the `cells`. Each of the `members` stays in its half, but for those nearest the line if that half is full.
fn share_out(members: &mut [usize], cells: [Range<usize>; 2], side: f32, places: &mut [[f32; 2]]) {
    let axis = usize::from(cells[1].len() > cells[0].len());
    if members.is_empty() {
        return;
    }
    if cells[axis].len() == 1 {
        places[members[0]] = cells.map(|range| (range.start as f32 + 0.5) / side);
        return;
    }
    let line = cells[axis].start.midpoint(cells[axis].end);
    let mut halves = [cells.clone(), cells];
    (halves[0][axis].end, halves[1][axis].start) = (line, line);
    let [low_room, high_room] = halves.each_ref().map(|[across, down]| across.len() * down.len());
    members.sort_by(|&a, &b| places[a][axis].total_cmp(&places[b][axis]));
    let below = members.partition_point(|&member| places[member][axis] * side < line as f32);
    let (low, high) = members.split_at_mut(below.clamp(members.len().saturating_sub(high_room), low_room));
    for (members, cells) in [low, high].into_iter().zip(halves) {
        share_out(members, cells, side, places);
    }
}
