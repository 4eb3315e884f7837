//! What a file says about its picture. An import reads it, and the background job does so for older records.

use exif::{DateTime, Exif, In, Tag, Value};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::picture;

/// Raise this when a fact is added or read differently. Every record's facts are then read again.
pub const VERSION: u32 = 2;

/// The most characters kept of a camera's make, and of its model.
const LONGEST_NAME: usize = 48;

/// The facts of one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Facts {
    /// The [`VERSION`] that read them.
    pub version: u32,
    /// When it was taken, by the camera's own clock: `2015-07-31T23:30:00`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub taken: Option<String>,
    /// The camera's make and model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub camera: Option<String>,
    /// As photographers write it: `1/250 s, f/2.8, ISO 100`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exposure: Option<String>,
    /// Whether it is a 16-bit PNG. A browser shows a sensor's 10 or 12 bits in one as black.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_deep_png: bool,
    /// Whether it holds such readings. They are measurements, so only a file with the same bytes is its duplicate.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_sensor_data: bool,
}

impl Facts {
    /// Reads the facts of an original. What cannot be read is left out.
    pub fn read(original: &[u8]) -> Self {
        let format = picture::screen(original, 0).ok();
        let exif = format.and_then(|format| picture::exif(original, format));
        Self {
            version: VERSION,
            taken: exif.as_ref().and_then(taken),
            camera: exif.as_ref().and_then(camera),
            exposure: exif.as_ref().and_then(exposure),
            is_deep_png: format == Some(picture::Format::Png) && picture::is_deep_png(original),
            is_sensor_data: format.is_some_and(|format| picture::is_sensor_data(original, format)),
        }
    }
}

fn value(exif: &Exif, tag: Tag) -> Option<&Value> {
    exif.get_field(tag, In::PRIMARY).map(|field| &field.value)
}

fn text(exif: &Exif, tag: Tag) -> Option<&[u8]> {
    let Value::Ascii(lines) = value(exif, tag)? else { return None };
    lines.first().map(|line| line.trim_ascii())
}

fn taken(exif: &Exif) -> Option<String> {
    [Tag::DateTimeOriginal, Tag::DateTimeDigitized].into_iter().find_map(|tag| {
        let DateTime { year, month, day, hour, minute, second, .. } = DateTime::from_ascii(text(exif, tag)?).ok()?;
        // A camera whose clock was never set writes zeros.
        let is_a_time = year > 0 && matches!((month, day, hour, minute, second), (1..=12, 1..=31, ..24, ..60, ..=60));
        is_a_time.then(|| format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}"))
    })
}

fn camera(exif: &Exif) -> Option<String> {
    let [make, model] = [Tag::Make, Tag::Model].map(|tag| -> String {
        let name = String::from_utf8_lossy(text(exif, tag).unwrap_or_default());
        name.chars().filter(|letter| !letter.is_control()).take(LONGEST_NAME).collect()
    });
    // Many models repeat the make: "NIKON CORPORATION" and "NIKON D90".
    let brand = make.split(' ').next().unwrap_or_default().to_lowercase();
    let name = if model.to_lowercase().starts_with(&brand) { model } else { format!("{make} {model}") };
    Some(name.trim().to_owned()).filter(|name| !name.is_empty())
}

fn exposure(exif: &Exif) -> Option<String> {
    let number = |tag| match value(exif, tag)? {
        Value::Rational(values) => values.first().map(exif::Rational::to_f64).filter(|number| number.is_normal()),
        _ => None,
    };
    let tenths = |number: f64| (number * 10.0).round() / 10.0;
    let time =
        |seconds| if seconds < 0.3 { format!("1/{:.0} s", 1.0 / seconds) } else { format!("{} s", tenths(seconds)) };
    let speed = value(exif, Tag::PhotographicSensitivity).and_then(|speed| speed.get_uint(0));
    let parts = [
        number(Tag::ExposureTime).map(time),
        number(Tag::FNumber).map(|stop| format!("f/{}", tenths(stop))),
        speed.map(|speed| format!("ISO {speed}")),
    ];
    parts.into_iter().flatten().reduce(|all, part| format!("{all}, {part}"))
}
