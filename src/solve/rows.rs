//! A layer's rows, and working through them in parallel.

use rayon::prelude::*;

use super::SolveError;
use super::slot_board::SlotBoard;
use crate::game::Rules;
use crate::index::{Layer, Slots};
use crate::kernel::{Kernel, Plane, RowBuffer, truth};

/// Threads take rows in *chunks* of at least 2²¹ bits.
const LEAST_CHUNK_SHIFT: u8 = 21;

/// What every pass over a layer needs.
pub(super) struct Rows {
    pub kernel: Kernel,
    pub rules: Rules,
    pub board: SlotBoard,
    pub layer: &'static Layer,
    pub occupied: Vec<Slots>,
    /// How many sets of points each row stands for.
    pub images: Vec<u8>,
}

impl Rows {
    pub fn new(kernel: Kernel, rules: &Rules, cows: u8) -> Rows {
        let layer = Layer::of(rules.board(), cows);
        let occupied: Vec<Slots> = layer.all_occupied().collect();
        let images = occupied.iter().map(|&slots| layer.images_of_row(slots) as u8).collect();
        Rows { kernel, rules: *rules, board: SlotBoard::new(rules), layer, occupied, images }
    }

    #[inline(always)]
    pub fn cows(&self) -> u8 {
        self.layer.cows()
    }

    #[inline(always)]
    pub fn row_words(&self) -> usize {
        1 << (self.layer.row_shift() - 6)
    }

    #[inline(always)]
    pub fn chunk_shift(&self) -> u8 {
        self.layer.row_shift().max(LEAST_CHUNK_SHIFT)
    }

    pub fn chunk_words(&self) -> usize {
        1 << (self.chunk_shift() - 6)
    }

    #[inline(always)]
    pub fn first_row_of(&self, chunk: usize) -> usize {
        chunk << (self.chunk_shift() - self.layer.row_shift())
    }

    pub fn plane(&self) -> Result<Plane, SolveError> {
        super::planes::empty_plane(self.layer)
    }

    pub fn buffer(&self) -> RowBuffer {
        RowBuffer::new(self.layer.row_shift())
    }

    /// The truth table of the colourings whose number of set bits `wanted` accepts.
    pub fn by_weight(&self, wanted: impl Fn(u8) -> bool) -> RowBuffer {
        let word_with = |above: u8| {
            (0..)
                .zip(truth::WEIGHTS)
                .filter(|(within, _)| wanted(above + within))
                .map(|(_, bits)| bits)
                .sum()
        };
        let words: Vec<u64> = (0..=self.cows()).map(word_with).collect();
        let real = u64::MAX >> 64_u32.saturating_sub(1 << self.cows());
        let mut table = self.buffer();
        for (index, word) in table[..1 << self.cows().saturating_sub(6)].iter_mut().enumerate() {
            *word = words[index.count_ones() as usize] & real;
        }
        table
    }

    /// Calls `work` with each row's number and words, and with a thread's own `state`.
    pub fn for_each<S>(
        &self,
        plane: &mut Plane,
        state: impl Fn() -> S + Send + Sync,
        work: impl Fn(&mut S, usize, &mut [u64]) + Sync,
    ) {
        plane.par_chunks_mut(self.chunk_words()).enumerate().for_each_init(
            state,
            |state, (chunk, words)| {
                self.kernel.enter(
                    #[inline(always)]
                    |_| {
                        for (row, words) in
                            (self.first_row_of(chunk)..).zip(words.chunks_mut(self.row_words()))
                        {
                            work(state, row, words);
                        }
                    },
                );
            },
        );
    }
}

/// Sets each word of `target` to `combine` of itself and the same word of each of `others`.
#[inline(always)]
pub(super) fn update<const N: usize>(
    target: &mut [u64],
    others: [&[u64]; N],
    combine: impl Fn(u64, [u64; N]) -> u64,
) {
    let others = others.map(|other| &other[..target.len()]);
    for (index, word) in target.iter_mut().enumerate() {
        *word = combine(*word, std::array::from_fn(|other| others[other][index]));
    }
}
