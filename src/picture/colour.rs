//! Colour management: from grey, RGB or CMYK under any profile to sRGB.

use std::cell::RefCell;
use std::sync::Arc;

use moxcms::{
    CicpProfile, ColorProfile, DataColorSpace, Layout, MatrixCoefficients, Transform8BitExecutor, TransformOptions,
};

/// A library holds pictures from a few devices, each of which always writes the same profile.
const REMEMBERED_PROFILES: usize = 8;

/// What a pixel's samples mean. In CMYK, 255 is full ink.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Channels {
    Grey = 1,
    Rgb = 3,
    Cmyk = 4,
}

/// How a file states its colour space.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Profile {
    /// An embedded ICC profile.
    Icc(Vec<u8>),
    /// Code points of ITU-T H.273, as HEIC may use.
    Coded { primaries: u8, transfer: u8 },
}

type Transform = Arc<Transform8BitExecutor>;

/// The way from one kind of samples to sRGB.
pub(super) struct Conversion {
    channels: Channels,
    transform: Option<Transform>,
}

impl Conversion {
    /// A profile that is unreadable, or that is for other channels, is ignored, as browsers do.
    pub fn new(channels: Channels, profile: Option<&Profile>) -> Self {
        Self { channels, transform: profile.and_then(|profile| remembered_transform(channels, profile)) }
    }

    /// Whether the profile, if there is one, makes no difference.
    pub fn ignores_profile(&self) -> bool {
        self.transform.is_none()
    }

    /// Whether the samples can hold colours that sRGB cannot.
    pub fn may_clip(&self) -> bool {
        self.channels == Channels::Cmyk || self.channels == Channels::Rgb && !self.ignores_profile()
    }

    /// Three sRGB bytes for each pixel.
    pub fn apply(&self, samples: Vec<u8>) -> Vec<u8> {
        match &self.transform {
            Some(transform) => transformed(transform, self.channels, &samples),
            None => unmanaged(self.channels, samples),
        }
    }
}

/// The sRGB sample for an amount of light. Whatever is brighter than 1 is white.
pub(super) fn from_linear(light: f32) -> u8 {
    let encoded = if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 };
    (255.0 * encoded + 0.5) as u8
}

fn transformed(transform: &Transform, channels: Channels, samples: &[u8]) -> Vec<u8> {
    let mut rgb = vec![0; samples.len() / channels as usize * 3];
    transform.transform(samples, &mut rgb).expect("sizes agree");
    rgb
}

fn unmanaged(channels: Channels, samples: Vec<u8>) -> Vec<u8> {
    let rgb: Vec<[u8; 3]> = match channels {
        Channels::Rgb => return samples,
        Channels::Grey => samples.iter().map(|&grey| [grey; 3]).collect(),
        Channels::Cmyk => {
            let light = |ink: u8, black: u8| ((u16::from(255 - ink) * u16::from(255 - black) + 127) / 255) as u8;
            samples.as_chunks().0.iter().map(|&[c, m, y, black]| [c, m, y].map(|ink| light(ink, black))).collect()
        }
    };
    rgb.into_flattened()
}

/// Building a transform takes longer than applying it to a working copy, so the last few are kept.
fn remembered_transform(channels: Channels, profile: &Profile) -> Option<Transform> {
    thread_local! {
        static RECENT: RefCell<Vec<(Profile, Conversion)>> = const { RefCell::new(Vec::new()) };
    }
    RECENT.with_borrow_mut(|recent| {
        if let Some((_, known)) = recent.iter().find(|(seen, known)| known.channels == channels && seen == profile) {
            return known.transform.clone();
        }
        let transform = build_transform(channels, profile).filter(|transform| has_effect(transform, channels));
        recent.truncate(REMEMBERED_PROFILES - 1);
        recent.insert(0, (profile.clone(), Conversion { channels, transform: transform.clone() }));
        transform
    })
}

fn build_transform(channels: Channels, profile: &Profile) -> Option<Transform> {
    let profile = match *profile {
        Profile::Icc(ref bytes) => ColorProfile::new_from_slice(bytes).ok()?,
        Profile::Coded { primaries, transfer } => ColorProfile::new_from_cicp(CicpProfile {
            color_primaries: primaries.try_into().ok()?,
            transfer_characteristics: transfer.try_into().ok()?,
            matrix_coefficients: MatrixCoefficients::Identity,
            full_range: true,
        }),
    };
    let layout = match (channels, profile.color_space) {
        (Channels::Grey, DataColorSpace::Gray) => Layout::Gray,
        (Channels::Rgb, DataColorSpace::Rgb) => Layout::Rgb,
        (Channels::Cmyk, DataColorSpace::Cmyk) => Layout::Rgba,
        _ => return None,
    };
    profile.create_transform_8bit(layout, &ColorProfile::new_srgb(), Layout::Rgb, TransformOptions::default()).ok()
}

/// The many versions of the sRGB profile have nothing in common but that they change no colour beyond rounding.
fn has_effect(transform: &Transform, channels: Channels) -> bool {
    const LEVELS: [u8; 6] = [0, 16, 64, 128, 192, 255];
    const ROUNDING: u8 = 2;
    let places = 0..channels as u32;
    let digits =
        |number: usize| places.clone().map(move |place| LEVELS[number / LEVELS.len().pow(place) % LEVELS.len()]);
    let probes: Vec<u8> = (0..LEVELS.len().pow(channels as u32)).flat_map(digits).collect();
    let managed = transformed(transform, channels, &probes);
    managed.iter().zip(unmanaged(channels, probes)).any(|(managed, plain)| managed.abs_diff(plain) > ROUNDING)
}
