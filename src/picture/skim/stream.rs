//! The coded data of a scan, as bits.

/// No unit is longer than this, so reading one never leaves the buffer: six blocks of 64 codes of 31 bits.
const PADDING_BYTES: usize = 1600;
const FIRST_RESTART: u8 = 0xD0;
const END_OF_IMAGE: u8 = 0xD9;

/// A scan without its stuffing and markers.
pub struct Scan {
    /// Last byte first: wasm loads only little-endian numbers.
    reversed: Vec<u8>,
    /// The number of bytes of each restart interval.
    lengths: Vec<usize>,
}

impl Scan {
    /// `None` unless the data runs to the end of the image, with no markers but restarts in their order.
    pub fn new(coded: &[u8]) -> Option<Self> {
        // Bits are counted in a `usize`, which in wasm holds those of 512 MB.
        (coded.len() + PADDING_BYTES).checked_mul(8)?;
        let (mut bytes, mut lengths) = (Vec::with_capacity(coded.len() + PADDING_BYTES), Vec::new());
        let (mut start, mut interval_start) = (0, 0);
        for at in memchr::memchr_iter(0xFF, coded) {
            let marker = *coded.get(at + 1)?;
            bytes.extend_from_slice(&coded[start..at + usize::from(marker == 0)]);
            start = at + 2;
            if marker == 0 {
                continue;
            }
            let next_restart = FIRST_RESTART + (lengths.len() % 8) as u8;
            lengths.push(bytes.len() - std::mem::replace(&mut interval_start, bytes.len()));
            if marker == END_OF_IMAGE {
                bytes.resize(bytes.len() + PADDING_BYTES, 0);
                bytes.reverse();
                return Some(Self { reversed: bytes, lengths });
            }
            if marker != next_restart {
                return None;
            }
        }
        None
    }

    /// The restart intervals, in order.
    pub fn intervals(&self) -> impl Iterator<Item = Stream<'_>> {
        // A load takes eight bytes, of which the first in the stream is the last in memory.
        let mut start = 8 * (self.reversed.len() - 8) + 7;
        self.lengths.iter().map(move |length| {
            let left = start;
            start -= 8 * length;
            Stream { reversed: &self.reversed, left, end: start }
        })
    }
}

/// A place in a restart interval.
#[derive(Clone, Copy)]
pub struct Stream<'a> {
    reversed: &'a [u8],
    /// Counts bits down: the next one is bit `left % 8` of the highest of the eight bytes from `left / 8`.
    left: usize,
    /// What `left` is when the interval is used up.
    end: usize,
}

impl Stream<'_> {
    /// The next 57 bits or more, from the highest bit down.
    #[inline(always)]
    pub fn peek(&self) -> u64 {
        let at = self.left / 8;
        let bytes = self.reversed[at..at + 8].try_into().expect("eight bytes");
        u64::from_le_bytes(bytes) << (!self.left % 8)
    }

    #[inline(always)]
    pub fn pass(&mut self, bits: u32) {
        self.left -= bits as usize;
    }

    /// Whether nothing past the end of the interval has been taken for data.
    #[inline(always)]
    pub fn is_inside(&self) -> bool {
        self.left >= self.end
    }

    /// Whether only the bits that fill its last byte remain.
    pub fn is_used_up(&self) -> bool {
        self.left < self.end + 8
    }
}
