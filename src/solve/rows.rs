//! A layer's rows, and working through them in parallel.

use std::ops::Range;

use rayon::prelude::*;

use super::SolveError;
use super::slot_board::SlotBoard;
use crate::game::Rules;
use crate::index::{Layer, Slots};
use crate::kernel::{Buffer, Kernel, Plane, PlanePool, truth};

/// The kernel takes rows in *tiles* of 2¹⁷ bits, which fit the first-level cache, or one by one
/// if they are longer.
const LEAST_TILE_SHIFT: u8 = 17;
/// Threads take them in *chunks* of at least 2²¹ bits.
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
    pool: PlanePool,
}

/// Consecutive rows.
#[derive(Clone, Debug)]
pub(super) struct Tile {
    pub number: usize,
    pub rows: Range<usize>,
    words: Range<usize>,
}

impl Tile {
    /// The tile's part of a plane.
    #[inline(always)]
    pub fn of<'a>(&self, plane: &'a [u64]) -> &'a [u64] {
        &plane[self.words.clone()]
    }

    #[inline(always)]
    pub fn words(&self) -> usize {
        self.words.len()
    }
}

impl Rows {
    pub fn new(kernel: Kernel, rules: &Rules, cows: u8, pool: &PlanePool) -> Rows {
        let layer = Layer::of(rules.board(), cows);
        let occupied: Vec<Slots> = layer.all_occupied().collect();
        let images = occupied.iter().map(|&slots| layer.images_of_row(slots) as u8).collect();
        Rows {
            kernel,
            rules: *rules,
            board: SlotBoard::new(rules),
            layer,
            occupied,
            images,
            pool: pool.clone(),
        }
    }

    /// The same for another layer.
    pub fn with_cows(&self, cows: u8) -> Rows {
        Rows::new(self.kernel, &self.rules, cows, &self.pool)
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
    fn tile_shift(&self) -> u8 {
        self.layer.row_shift().max(LEAST_TILE_SHIFT)
    }

    pub fn tile_count(&self) -> usize {
        self.layer.bits().div_ceil(1 << self.tile_shift()) as usize
    }

    #[inline(always)]
    pub fn tile(&self, number: usize) -> Tile {
        let shift = self.tile_shift() - self.layer.row_shift();
        let rows = number << shift..self.occupied.len().min((number + 1) << shift);
        Tile { number, words: rows.start * self.row_words()..rows.end * self.row_words(), rows }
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

    /// Splits a chunk's words into its tiles.
    #[inline(always)]
    pub fn tiles<'a>(
        &self,
        chunk: usize,
        words: &'a mut [u64],
    ) -> impl Iterator<Item = (Tile, &'a mut [u64])> {
        let first = chunk << (self.chunk_shift() - self.tile_shift());
        words
            .chunks_mut(1 << (self.tile_shift() - 6))
            .zip(first..)
            .map(|(words, number)| (self.tile(number), words))
    }

    /// A plane with arbitrary contents.
    pub fn plane(&self) -> Result<Plane, SolveError> {
        self.pool.take(self.layer.rows(), self.layer.row_shift()).map_err(SolveError::Allocation)
    }

    pub fn plane_of(&self, word: u64) -> Result<Plane, SolveError> {
        let mut plane = self.plane()?;
        plane.par_chunks_mut(self.chunk_words()).for_each(|words| words.fill(word));
        Ok(plane)
    }

    pub fn tile_buffer(&self) -> Buffer {
        Buffer::new(self.tile_shift())
    }

    pub fn row_buffer(&self) -> Buffer {
        Buffer::new(self.layer.row_shift())
    }

    /// A tile of the colourings whose number of set bits `wanted` accepts.
    pub fn by_weight(&self, wanted: impl Fn(u8) -> bool) -> Buffer {
        let word_with = |above: u8| {
            let weights = (above..).zip(truth::WEIGHTS);
            weights.filter(|&(weight, _)| wanted(weight)).map(|(_, bits)| bits).sum()
        };
        let words: Vec<u64> = (0..=self.cows()).map(word_with).collect();
        let real = u64::MAX >> 64_u32.saturating_sub(1 << self.cows());
        let mut tile = self.tile_buffer();
        for row in tile.chunks_mut(self.row_words()) {
            for (index, word) in row[..1 << self.cows().saturating_sub(6)].iter_mut().enumerate() {
                *word = words[index.count_ones() as usize] & real;
            }
        }
        tile
    }

    /// Calls `work` with each tile, its words in each of the planes, and a thread's own `state`.
    pub fn for_each_tile<S, const N: usize>(
        &self,
        planes: [&mut Plane; N],
        state: impl Fn() -> S + Send + Sync,
        work: impl Fn(&mut S, &Tile, [&mut [u64]; N]) + Sync,
    ) {
        let chunks: Vec<_> =
            in_step(planes.map(|plane| plane.chunks_mut(self.chunk_words()))).collect();
        chunks.into_par_iter().enumerate().for_each_init(state, |state, (chunk, words)| {
            self.kernel.enter(
                #[inline(always)]
                |_| {
                    for tiles in in_step(words.map(|words| self.tiles(chunk, words))) {
                        work(state, &tiles[0].0.clone(), tiles.map(|(_, words)| words));
                    }
                },
            );
        });
    }
}

/// Zips any number of iterators.
fn in_step<I: Iterator, const N: usize>(
    mut iterators: [I; N],
) -> impl Iterator<Item = [I::Item; N]> {
    std::iter::from_fn(move || {
        iterators
            .iter_mut()
            .map_while(Iterator::next)
            .collect::<arrayvec::ArrayVec<_, N>>()
            .into_inner()
            .ok()
    })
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
