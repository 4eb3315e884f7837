//! What the segments before the scan say, if the file is of the one ordinary kind: sequential, Huffman-coded, 8 bits
//! deep, in one scan, and grey or with chroma that is reduced by at most two each way.

use super::huffman::{Stride, Table, WINDOW};

const BASELINE_FRAME: u8 = 0xC0;
const HUFFMAN_TABLES: u8 = 0xC4;
const START_OF_SCAN: u8 = 0xDA;
const QUANTISATION_TABLES: u8 = 0xDB;
const RESTART_INTERVAL: u8 = 0xDD;

pub struct Component {
    /// The quantisation steps, in the order in which coefficients are coded.
    pub steps: [i32; 64],
    pub dc: Table,
    pub ac: Table,
    pub strides: Box<[Stride; 1 << WINDOW]>,
}

pub struct Frame {
    pub width: usize,
    pub height: usize,
    /// Luma blocks across and down in a minimum coded unit, which also has one block of each chroma.
    pub luma_blocks: [usize; 2],
    pub components: Vec<Component>,
    /// In units. 0 for none.
    pub restart_interval: usize,
}

/// The number of Huffman codes of each length, and their symbols.
type Codes<'a> = (&'a [u8; 16], &'a [u8]);

/// The tables that have been defined so far, by their numbers.
#[derive(Default)]
struct Tables<'a> {
    steps: [Option<&'a [u8; 64]>; 4],
    /// DC and AC.
    codes: [[Option<Codes<'a>>; 4]; 2],
}

impl<'a> Tables<'a> {
    fn define_steps(&mut self, mut content: &'a [u8]) -> Option<()> {
        while let Some(&number) = content.split_off_first() {
            // A table of 16-bit steps has a number from 16 up.
            *self.steps.get_mut(usize::from(number))? = content.split_off(..64)?.first_chunk();
        }
        Some(())
    }

    fn define_codes(&mut self, mut content: &'a [u8]) -> Option<()> {
        while let Some(&number) = content.split_off_first() {
            let counts: &[u8; 16] = content.split_off(..16)?.first_chunk()?;
            let symbols = content.split_off(..counts.iter().map(|count| usize::from(*count)).sum::<usize>())?;
            *self.codes.get_mut(usize::from(number >> 4))?.get_mut(usize::from(number & 15))? = Some((counts, symbols));
        }
        Some(())
    }

    fn component(&self, steps: u8, codes: u8) -> Option<Component> {
        let table = |class: usize, number: u8| {
            let (counts, symbols) = (*self.codes[class].get(usize::from(number))?)?;
            Table::new(counts, symbols)
        };
        let (steps, ac) = ((*self.steps.get(usize::from(steps))?)?.map(i32::from), table(1, codes & 15)?);
        Some(Component { steps, dc: table(0, codes >> 4)?, strides: ac.strides(), ac })
    }
}

impl Frame {
    pub fn read<'a>(segments: impl Iterator<Item = (u8, &'a [u8])>) -> Option<Self> {
        let (mut tables, mut frame, mut restart_interval) = (Tables::default(), None, 0);
        for (marker, content) in segments {
            match marker {
                QUANTISATION_TABLES => tables.define_steps(content)?,
                HUFFMAN_TABLES => tables.define_codes(content)?,
                RESTART_INTERVAL => restart_interval = u16::from_be_bytes(content.try_into().ok()?).into(),
                BASELINE_FRAME if frame.is_none() => frame = Some(content),
                START_OF_SCAN => return Self::new(frame?, content, &tables, restart_interval),
                // Metadata and comments.
                0xE0..=0xEF | 0xFE => {}
                _ => return None,
            }
        }
        None
    }

    fn new(frame: &[u8], scan: &[u8], tables: &Tables, restart_interval: usize) -> Option<Self> {
        let [8, height_high, height_low, width_high, width_low, _count, declared @ ..] = frame else { return None };
        let [_count, scanned @ .., 0, 63, 0] = scan else { return None };
        let ((declared, []), (scanned, [])) = (declared.as_chunks::<3>(), scanned.as_chunks::<2>()) else {
            return None;
        };
        let sampling = match declared {
            [[_, sampling @ 0x11, _]]
            | [[_, sampling @ (0x11 | 0x12 | 0x21 | 0x22), _], [_, 0x11, _], [_, 0x11, _]] => *sampling,
            _ => return None,
        };
        if !declared.iter().map(|[id, ..]| id).eq(scanned.iter().map(|[id, _]| id)) {
            return None;
        }
        let components = declared.iter().zip(scanned).map(|([.., steps], [_, codes])| tables.component(*steps, *codes));
        let side = |high: &u8, low: &u8| Some(usize::from(u16::from_be_bytes([*high, *low]))).filter(|side| *side > 0);
        Some(Self {
            width: side(width_high, width_low)?,
            height: side(height_high, height_low)?,
            luma_blocks: [sampling >> 4, sampling & 15].map(usize::from),
            components: components.collect::<Option<_>>()?,
            restart_interval,
        })
    }
}
