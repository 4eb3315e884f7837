//! The segments of a JPEG file, so that the decoder can be handed just the ones that it needs.

const START_OF_IMAGE: u8 = 0xD8;
const END_OF_IMAGE: u8 = 0xD9;
const START_OF_SCAN: u8 = 0xDA;
const QUANTISATION_TABLES: u8 = 0xDB;
const EXIF_OR_XMP: u8 = 0xE1;
const IPTC: u8 = 0xED;
const COMMENT: u8 = 0xFE;

/// What EXIF data starts with in a JPEG.
pub(super) const EXIF_PREFIX: &[u8] = b"Exif\0\0";

/// A marker and its parameters.
pub(super) type Parameters<'a> = (u8, &'a [u8]);

/// A marker with its parameters and, for a scan, the coded data after them.
#[derive(Clone, Copy)]
struct Segment<'a> {
    marker: u8,
    bytes: &'a [u8],
}

/// Which coefficients of which components a scan holds.
struct Scan<'a> {
    /// Each component's id and table numbers.
    components: &'a [[u8; 2]],
    first_coefficient: u8,
    last_coefficient: u8,
    /// Whether it brings them to their full precision.
    is_final: bool,
}

impl<'a> Segment<'a> {
    fn content(self) -> &'a [u8] {
        self.bytes.get(4..).unwrap_or_default()
    }

    fn scan(self) -> Option<Scan<'a>> {
        let (&count, rest) = self.bytes.get(4..).filter(|_| self.marker == START_OF_SCAN)?.split_first()?;
        let (components, rest) = rest.split_at_checked(2 * usize::from(count))?;
        let &[first_coefficient, last_coefficient, precision] = rest.first_chunk()?;
        let is_final = precision & 0xF == 0;
        Some(Scan { components: components.as_chunks().0, first_coefficient, last_coefficient, is_final })
    }
}

/// The segments of a file's first picture, without any stray bytes between them.
pub(super) struct Segments<'a> {
    segments: Vec<Segment<'a>>,
    /// Whether the end marker was reached.
    pub has_end: bool,
    /// What follows the end marker, such as a gain map or a motion photo's video.
    pub trailer: &'a [u8],
}

impl<'a> Segments<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        let mut rest = file;
        let segments = std::iter::from_fn(|| take_segment(&mut rest)).collect();
        Self { segments, has_end: rest.get(1) == Some(&END_OF_IMAGE), trailer: rest.get(2..).unwrap_or_default() }
    }

    /// The comments, and the blocks of IPTC captions and keywords.
    pub fn notes(&self) -> impl Iterator<Item = &'a [u8]> {
        self.segments.iter().filter(|segment| matches!(segment.marker, IPTC | COMMENT)).map(|segment| segment.content())
    }

    /// A well-formed file of all the segments, on which a strict decoder fails if the last scan was cut short.
    pub fn tidied(&self) -> Vec<u8> {
        let mut file = self.rewritten(|segment, file| file.extend_from_slice(segment.bytes));
        if !self.has_end {
            // A download that stopped may have left zeros, which would pass for data.
            let end = file.len() - 2;
            let zeros = file[..end].iter().rev().take_while(|&&byte| byte == 0).count();
            let start = if zeros > 32 { end - zeros } else { end };
            // No Huffman code is all ones, so a decoder that needs more data fails on these, and one that is done skips them.
            file.splice(start..end, [0xFF, 0].repeat(16));
        }
        file
    }

    /// A progressive file without the scans that only refine the inside of 8x8 blocks, which are most of it.
    pub fn without_detail(&self) -> Vec<u8> {
        self.rewritten(|segment, file| {
            let start = file.len();
            if segment.scan().is_none_or(|scan| scan.first_coefficient == 0) {
                file.extend_from_slice(segment.bytes);
            }
            if segment.marker == QUANTISATION_TABLES {
                clear_detail_steps(file.get_mut(start + 4..).unwrap_or_default());
            }
        })
    }

    /// Whether the scans of a progressive file leave no coefficient of its `components` unfinished.
    pub fn has_every_scan(&self, components: usize) -> bool {
        let scans = self.segments.iter().filter_map(|segment| segment.scan()).filter(|scan| scan.is_final);
        let finished = scans.map(|scan| (scan.first_coefficient..=scan.last_coefficient).len() * scan.components.len());
        finished.sum::<usize>() >= 64 * components
    }

    fn rewritten(&self, write: impl Fn(Segment, &mut Vec<u8>)) -> Vec<u8> {
        let mut file = vec![0xFF, START_OF_IMAGE];
        self.segments.iter().for_each(|&segment| write(segment, &mut file));
        file.extend([0xFF, END_OF_IMAGE]);
        file
    }
}

/// Zeroes all steps but each table's first. Otherwise the decoder guesses at the missing detail, which is slow and blurs.
fn clear_detail_steps(mut tables: &mut [u8]) {
    while let Some(&mut precision) = tables.split_off_first_mut() {
        let step_bytes = if precision >> 4 == 0 { 1 } else { 2 };
        let Some(steps) = tables.split_off_mut(..64 * step_bytes) else { return };
        steps[step_bytes..].fill(0);
    }
}

/// Whether the frame is sequential or progressive with Huffman codes, which is all that browsers decode.
pub(super) fn has_ordinary_frame(file: &[u8]) -> bool {
    header(file).any(|segment| matches!(segment.marker, 0xC0..=0xC2))
}

/// The EXIF data. Of several blocks the first counts, as in browsers.
pub(super) fn exif(file: &[u8]) -> Option<&[u8]> {
    header(file)
        .filter(|segment| segment.marker == EXIF_OR_XMP)
        .find_map(|segment| segment.content().strip_prefix(EXIF_PREFIX))
}

/// The marker and parameters of each segment up to the first scan's, and all that follows those. `None` if there is
/// anything between them.
pub(super) fn split_at_scan(file: &[u8]) -> Option<(Vec<Parameters<'_>>, &[u8])> {
    let (mut rest, mut segments) = (file.strip_prefix(&[0xFF, START_OF_IMAGE])?, Vec::new());
    loop {
        let &[0xFF, marker, high, low] = rest.first_chunk()? else { return None };
        segments.push((marker, rest.split_off(..2 + usize::from(u16::from_be_bytes([high, low])))?.get(4..)?));
        if marker == START_OF_SCAN {
            return Some((segments, rest));
        }
    }
}

/// The segments before the first scan, whose data is not looked at.
fn header(mut file: &[u8]) -> impl Iterator<Item = Segment<'_>> {
    std::iter::from_fn(move || {
        file = from_next_marker(file);
        if file.get(1) == Some(&START_OF_SCAN) { None } else { take_segment(&mut file) }
    })
}

/// Takes the next segment from the front, or stops at the end marker.
fn take_segment<'a>(rest: &mut &'a [u8]) -> Option<Segment<'a>> {
    *rest = from_next_marker(rest);
    let &[_, marker, high, low] = rest.first_chunk().filter(|start| start[1] != END_OF_IMAGE)?;
    let mut length = rest.len().min(2 + usize::from(u16::from_be_bytes([high, low])));
    if marker == START_OF_SCAN {
        length = rest.len() - from_next_marker(&rest[length..]).len();
    }
    Some(Segment { marker, bytes: rest.split_off(..length)? })
}

/// What is left of `bytes` from the next marker that has parameters or ends the picture.
fn from_next_marker(bytes: &[u8]) -> &[u8] {
    let is_marker = |&at: &usize| matches!(bytes.get(at + 1), Some(0xC0..=0xCF | 0xD9..=0xFE));
    &bytes[memchr::memchr_iter(0xFF, bytes).find(is_marker).unwrap_or(bytes.len())..]
}
