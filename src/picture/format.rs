//! Telling what a file is from its first bytes. Its name is never asked.

use infer::MatcherType;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{MAX_FILE_BYTES, PictureError, heif, tiff_directory};

/// How much of a file's start [`screen`] can make use of.
pub const HEAD_BYTES: usize = 64 * 1024;

/// A file format that is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// JPEG, in any flavour.
    Jpeg,
    /// PNG; of an animation, the still picture.
    Png,
    /// WebP; of an animation, the first frame.
    Webp,
    /// GIF; of an animation, the first frame.
    Gif,
    /// Windows bitmap.
    Bmp,
    /// TIFF; of a document, the first page.
    Tiff,
    /// AVIF, which the browser decodes.
    Avif,
    /// HEIC, which libheif decodes.
    Heic,
    /// Targa.
    Tga,
    /// Radiance HDR, clipped at white.
    Hdr,
    /// DirectDraw Surface, compressed as DXT1, DXT3 or DXT5.
    Dds,
    /// Netpbm: PBM, PGM, PPM or PAM.
    Pnm,
}

impl Format {
    /// Whether its pixels come from an outside decoder.
    pub(super) fn is_foreign(self) -> bool {
        matches!(self, Self::Avif | Self::Heic)
    }

    /// The media type.
    pub fn mime(self) -> &'static str {
        match self {
            Self::Jpeg => "image/jpeg",
            Self::Png => "image/png",
            Self::Webp => "image/webp",
            Self::Gif => "image/gif",
            Self::Bmp => "image/bmp",
            Self::Tiff => "image/tiff",
            Self::Avif => "image/avif",
            Self::Heic => "image/heic",
            Self::Tga => "image/x-tga",
            Self::Hdr => "image/vnd.radiance",
            Self::Dds => "image/vnd-ms.dds",
            Self::Pnm => "image/x-portable-anymap",
        }
    }
}

/// The format of a file of `file_size` bytes that starts with `head`, or why it is not worth reading.
pub fn screen(head: &[u8], file_size: u64) -> Result<Format, PictureError> {
    if head.is_empty() {
        return Err(PictureError::Empty);
    }
    let format = sniff(head)?;
    if file_size > MAX_FILE_BYTES { Err(PictureError::FileTooLarge) } else { Ok(format) }
}

fn sniff(head: &[u8]) -> Result<Format, PictureError> {
    // The usual cases go first, and must not be taken for another format with a weak signature.
    if infer::image::is_jpeg(head) {
        return Ok(Format::Jpeg);
    }
    if infer::image::is_png(head) {
        return Ok(Format::Png);
    }
    if is_camera_raw(head) {
        return Err(PictureError::CameraRaw);
    }
    if tiff_directory::Directory::first(head).is_some() {
        return Ok(Format::Tiff);
    }
    if let Some(outcome) = sniff_rare(head) {
        return outcome;
    }
    let kind = infer::get(&head[..head.len().min(HEAD_BYTES)]);
    match kind.map_or("", |kind| kind.extension()) {
        "webp" => Ok(Format::Webp),
        "gif" if matches!(head.get(3..6), Some(b"87a" | b"89a")) => Ok(Format::Gif),
        // Text can start with "BM" too, but has no zeros where a bitmap states its header's length.
        "bmp" if head.get(16..18) == Some(&[0, 0]) => Ok(Format::Bmp),
        "avif" => Ok(Format::Avif),
        _ if heif::has_brand(head) => Ok(Format::Heic),
        "jxl" => Err(PictureError::Unsupported("JPEG XL")),
        "jp2" => Err(PictureError::Unsupported("JPEG 2000")),
        "jxr" => Err(PictureError::Unsupported("JPEG XR")),
        "psd" => Err(PictureError::Unsupported("Photoshop")),
        "ico" => Err(PictureError::Unsupported("Windows icon")),
        _ if is_video(head, kind.map(|kind| kind.matcher_type())) => Err(PictureError::Video),
        _ if is_svg(head) => Err(PictureError::Unsupported("SVG")),
        _ => Err(PictureError::NotAPicture),
    }
}

/// The formats that `infer` does not know.
fn sniff_rare(head: &[u8]) -> Option<Result<Format, PictureError>> {
    Some(match head {
        [b'D', b'D', b'S', b' ', 124, 0, ..] => Ok(Format::Dds),
        _ if head.starts_with(b"#?RADIANCE") || head.starts_with(b"#?RGBE") => Ok(Format::Hdr),
        _ if is_netpbm(head) => Ok(Format::Pnm),
        _ if is_targa(head) => Ok(Format::Tga),
        [0x76, 0x2F, 0x31, 0x01, ..] => Err(PictureError::Unsupported("OpenEXR")),
        [0xFF, 0x4F, 0xFF, 0x51, ..] => Err(PictureError::Unsupported("JPEG 2000")),
        [0x0A, 0 | 2..=5, 0 | 1, 1 | 2 | 4 | 8, ..] => Err(PictureError::Unsupported("PCX")),
        [b'q', b'o', b'i', b'f', 0, 0, ..] => Err(PictureError::Unsupported("QOI")),
        _ => return None,
    })
}

/// Text can start with "P1" too, but does not go on with a size, a comment or one of PAM's fields.
fn is_netpbm(head: &[u8]) -> bool {
    let [b'P', kind @ b'1'..=b'7', gap, rest @ ..] = head else { return false };
    let opens_header =
        |next: &u8| *next == b'#' || if *kind == b'7' { next.is_ascii_uppercase() } else { next.is_ascii_digit() };
    gap.is_ascii_whitespace() && rest.trim_ascii_start().first().is_some_and(opens_header)
}

/// Targa has no signature, but few values make sense in most fields of its header.
fn is_targa(head: &[u8]) -> bool {
    let Some(&[_, has_palette, kind, .., entry_bits, _, _, _, _, w0, w1, h0, h1, bits, flags]) =
        head.first_chunk::<18>()
    else {
        return false;
    };
    let is_consistent = matches!(
        (has_palette, kind, entry_bits, bits),
        (1, 1 | 9, 15 | 16 | 24 | 32, 8 | 16) | (0, 2 | 10, 0 | 24 | 32, 15 | 16 | 24 | 32) | (0, 3 | 11, 0, 8 | 16)
    );
    is_consistent && w0 | w1 != 0 && h0 | h1 != 0 && flags < 64 && flags & 15 <= 8
}

fn has_at(head: &[u8], offset: usize, signature: &[u8]) -> bool {
    head.get(offset..).is_some_and(|rest| rest.starts_with(signature))
}

fn is_camera_raw(head: &[u8]) -> bool {
    const SIGNATURES: [(usize, &[u8]); 10] = [
        (0, b"IIRO"),            // Olympus ORF
        (0, b"IIRS"),            // Olympus ORF
        (0, b"MMOR"),            // Olympus ORF
        (0, b"IIU\0"),           // Panasonic RW2
        (0, b"FUJIFILMCCD-RAW"), // Fujifilm RAF
        (0, b"FOVb"),            // Sigma X3F
        (0, b"\0MRM"),           // Minolta MRW
        (4, b"ftypcrx "),        // Canon CR3
        (6, b"HEAPCCDR"),        // Canon CRW
        (8, b"IIIICwaR"),        // Phase One IIQ
    ];
    SIGNATURES.iter().any(|&(offset, signature)| has_at(head, offset, signature))
        || infer::image::is_cr2(head)
        || tiff_directory::is_camera_raw(head)
}

fn is_video(head: &[u8], kind: Option<MatcherType>) -> bool {
    // `infer` misses 3GP and other rare brands of MP4, and the transport streams of camcorders.
    let is_transport_stream = |start: usize, packet: usize| (0..8).all(|n| has_at(head, start + n * packet, b"G"));
    match kind {
        Some(kind) => kind == MatcherType::Video,
        None => has_at(head, 4, b"ftyp") || is_transport_stream(0, 188) || is_transport_stream(4, 192),
    }
}

/// Whether the first element is `svg`, after any declarations and comments. A web page with a drawing in it is not.
fn is_svg(head: &[u8]) -> bool {
    let mut text = head.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(head).trim_ascii_start();
    loop {
        let end: &[u8] = match text {
            [b'<', b'!', b'-', b'-', ..] => b"-->",
            [b'<', b'?' | b'!', ..] | [b']', ..] => b">",
            _ => return text.starts_with(b"<svg"),
        };
        let Some(at) = memchr::memmem::find(text, end) else { return false };
        text = text[at + end.len()..].trim_ascii_start();
    }
}
