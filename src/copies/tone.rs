//! Undoing a change of brightness.

use crate::picture::Picture;

/// A picture whose brightness deviates by less than this shows nothing but its colour.
pub const FLAT_DEVIATION: f32 = 1.0;

/// A mean change of level that rounding alone can cause.
pub const ROUNDING: f32 = 1.5;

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

/// One rising curve for all three channels, which gives one picture of a pair the other's histogram.
///
/// That undoes gain, offset and gamma alike, but cannot hide a change of colour.
pub struct Curve {
    /// Which of the two it is for.
    pub source: usize,
    levels: [u8; 256],
    /// By how many levels it changes a sample, on average.
    pub change: f32,
}

impl Curve {
    /// The curve between two aligned pictures of one size.
    pub fn new(pictures: &[Picture; 2]) -> Self {
        let counts = pictures.each_ref().map(histogram);
        let ways = [matching_levels(&counts[0], counts[1]), matching_levels(&counts[1], counts[0])];
        // What is clipped cannot be brought back, so only one way may fit.
        let source = usize::from(ways[1].1 < ways[0].1);
        let (levels, _) = ways[source];
        let moves =
            (0..=255).zip(levels).zip(counts[source]).map(|((from, to), count)| u32::from(to.abs_diff(from)) * count);
        Self { source, levels, change: moves.sum::<u32>() as f32 / pictures[0].rgb().len() as f32 }
    }

    pub fn apply(&self, picture: &Picture) -> Picture {
        let rgb = picture.rgb().iter().map(|&sample| self.levels[usize::from(sample)]).collect();
        Picture::new(picture.width(), picture.height(), rgb)
    }
}

fn histogram(picture: &Picture) -> [u32; 256] {
    let mut counts = [0; 256];
    picture.rgb().iter().for_each(|&sample| counts[usize::from(sample)] += 1);
    counts
}

/// For each level of the source, the mean of the target's samples that have the same ranks; and the sum of those
/// samples' squared distances from their means. The totals must agree.
fn matching_levels(source: &[u32; 256], mut target: [u32; 256]) -> ([u8; 256], u64) {
    let mut level = target.iter().take_while(|&&count| count == 0).count();
    let mut scatter = 0;
    let levels = source.map(|count| {
        let (mut wanted, mut sum, mut squares) = (count, 0, 0);
        while wanted > 0 {
            let taken = wanted.min(target[level]);
            sum += u64::from(taken) * level as u64;
            squares += u64::from(taken) * (level * level) as u64;
            (wanted, target[level]) = (wanted - taken, target[level] - taken);
            level += usize::from(target[level] == 0 && level < 255);
        }
        let count = u64::from(count);
        scatter += squares - sum * sum / count.max(1);
        (sum + count / 2).checked_div(count).unwrap_or(level as u64) as u8
    });
    (levels, scatter)
}
