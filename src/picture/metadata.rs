//! What a file holds beside the pixels that are shown.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::io::Cursor;

use exif::{Context, Exif, Field, In, Tag, Value};
use memchr::memmem;
use xxhash_rust::xxh3::Xxh3;

use super::colour::Conversion;
use super::jpeg_segments::{self, Segments};
use super::raster::Raster;
use super::{Format, chunks, heif};

/// The EXIF data of a file, or as much of it as is sound.
pub(crate) fn exif(file: &[u8], format: Format) -> Option<Exif> {
    let mut reader = exif::Reader::new();
    reader.continue_on_error(true);
    let outcome = match format {
        Format::Jpeg => reader.read_raw(jpeg_segments::exif(file)?.to_vec()),
        Format::Webp => reader.read_raw(without_prefix(chunks::find(chunks::of_webp(file), b"EXIF")?).to_vec()),
        Format::Png => reader.read_raw(without_prefix(chunks::find(chunks::of_png(file), b"eXIf")?).to_vec()),
        Format::Tiff | Format::Avif | Format::Heic => reader.read_from_container(&mut Cursor::new(file)),
        _ => return None,
    };
    outcome.or_else(|error| error.distill_partial_result(drop)).ok()
}

/// Some writers keep the prefix that EXIF data has in a JPEG.
pub(super) fn without_prefix(exif: &[u8]) -> &[u8] {
    exif.strip_prefix(jpeg_segments::EXIF_PREFIX).unwrap_or(exif)
}

/// The things that would be lost with a file though its pixels were kept: dates, places, captions, a motion photo's
/// video, more bits or wider colours. Each is a hash, so that two files can be compared.
#[derive(Debug, Default)]
pub(crate) struct Extras {
    items: BTreeSet<u64>,
    /// The capture time, as the file writes it.
    pub taken: Option<Vec<u8>>,
}

impl Extras {
    pub(super) fn read(file: &[u8], format: Format, raster: &Raster) -> Self {
        let mut extras = Self::default();
        let exif = exif(file, format);
        let is_dated = exif.as_ref().is_some_and(|exif| exif.get_field(Tag::DateTimeOriginal, In::PRIMARY).is_some());
        let fields = exif.iter().flat_map(Exif::fields).filter(|field| is_about_the_picture(field, is_dated));
        fields.for_each(|field| extras.add_field(field));
        xmp_packets(file).for_each(|packet| extras.add(packet));
        match format {
            Format::Jpeg => {
                let segments = Segments::new(file);
                segments.notes().filter(|note| !names_its_writer(note)).for_each(|note| extras.add(note));
                if segments.trailer.iter().any(|&byte| byte != 0 && byte != 0xFF) {
                    extras.add(segments.trailer);
                }
            }
            Format::Png => {
                // ImageMagick repeats the EXIF fields as text.
                let is_repeat = |text: &[u8]| exif.is_some() && text.starts_with(b"exif:");
                let texts = chunks::of_png(file).filter(is_caption).map(|(_, text)| text);
                texts.filter(|text| !is_repeat(text)).for_each(|text| extras.add(text));
            }
            Format::Avif | Format::Heic if heif::has_hidden_layers(file) => extras.add(file),
            _ => {}
        }
        // Pictures are compared in 8 bits, so what its further bits hold is this file's alone.
        if raster.is_deep {
            extras.add(file);
        }
        if Conversion::new(raster.channels, raster.profile.as_ref()).may_clip() {
            extras.add("colours outside sRGB");
        }
        extras
    }

    /// Whether `other` holds all of these.
    pub fn are_within(&self, other: &Self) -> bool {
        self.items.is_subset(&other.items)
    }

    fn add(&mut self, item: impl Hash) {
        let mut hasher = Xxh3::new();
        item.hash(&mut hasher);
        self.items.insert(hasher.finish());
    }

    /// Tools that carry EXIF over write its values again in their own way: 10/500 becomes 1/50.
    fn add_field(&mut self, Field { tag, value, .. }: &Field) {
        let numbers = |numbers: Vec<f64>| numbers.iter().flat_map(|&number| (number as f32).to_le_bytes()).collect();
        let content: Vec<u8> = match value {
            Value::Ascii(lines) => lines.concat().trim_ascii().to_vec(),
            Value::Rational(values) => numbers(values.iter().map(exif::Rational::to_f64).collect()),
            Value::SRational(values) => numbers(values.iter().map(exif::SRational::to_f64).collect()),
            Value::Byte(bytes) | Value::Undefined(bytes, _) => bytes.clone(),
            _ => match value.iter_uint() {
                Some(values) => numbers(values.map(f64::from).collect()),
                None => value.display_as(*tag).to_string().into_bytes(),
            },
        };
        if !content.is_empty() {
            self.add((tag, &content));
            self.taken = self.taken.take().or((*tag == Tag::DateTimeOriginal).then_some(content));
        }
    }
}

/// Whether a field says something of the picture, and not just how this file stores it or what wrote it.
fn is_about_the_picture(field: &Field, is_dated: bool) -> bool {
    let of_storage = match field.tag {
        // The time of the last saving matters only where it is the only time.
        Tag::DateTime => is_dated,
        // Of TIFF's own tags, these are the document's name, the description, the camera and the artist.
        Tag(Context::Tiff, 269..=272 | 315) => false,
        Tag(Context::Tiff, ..700 | 34675) | Tag(Context::Interop, _) => true,
        Tag::ExifVersion | Tag::FlashpixVersion | Tag::ComponentsConfiguration | Tag::CompressedBitsPerPixel => true,
        tag => matches!(tag, Tag::ColorSpace | Tag::PixelXDimension | Tag::PixelYDimension),
    };
    field.ifd_num == In::PRIMARY && !of_storage
}

/// XMP is made to be found by a search through the bytes of any format.
fn xmp_packets(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    memmem::find_iter(file, b"<x:xmpmeta").map_while(|start| {
        let packet = &file[start..];
        Some(&packet[..memmem::find(packet, b"</x:xmpmeta>")?])
    })
}

/// Whether a JPEG comment is one that a program leaves in every file.
fn names_its_writer(comment: &[u8]) -> bool {
    ["CREATOR: gd-jpeg", "Created with GIMP", "Lavc", "File written by Adobe"]
        .iter()
        .any(|start| comment.starts_with(start.as_bytes()))
}

/// Whether a PNG chunk is text, other than what ImageMagick and its like write about the conversion itself.
fn is_caption((kind, text): &chunks::Chunk) -> bool {
    let of_conversion = ["Software\0", "date:", "icc:", "jpeg:", "png:"];
    matches!(*kind, b"tEXt" | b"zTXt" | b"iTXt") && !of_conversion.iter().any(|key| text.starts_with(key.as_bytes()))
}
