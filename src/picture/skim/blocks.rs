//! One block of 8x8 coefficients, reduced to one pixel or to four.

use super::frame::Component;
use super::huffman::{COEFFICIENT, Code, END_OF_BLOCK, ENDS_BLOCK, window};
use super::stream::Stream;

/// What each frequency adds to the mean of a block's first half, times 2^15. The odd ones take as much from the second.
const HALF_WEIGHTS: [i32; 8] = [32_768, 29_692, 0, -10_426, 0, 6_967, 0, -5_906];

/// The row and the column of each coefficient, in the order in which they are coded: along the diagonals, to and fro.
const ZIGZAG: [(usize, usize); 64] = {
    let (mut order, mut place, mut diagonal) = ([(0, 0); 64], 0, 0);
    while place < 64 {
        let mut step = 0;
        while step <= diagonal {
            let row = if diagonal % 2 == 1 { step } else { diagonal - step };
            if row < 8 && diagonal - row < 8 {
                order[place] = (row, diagonal - row);
                place += 1;
            }
            step += 1;
        }
        diagonal += 1;
    }
    order
};

/// Passes `code`, which `bits` start with, and gives the value after it.
#[inline(always)]
fn take_value(stream: &mut Stream, bits: u64, code: Code) -> i32 {
    let size = code.value_bits();
    stream.pass(u32::from(code.length) + size);
    let raw = ((bits << code.length) >> 32 >> (32 - size)) as i32;
    // A value that starts with a zero bit is negative.
    if raw < (1 << size) >> 1 { raw - (1 << size) + 1 } else { raw }
}

/// Reads the DC code, and gives that coefficient. `level` is the last block's, before its step is applied.
#[inline(always)]
fn first_coefficient(component: &Component, stream: &mut Stream, level: &mut i32) -> Option<i32> {
    let bits = stream.peek();
    let code = component.dc.code(bits).filter(|code| code.symbol <= 11)?;
    *level += take_value(stream, bits, code);
    (level.abs() < 2048).then(|| *level * component.steps[0])
}

fn to_sample(centred: i32) -> u8 {
    (centred + 128).clamp(0, 255) as u8
}

/// The mean of the next block.
#[inline(always)]
pub fn mean(component: &Component, stream: &mut Stream, level: &mut i32) -> Option<u8> {
    let sample = to_sample((first_coefficient(component, stream, level)? + 4) >> 3);
    const FULL: u32 = 64 * COEFFICIENT;
    // The coefficients that are behind, and the bits that are yet to be passed, counted as in a stride.
    let mut count = COEFFICIENT;
    loop {
        let stride = 'strides: loop {
            let mut bits = stream.peek();
            for _ in 0..3 {
                let stride = u32::from(component.strides[window(bits)]);
                count += stride;
                if count >= FULL {
                    break 'strides stride;
                }
                bits = bits.wrapping_shl(stride);
            }
            stream.pass(count % COEFFICIENT);
            count -= count % COEFFICIENT;
        };
        if (ENDS_BLOCK..ENDS_BLOCK + FULL).contains(&count) {
            stream.pass(count % COEFFICIENT);
            return Some(sample);
        }
        // A block that runs to its last coefficient has no end code, so there a stride may reach into the next.
        count -= stride;
        stream.pass(count % COEFFICIENT);
        let code = component.ac.code(stream.peek())?;
        stream.pass(u32::from(code.length) + code.value_bits());
        if code.symbol == END_OF_BLOCK {
            return Some(sample);
        }
        count = (count / COEFFICIENT + code.coefficients()? as u32) * COEFFICIENT;
        if count >= FULL {
            return (count == FULL).then_some(sample);
        }
    }
}

/// The means of the next block's four quarters, in reading order. These do need the AC values.
#[inline(always)]
pub fn quarters(component: &Component, stream: &mut Stream, level: &mut i32) -> Option<[u8; 4]> {
    // For each column: what its upper and lower halves share, and what sets them apart.
    let mut columns = [[0i32; 2]; 8];
    columns[0][0] = first_coefficient(component, stream, level)?.wrapping_mul(HALF_WEIGHTS[0]);
    let mut next = 1;
    while next < 64 {
        let bits = stream.peek();
        let code = component.ac.code(bits)?;
        let value = take_value(stream, bits, code);
        if code.symbol == END_OF_BLOCK {
            break;
        }
        next += code.coefficients()?;
        let (row, column) = *ZIGZAG.get(next - 1)?;
        let sum = &mut columns[column][usize::from(row > 0)];
        *sum = sum.wrapping_add((value * component.steps[next - 1]).wrapping_mul(HALF_WEIGHTS[row]));
    }
    // Only a damaged file overflows. The roundings are those of libjpeg's reduced transform.
    let rounded = |sum: i32, bits: u32| sum.wrapping_add(1 << (bits - 1)) >> bits;
    let [upper, lower] = [1, -1].map(|sign: i32| {
        let part = |column: usize| {
            let [shared, apart] = columns[column];
            rounded(shared.wrapping_add(apart.wrapping_mul(sign)), 13).wrapping_mul(HALF_WEIGHTS[column])
        };
        let apart = [1, 3, 5, 7].map(part).into_iter().fold(0, i32::wrapping_add);
        [part(0).wrapping_add(apart), part(0).wrapping_sub(apart)].map(|sum| to_sample(rounded(sum, 20)))
    });
    Some([upper[0], upper[1], lower[0], lower[1]])
}
