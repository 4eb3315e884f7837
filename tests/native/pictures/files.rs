//! Files of each format, put together by hand where no encoder writes what a test needs.

use std::io::Cursor;

use image::codecs::{png::PngEncoder, webp::WebPEncoder};
use image::{DynamicImage, ExtendedColorType, ImageEncoder, ImageFormat, RgbImage};
use lookalike::picture::Picture;

pub fn jpeg(picture: &Picture, set_up: impl FnOnce(&mut jpeg_encoder::Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut file, 95);
    set_up(&mut encoder);
    encoder
        .encode(picture.rgb(), picture.width() as u16, picture.height() as u16, jpeg_encoder::ColorType::Rgb)
        .unwrap();
    file
}

pub fn saved(picture: &Picture, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let image = RgbImage::from_raw(picture.width(), picture.height(), picture.rgb().to_vec()).unwrap();
    DynamicImage::from(image).write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// The picture as PNG, WebP and JPEG, each with this EXIF data.
pub fn with_exif(picture: &Picture, exif: &[u8]) -> [Vec<u8>; 3] {
    fn write(mut encoder: impl ImageEncoder, picture: &Picture, exif: &[u8]) {
        encoder.set_exif_metadata(exif.to_vec()).unwrap();
        encoder.write_image(picture.rgb(), picture.width(), picture.height(), ExtendedColorType::Rgb8).unwrap();
    }
    let (mut png, mut webp) = (Vec::new(), Vec::new());
    write(PngEncoder::new(&mut png), picture, exif);
    write(WebPEncoder::new_lossless(&mut webp), picture, exif);
    [png, webp, jpeg(picture, |encoder| encoder.add_exif_metadata(exif).unwrap())]
}

/// A little-endian TIFF with `data` at offset 8. A tag with several values gives its offset there as a fourth number.
pub fn tiff(data: &[u8], tags: &[&[u16]]) -> Vec<u8> {
    let mut words = vec![tags.len() as u16];
    for tag in tags {
        words.extend(match **tag {
            [id, value] => [id, 3, 1, 0, value, 0],
            [id, first, second] => [id, 3, 2, 0, first, second],
            [id, kind, count, offset] => [id, kind, count, 0, offset, 0],
            _ => unreachable!(),
        });
    }
    let directory: Vec<u8> = words.iter().chain(&[0, 0]).flat_map(|word| word.to_le_bytes()).collect();
    [b"II*\0", &(8 + data.len() as u32).to_le_bytes(), data, &directory].concat()
}

/// An uncompressed TIFF of 8-bit samples.
pub fn tiff_picture(data: &[u8], [width, height, samples, photometric]: [u16; 4], more: &[&[u16]]) -> Vec<u8> {
    let (size, length) = ([[256, width], [257, height]], [279, width * height * samples]);
    let tags: [&[u16]; 7] = [&size[0], &size[1], &[258, 8], &[262, photometric], &[273, 8], &[277, samples], &length];
    tiff(data, &[&tags, more].concat())
}

/// The header of a HEIC or AVIF file of 2x1 pixels, with one more property.
pub fn heif(brand: &[u8], kind: &[u8], content: &[u8]) -> Vec<u8> {
    heif_with(brand, kind, content, Vec::new())
}

pub fn boxed(kind: &[u8], content: &[u8]) -> Vec<u8> {
    [&(8 + content.len() as u32).to_be_bytes(), kind, content].concat()
}

/// The same, with `more` boxes about its items.
fn heif_with(brand: &[u8], kind: &[u8], content: &[u8], more: Vec<u8>) -> Vec<u8> {
    let properties = [boxed(b"ispe", &[0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 1]), boxed(kind, content)].concat();
    let links = boxed(b"ipma", &[0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 2, 1, 2]);
    let items = [
        vec![0; 4],
        boxed(b"pitm", &[0, 0, 0, 0, 0, 1]),
        boxed(b"iprp", &[boxed(b"ipco", &properties), links].concat()),
        more,
    ];
    [boxed(b"ftyp", &[brand, &[0; 4], b"mif1", brand].concat()), boxed(b"meta", &items.concat())].concat()
}

/// A HEIC file with a property of this `kind`, which ends with EXIF data that states an `orientation`.
pub fn heic_with_exif(kind: &[u8], orientation: u16) -> Vec<u8> {
    let exif = [vec![0; 4], tiff(&[], &[&[274, orientation]])].concat();
    let header = |start: usize| {
        let entry = boxed(b"infe", b"\x02\0\0\0\0\x02\0\0Exif\0");
        let extent = [start, exif.len()].map(|number| (number as u32).to_be_bytes()).concat();
        let places = boxed(b"iloc", &[&[0, 0, 0, 0, 0x44, 0, 0, 1, 0, 2, 0, 0, 0, 1], &extent[..]].concat());
        heif_with(b"heic", kind, &[0], [boxed(b"iinf", &[&[0, 0, 0, 0, 0, 1], &entry[..]].concat()), places].concat())
    };
    [header(header(0).len() + 8), boxed(b"mdat", &exif)].concat()
}

/// Two pixels: a fifth of white's light, and twice as much as white's.
pub const RADIANCE: &[u8] = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\xCD\xCD\xCD\x7E\x80\x80\x80\x82";

/// One block of DXT1.
pub fn red_dds() -> Vec<u8> {
    let mut header = [0u32; 31];
    header[..4].copy_from_slice(&[124, 0x1007, 4, 4]);
    header[18..21].copy_from_slice(&[32, 4, u32::from_le_bytes(*b"DXT1")]);
    [b"DDS ", header.map(u32::to_le_bytes).as_flattened(), &[0, 0xF8, 0, 0, 0, 0, 0, 0]].concat()
}
