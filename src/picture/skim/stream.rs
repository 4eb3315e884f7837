//! The coded data of a scan, as bits.

/// No unit is longer than this, so reading one never leaves the buffer: six blocks of 64 codes of 31 bits.
const PADDING_BYTES: usize = 1600;
const FIRST_RESTART: u8 = 0xD0;
const END_OF_IMAGE: u8 = 0xD9;

pub struct Stream {
    /// Without stuffing and markers, and last byte first: wasm loads only little-endian numbers.
    reversed: Vec<u8>,
    /// The number of bits that have been passed.
    position: usize,
    /// The byte at which each restart interval ends, the current one last.
    ends: Vec<usize>,
}

impl Stream {
    /// `None` unless the data runs to the end of the image, with no markers but restarts in their order.
    pub fn new(coded: &[u8]) -> Option<Self> {
        let (mut bytes, mut ends, mut start) = (Vec::with_capacity(coded.len() + PADDING_BYTES), Vec::new(), 0);
        for at in memchr::memchr_iter(0xFF, coded) {
            let marker = *coded.get(at + 1)?;
            bytes.extend_from_slice(&coded[start..at + usize::from(marker == 0)]);
            start = at + 2;
            match marker {
                0 => {}
                END_OF_IMAGE => {
                    ends.push(bytes.len());
                    ends.reverse();
                    bytes.resize(bytes.len() + PADDING_BYTES, 0);
                    bytes.reverse();
                    return Some(Self { reversed: bytes, position: 0, ends });
                }
                _ if marker == FIRST_RESTART + (ends.len() % 8) as u8 => ends.push(bytes.len()),
                _ => return None,
            }
        }
        None
    }

    /// The next 57 bits or more, from the highest bit down.
    #[inline(always)]
    pub fn peek(&self) -> u64 {
        let rest = &self.reversed[..self.reversed.len() - self.position / 8];
        rest.last_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes)) << (self.position % 8)
    }

    #[inline(always)]
    pub fn pass(&mut self, bits: u32) {
        self.position += bits as usize;
    }

    /// Whether nothing past the end of the current interval has been taken for data.
    #[inline(always)]
    pub fn is_inside(&self) -> bool {
        self.ends.last().is_some_and(|end| self.position.div_ceil(8) <= *end)
    }

    /// Moves on to the next interval, if the current one has just been used up.
    pub fn restart(&mut self) -> Option<()> {
        let end = self.ends.pop().filter(|end| self.position.div_ceil(8) == *end)?;
        self.position = end * 8;
        Some(())
    }

    pub fn is_at_last_interval(&self) -> bool {
        self.ends.len() == 1
    }
}
