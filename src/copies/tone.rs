//! Undoing a change of brightness.

use crate::picture::Picture;

/// A picture whose brightness deviates by less than this shows nothing but its colour.
pub const FLAT_DEVIATION: f32 = 1.0;

/// The mean of each channel, rounded.
pub fn mean_colour(picture: &Picture) -> [u8; 3] {
    let count = picture.pixels().len();
    let total = |channel: usize| picture.pixels().iter().map(|pixel| usize::from(pixel[channel])).sum::<usize>();
    [0, 1, 2].map(|channel| ((total(channel) + count / 2) / count) as u8)
}

/// Whether two colours differ by no more than saving in another format makes them.
pub fn is_same_colour(first: [u8; 3], second: [u8; 3]) -> bool {
    first.iter().zip(second).all(|(a, b)| a.abs_diff(b) <= 1)
}

/// Two pictures of one size, brought to the same tones.
pub struct Matched {
    pub pictures: [Picture; 2],
    /// By how many levels a sample had to change, on average.
    pub change: f32,
}

/// Gives one picture the other's histogram, by one rising curve for all three channels.
///
/// That undoes gain, offset and gamma alike, but cannot hide a change of colour.
pub fn matched(first: Picture, second: Picture) -> Matched {
    let mut pair = [first, second].map(|picture| (histogram(&picture), picture));
    // What is clipped cannot be brought back, so it is the other picture that changes.
    pair.sort_by_key(|(counts, _)| counts[..2].iter().chain(&counts[254..]).sum::<u32>());
    let [(source_counts, source), (target_counts, target)] = pair;
    let curve = curve(&source_counts, target_counts);
    let moves = (0..=255).zip(curve).zip(source_counts).map(|((from, to), count)| u32::from(to.abs_diff(from)) * count);
    let change = moves.sum::<u32>() as f32 / source.rgb().len() as f32;
    let rgb = source.rgb().iter().map(|&sample| curve[usize::from(sample)]).collect();
    Matched { pictures: [Picture::new(source.width(), source.height(), rgb), target], change }
}

fn histogram(picture: &Picture) -> [u32; 256] {
    let mut counts = [0; 256];
    picture.rgb().iter().for_each(|&sample| counts[usize::from(sample)] += 1);
    counts
}

/// For each level of the source, the mean of the target's samples that have the same ranks. The totals must agree.
fn curve(source: &[u32; 256], mut target: [u32; 256]) -> [u8; 256] {
    let mut level = 0;
    source.map(|count| {
        let (mut wanted, mut sum) = (count, 0);
        while wanted > 0 {
            let taken = wanted.min(target[level]);
            (wanted, sum) = (wanted - taken, sum + taken * level as u32);
            target[level] -= taken;
            level += usize::from(target[level] == 0 && level < 255);
        }
        ((sum + count / 2) / count.max(1)) as u8
    })
}
