//! From 16-bit samples to 8-bit ones.

/// The depths of sensors whose readings are stored unscaled in 16-bit files, where they would look black.
const SENSOR_BITS: [u32; 4] = [8, 10, 12, 14];

/// The 16-bit sample that stands for white.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct White(u32);

impl White {
    /// All 16 bits are used.
    pub const FULL: Self = Self(65_535);

    /// The top of the least depth that holds all `samples`. Alpha must not be among them.
    pub fn of(samples: impl Iterator<Item = u16>) -> Self {
        // A picture that was widened from 8 bits repeats each byte, and is as dark as it is meant to be.
        let (most, is_widened) =
            samples.fold((0, true), |(most, is_widened), sample| (sample.max(most), is_widened && sample % 257 == 0));
        let white = SENSOR_BITS.iter().map(|bits| (1 << bits) - 1).find(|&white| u32::from(most) <= white);
        white.filter(|_| !is_widened).map_or(Self::FULL, Self)
    }

    /// The nearest 8-bit sample.
    pub fn narrow(self, sample: u16) -> u8 {
        ((u32::from(sample) * 255 + self.0 / 2) / self.0) as u8
    }
}
