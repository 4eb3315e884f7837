//! The container of AVIF and HEIC: the size and the colour space. The pixels come from an outside decoder.

use image::metadata::Orientation;

use super::colour::{Channels, Profile};
use super::header::Outline;
use super::raster::{Raster, on_white};
use super::{Format, PictureError, Source};

/// The outside decoder's planes and RGBA, the core's copy of that, and RGB.
const BYTES_PER_PIXEL: f64 = 2.0 + 4.0 + 4.0 + 3.0;

/// A box's type and content.
type Entry<'a> = (&'a [u8; 4], &'a [u8]);

/// Takes a big-endian number of `length` bytes from the front.
fn take(bytes: &mut &[u8], length: usize) -> Option<u64> {
    Some(bytes.split_off(..length)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}

fn boxes(mut bytes: &[u8]) -> impl Iterator<Item = Entry<'_>> {
    std::iter::from_fn(move || {
        let size = take(&mut bytes, 4)?;
        let kind = bytes.split_off(..4)?.first_chunk()?;
        let length = match size {
            0 => bytes.len() as u64,
            1 => take(&mut bytes, 8)?.checked_sub(16)?,
            _ => size.checked_sub(8)?,
        };
        Some((kind, bytes.split_off(..usize::try_from(length).ok()?)?))
    })
}

fn child<'a>(parent: &'a [u8], wanted: &[u8; 4]) -> Option<&'a [u8]> {
    boxes(parent).find(|&(kind, _)| kind == wanted).map(|(_, content)| content)
}

/// The properties of the file's main picture, and all properties, as of tiles, thumbnails and gain maps.
fn properties(file: &[u8]) -> Option<(Vec<Entry<'_>>, Vec<Entry<'_>>)> {
    let meta = child(file, b"meta")?.get(4..)?;
    let mut primary = child(meta, b"pitm")?.get(4..)?;
    let length = primary.len();
    let primary = take(&mut primary, length)?;
    let item_properties = child(meta, b"iprp")?;
    let all: Vec<Entry> = boxes(child(item_properties, b"ipco")?).collect();

    let mut links = child(item_properties, b"ipma")?;
    let id_length = if take(&mut links, 1)? == 0 { 2 } else { 4 };
    let (index_length, index_mask) = if take(&mut links, 3)? & 1 == 0 { (1, 0x7F) } else { (2, 0x7FFF) };
    for _ in 0..take(&mut links, 4)? {
        let (item, count) = (take(&mut links, id_length)?, take(&mut links, 1)?);
        let indices: Vec<u64> = (0..count).map(|_| take(&mut links, index_length)).collect::<Option<_>>()?;
        if item == primary {
            let own = indices.iter().filter_map(|index| all.get(((index & index_mask) as usize).checked_sub(1)?));
            return Some((own.copied().collect(), all));
        }
    }
    None
}

pub(super) fn outline(file: &[u8]) -> Result<Outline, PictureError> {
    let read = || {
        let (own, _) = properties(file)?;
        let find = |wanted| own.iter().find(|&&(kind, _)| kind == wanted).map(|&(_, content)| content);
        let mut size = find(b"ispe")?.get(4..)?;
        let (width, height) = (take(&mut size, 4)? as u32, take(&mut size, 4)? as u32);
        // Only the size matters here: the outside decoder does the turning.
        let is_on_its_side = matches!(find(b"irot"), Some([quarter_turns]) if quarter_turns % 2 == 1);
        let orientation = if is_on_its_side { Orientation::Rotate90 } else { Orientation::NoTransforms };
        Some(Outline { width, height, orientation, bytes_per_pixel: BYTES_PER_PIXEL })
    };
    read().ok_or(PictureError::Damaged)
}

/// An ICC profile wins over code points, which a file may give beside it.
fn profile_among(properties: &[Entry]) -> Option<Profile> {
    const SRGB_TRANSFER: u8 = 13;
    let colours = || properties.iter().filter(|&&(kind, _)| kind == b"colr").map(|&(_, content)| content);
    let icc = colours().find_map(|colour| colour.strip_prefix(b"prof").or(colour.strip_prefix(b"rICC")));
    icc.map(|icc| Profile::Icc(icc.to_vec())).or_else(|| {
        let &[_, primaries, _, transfer] = colours().find_map(|colour| colour.strip_prefix(b"nclx"))?.first_chunk()?;
        // Viewers show the curves of video cameras, and an unspecified one, as sRGB.
        let transfer = if matches!(transfer, 1 | 2 | 6 | 14 | 15) { SRGB_TRANSFER } else { transfer };
        (primaries != 2).then_some(Profile::Coded { primaries, transfer })
    })
}

pub(super) fn read(source: Source, format: Format) -> Result<Raster, PictureError> {
    let name = if format == Format::Avif { "AVIF, in this browser" } else { "HEIC, in this browser" };
    let decoded = source.decoded.ok_or(PictureError::Unsupported(name))?;
    let pixels = decoded.rgba.as_chunks().0;
    if pixels.is_empty() || pixels.len() as u64 != u64::from(decoded.width) * u64::from(decoded.height) {
        return Err(PictureError::Damaged);
    }
    let rgb: Vec<[u8; 3]> = pixels.iter().map(|&[r, g, b, alpha]| [r, g, b].map(|s| on_white(s, alpha))).collect();
    // The browser has already converted an AVIF. A tiled HEIC may state its colours on the tiles alone.
    let properties = properties(source.bytes).filter(|_| format == Format::Heic);
    let profile = properties.and_then(|(own, all)| profile_among(&own).or_else(|| profile_among(&all)));
    Ok(Raster { profile, ..Raster::new(decoded.width, decoded.height, Channels::Rgb, rgb.into_flattened()) })
}
