//! The container of AVIF and HEIC: the size and the colour space. The pixels come from an outside decoder.

use image::metadata::Orientation;

use super::colour::{Channels, Profile};
use super::header::Outline;
use super::raster::Raster;
use super::transparency::{alpha_of, on_white};
use super::{Coding, Format, PictureError, Source, chunks, metadata};

/// The outside decoder's planes and RGBA, the core's copy of that, RGB and alpha.
const BYTES_PER_PIXEL: f64 = 2.0 + 4.0 + 4.0 + 3.0 + 1.0;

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
    chunks::find(boxes(parent), wanted)
}

/// Whether any of a file's brands says that it holds still pictures, and not just video.
pub(super) fn has_brand(head: &[u8]) -> bool {
    let Some((b"ftyp", brands)) = boxes(head).next() else { return false };
    let is_still = |brand: &[u8; 4]| matches!(brand, b"heic" | b"heix" | b"heim" | b"heis" | b"mif1");
    brands.as_chunks().0.iter().any(is_still)
}

/// Where the last byte of any item's data should be.
fn end_of_items(file: &[u8]) -> Option<u64> {
    let mut places = child(child(file, b"meta")?.get(4..)?, b"iloc")?;
    let version = take(&mut places, 4)? >> 24;
    let lengths = take(&mut places, 2)? as usize;
    let [offset, length, base, index] = [12, 8, 4, 0].map(|shift| lengths >> shift & 15);
    let (id, method, index) = [(2, 0, 0), (2, 2, index), (4, 2, index)][version.min(2) as usize];
    let mut end = 0;
    for _ in 0..take(&mut places, id)? {
        take(&mut places, id)?;
        let is_in_file = take(&mut places, method + 2)? & 0xF_FFFF == 0;
        let start = take(&mut places, base)?;
        // Without any of these fields, further extents would say nothing new.
        for _ in 0..take(&mut places, 2)?.min(places.len() as u64 * (index + offset + length) as u64) {
            take(&mut places, index)?;
            let last = start.saturating_add(take(&mut places, offset)?).saturating_add(take(&mut places, length)?);
            end = if is_in_file { end.max(last) } else { end };
        }
    }
    Some(end)
}

/// libheif paints what is missing green, and reports nothing. A download that stopped may also have left zeros.
fn is_cut_short(file: &[u8]) -> bool {
    const TOO_MANY_ZEROS: usize = 2048;
    let Some(end) = end_of_items(file) else { return false };
    let data = usize::try_from(end).ok().and_then(|end| file.get(..end));
    data.is_none_or(|data| data.last_chunk() == Some(&[0; TOO_MANY_ZEROS]))
}

/// Whether the file holds a depth map, a gain map or another layer that is neither shown nor alpha.
pub(super) fn has_hidden_layers(file: &[u8]) -> bool {
    let is_alpha =
        |name: &[u8]| [&b"auxid:1"[..], b":alpha"].iter().any(|end| memchr::memmem::find(name, end).is_some());
    properties(file).is_some_and(|(_, all)| all.iter().any(|&(kind, name)| kind == b"auxC" && !is_alpha(name)))
}

/// The turn that is left to do after the outside decoder's. EXIF counts only in a HEIC whose container states none.
fn remaining_turn(file: &[u8], format: Format) -> Orientation {
    let by_exif = || {
        let (own, _) = properties(file).filter(|_| format == Format::Heic)?;
        let exif =
            metadata::exif(file, format).filter(|_| !own.iter().any(|(kind, _)| matches!(*kind, b"irot" | b"imir")))?;
        Orientation::from_exif_chunk(exif.buf())
    };
    by_exif().unwrap_or(Orientation::NoTransforms)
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

pub(super) fn outline(file: &[u8], format: Format) -> Result<Outline, PictureError> {
    let read = || {
        let (own, _) = properties(file)?;
        let find = |wanted| own.iter().find(|&&(kind, _)| kind == wanted).map(|&(_, content)| content);
        let mut size = find(b"ispe")?.get(4..)?;
        let (width, height) = (take(&mut size, 4)? as u32, take(&mut size, 4)? as u32);
        // Only the size matters here: the outside decoder does the turning.
        let is_on_its_side = matches!(find(b"irot"), Some([quarter_turns]) if quarter_turns % 2 == 1);
        let orientation = if is_on_its_side { Orientation::Rotate90 } else { remaining_turn(file, format) };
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
    let alpha = alpha_of::<4>(decoded.rgba);
    let rgb: Vec<[u8; 3]> = match alpha {
        Some(_) => pixels.iter().map(|&[r, g, b, alpha]| [r, g, b].map(|s| on_white(s, alpha))).collect(),
        None => pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect(),
    };
    // The browser has already converted an AVIF. A tiled HEIC may state its colours on the tiles alone.
    let (own, all) = properties(source.bytes).unwrap_or_default();
    let profile = profile_among(&own).or_else(|| profile_among(&all)).filter(|_| format == Format::Heic);
    Ok(Raster {
        alpha,
        profile,
        orientation: remaining_turn(source.bytes, format),
        coding: Coding::Lossy,
        is_deep: own.iter().any(|property| matches!(property, (b"pixi", [.., 9..=16]))),
        damaged: is_cut_short(source.bytes),
        ..Raster::new(decoded.width, decoded.height, Channels::Rgb, rgb.into_flattened())
    })
}
