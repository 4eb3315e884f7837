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
#[derive(Clone, Copy)]
#[repr(align(4))]
pub struct Stride {
    pub bits: u8,
    /// More than a block has, if the window holds no whole code.
    pub coefficients: u8,
    pub ends_block: bool,
}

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

    fn stride(&self, window: usize) -> Stride {
        let mut stride = Stride { bits: 0, coefficients: 0, ends_block: false };
        while u32::from(stride.bits) < WINDOW && !stride.ends_block && stride.coefficients < 64 {
            let code = self.short[(window << stride.bits) % ENTRIES];
            let is_whole = code.length > 0 && u32::from(stride.bits + code.length) <= WINDOW;
            match code.coefficients() {
                Some(coefficients) if is_whole => stride.coefficients += coefficients as u8,
                None if is_whole && code.symbol == END_OF_BLOCK => stride.ends_block = true,
                _ => break,
            }
            stride.bits += code.length + code.value_bits() as u8;
        }
        if stride.bits == 0 { Stride { coefficients: 64, ..stride } } else { stride }
    }
}

#[inline(always)]
pub fn window(bits: u64) -> usize {
    (bits >> (64 - WINDOW)) as usize
}
