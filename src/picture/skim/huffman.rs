//! Huffman tables, indexed by the next bits of the stream.

/// The bits that index a table.
pub const WINDOW: u32 = 12;
const ENTRIES: usize = 1 << WINDOW;
/// The AC symbol that ends a block early, and the one that stands for sixteen zeros.
pub const END_OF_BLOCK: u8 = 0x00;
const SIXTEEN_ZEROS: u8 = 0xF0;

/// One code. An AC symbol holds the number of zeros before a value, and that value's number of bits.
#[derive(Clone, Copy, Default)]
pub struct Code {
    /// 0 where no code fits the window.
    pub length: u8,
    pub symbol: u8,
}

impl Code {
    #[inline(always)]
    pub fn value_bits(self) -> u32 {
        u32::from(self.symbol & 15)
    }

    /// The coefficients that an AC code other than the end of the block passes, unless its symbol has no meaning.
    #[inline(always)]
    pub fn coefficients(self) -> Option<usize> {
        (self.value_bits() > 0 || self.symbol == SIXTEEN_ZEROS).then_some(usize::from(self.symbol >> 4) + 1)
    }
}

/// All the whole AC codes that start and end in one window. The last one's value may lie past it.
///
/// The low byte counts their bits, and the high one their coefficients, so that one addition advances both.
pub type Stride = u16;
/// A stride's count for one coefficient.
pub const COEFFICIENT: u32 = 1 << 8;
/// Set in a stride whose last code ends the block. It counts as more coefficients than a block has.
pub const ENDS_BLOCK: u32 = 128 * COEFFICIENT;
/// The bits of the longest value in a sound file. With a full window before it, three strides fit one load.
const LONGEST_VALUE: u32 = 10;

pub struct Table {
    short: Box<[Code; ENTRIES]>,
    /// The codes that are longer than the window, in rising order, each with the first 16 bits that come after it.
    long: Vec<(u32, Code)>,
}

impl Table {
    /// From the number of codes of each length, and their symbols. `None` if there are more than fit.
    pub fn new(counts: &[u8; 16], symbols: &[u8]) -> Option<Self> {
        let mut table = Self { short: Box::new([Code::default(); ENTRIES]), long: Vec::new() };
        let lengths = (1..).zip(counts).flat_map(|(length, count)| std::iter::repeat_n(length, usize::from(*count)));
        let mut start = 0u32;
        for (length, &symbol) in lengths.zip(symbols) {
            let end = start + (1 << (16 - length));
            // No code may be all ones.
            if end >= 1 << 16 {
                return None;
            }
            if u32::from(length) <= WINDOW {
                table.short[(start >> (16 - WINDOW)) as usize..(end >> (16 - WINDOW)) as usize]
                    .fill(Code { length, symbol });
            } else {
                table.long.push((end, Code { length, symbol }));
            }
            start = end;
        }
        Some(table)
    }

    /// The code that `bits` start with.
    #[inline(always)]
    pub fn code(&self, bits: u64) -> Option<Code> {
        let code = self.short[window(bits)];
        if code.length > 0 { Some(code) } else { self.long_code((bits >> 48) as u32) }
    }

    #[cold]
    fn long_code(&self, bits: u32) -> Option<Code> {
        self.long.get(self.long.partition_point(|(end, _)| *end <= bits)).map(|(_, code)| *code)
    }

    pub fn strides(&self) -> Box<[Stride; ENTRIES]> {
        Box::new(std::array::from_fn(|window| self.stride(window)))
    }

    /// A window that holds no whole code counts as a full block, which no stride may pass.
    fn stride(&self, window: usize) -> Stride {
        let (mut bits, mut coefficients) = (0, 0);
        while bits < WINDOW {
            let code = self.short[(window << bits) % ENTRIES];
            let end = bits + u32::from(code.length);
            if code.length == 0 || end > WINDOW || code.value_bits() > LONGEST_VALUE {
                break;
            }
            if code.symbol == END_OF_BLOCK {
                return (ENDS_BLOCK + coefficients * COEFFICIENT + end) as Stride;
            }
            match code.coefficients().map(|passed| coefficients + passed as u32) {
                Some(passed @ ..64) => (bits, coefficients) = (end + code.value_bits(), passed),
                _ => break,
            }
        }
        (if bits == 0 { 64 } else { coefficients } * COEFFICIENT + bits) as Stride
    }
}

#[inline(always)]
pub fn window(bits: u64) -> usize {
    (bits >> (64 - WINDOW)) as usize
}
