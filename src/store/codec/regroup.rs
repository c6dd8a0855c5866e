//! Compressing a block's two planes, with their bits regrouped by material.
//!
//! Positions of one material tend to share a value, but a row scatters them: the material is the
//! number of set bits in the colouring. Regrouping makes a file 45% smaller, and faster to
//! compress. It is done a word or a run of bytes at a time:
//!
//! 1. Sort the words by the set bits of their number within a row.
//! 2. Transpose them into 64 *columns*, so that a byte holds the same bit of eight similar words.
//! 3. Sort the columns' bytes by material.
//! 4. Give each byte four positions of both planes, so that entropy coding sees how they relate.

use std::ops::Range;
use std::sync::OnceLock;

use bytemuck::{cast_slice, cast_slice_mut};

use super::{BLOCK_BITS, BLOCK_WORDS, zstd_frame};
use crate::index::Layer;

const BLOCK_SHIFT: u8 = BLOCK_BITS.ilog2() as u8;
const COLUMN_WORDS: usize = BLOCK_WORDS / 64;
const COLUMN_BYTES: usize = 8 * COLUMN_WORDS;

type Columns = [[u64; COLUMN_WORDS]; 64];

/// Steps 1 and 3, for one length of row.
struct Order {
    words: Vec<u16>,
    /// Ranges of the columns' bytes.
    runs: Vec<Range<usize>>,
}

impl Order {
    fn of(layer: &Layer) -> &'static Order {
        static BUILT: [OnceLock<Order>; BLOCK_SHIFT as usize + 1] =
            [const { OnceLock::new() }; BLOCK_SHIFT as usize + 1];
        let shift = layer.row_shift().min(BLOCK_SHIFT);
        BUILT[usize::from(shift)].get_or_init(|| Order::new(1 << (shift - 6)))
    }

    fn new(row_words: u16) -> Order {
        let weight = |word: u16| (word % row_words).count_ones();
        let mut words: Vec<u16> = (0..BLOCK_WORDS as u16).collect();
        words.sort_by_key(|&word| weight(word));

        // A byte counts as having the weight of the fifth of its eight words.
        let byte_weights: Vec<u32> =
            words.iter().skip(4).step_by(8).map(|&word| weight(word)).collect();
        let (mut runs, mut start) = (Vec::new(), 0);
        for column in 0..64_u32 {
            for run in byte_weights.chunk_by(u32::eq) {
                runs.push((column.count_ones() + run[0], start..start + run.len()));
                start += run.len();
            }
        }
        debug_assert_eq!(start, 64 * COLUMN_BYTES);
        runs.sort_by_key(|(material, _)| *material);
        Order { words, runs: runs.into_iter().map(|(_, run)| run).collect() }
    }
}

/// Appends a frame for two planes of a block, one after the other in `planes`.
#[cfg(feature = "solve")]
pub(super) fn compress(planes: &[u64], layer: &Layer, out: &mut Vec<u8>) {
    let order = Order::of(layer);
    let mut sorted = [[0_u64; BLOCK_WORDS]; 2];
    for (plane, sorted) in planes.chunks(BLOCK_WORDS).zip(&mut sorted) {
        let mut columns: Columns = [[0; COLUMN_WORDS]; 64];
        for (place, words) in order.words.chunks(64).enumerate() {
            for (column, &word) in columns.iter_mut().zip(words) {
                column[place] = plane[usize::from(word)];
            }
        }
        transpose(&mut columns);
        let (bytes, mut rest): (&[u8], &mut [u8]) =
            (cast_slice(columns.as_flattened()), cast_slice_mut(sorted));
        for run in &order.runs {
            let (here, after) = rest.split_at_mut(run.len());
            here.copy_from_slice(&bytes[run.clone()]);
            rest = after;
        }
    }
    let mut mixed = [[0_u64; 2]; BLOCK_WORDS];
    for (pair, (&first, &second)) in mixed.iter_mut().zip(sorted[0].iter().zip(&sorted[1])) {
        *pair = exchange_nibbles(first, second);
    }
    zstd_frame::compress(cast_slice(&mixed), out);
}

/// The two planes in the frame at the start of `bytes`, and the bytes that follow it.
pub(super) fn decompress<'a>(bytes: &'a [u8], layer: &Layer) -> Option<(Box<[u64]>, &'a [u8])> {
    let mut mixed = [[0_u64; 2]; BLOCK_WORDS];
    let (length, after_frame) = zstd_frame::decompress(bytes, cast_slice_mut(&mut mixed))?;
    let [mut first, mut second] = [[0; BLOCK_WORDS]; 2];
    for (pair, (first, second)) in mixed.iter().zip(first.iter_mut().zip(&mut second)) {
        [*first, *second] = exchange_nibbles(pair[0], pair[1]);
    }

    let order = Order::of(layer);
    let mut planes: Box<[u64]> = vec![0; 2 * BLOCK_WORDS].into();
    for (plane, sorted) in planes.chunks_mut(BLOCK_WORDS).zip([&first, &second]) {
        let mut columns: Columns = [[0; COLUMN_WORDS]; 64];
        let (bytes, mut rest): (&mut [u8], &[u8]) =
            (cast_slice_mut(columns.as_flattened_mut()), cast_slice(sorted));
        for run in &order.runs {
            let (here, after) = rest.split_at(run.len());
            bytes[run.clone()].copy_from_slice(here);
            rest = after;
        }
        transpose(&mut columns);
        for (place, words) in order.words.chunks(64).enumerate() {
            for (column, &word) in columns.iter().zip(words) {
                plane[usize::from(word)] = column[place];
            }
        }
    }
    (length == size_of_val(&mixed)).then_some((planes, after_frame))
}

/// Its own inverse.
#[inline(always)]
fn exchange_nibbles(a: u64, b: u64) -> [u64; 2] {
    let differing = (a >> 4 ^ b) & 0x0F0F_0F0F_0F0F_0F0F;
    [a ^ differing << 4, b ^ differing]
}

/// Transposes, for each place, the 64 × 64 bits that the columns hold there.
fn transpose(columns: &mut Columns) {
    fn exchange<const STEP: usize>(columns: &mut Columns) {
        let low = u64::MAX / ((1 << STEP) + 1);
        for group in columns.chunks_exact_mut(2 * STEP) {
            let (front, back) = group.split_at_mut(STEP);
            for (a, b) in front.as_flattened_mut().iter_mut().zip(back.as_flattened_mut()) {
                let differing = (*a >> STEP ^ *b) & low;
                (*a, *b) = (*a ^ differing << STEP, *b ^ differing);
            }
        }
    }
    for stage in
        [exchange::<1>, exchange::<2>, exchange::<4>, exchange::<8>, exchange::<16>, exchange::<32>]
    {
        stage(columns);
    }
}
