//! A stage's rows, and working through them in parallel.

use std::ops::Range;

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::SolveError;
use super::slot_board::SlotBoard;
use crate::game::{FEWEST_COWS, Rules};
use crate::index::{Cell, Layer, Slots, Stage};
use crate::kernel::{Buffer, Kernel, Plane, PlanePool};

/// The kernel takes rows in *tiles* of 2¹⁷ bits, which fit the first-level cache, or one by one
/// if they are longer.
const LEAST_TILE_SHIFT: u8 = 17;
/// Threads take them in *chunks* of at least 2²¹ positions.
const LEAST_CHUNK_SHIFT: u8 = 21;

/// What every pass over a stage needs.
pub(super) struct Rows {
    pub kernel: Kernel,
    pub rules: Rules,
    pub stage: Stage,
    pub board: SlotBoard,
    pub layer: &'static Layer,
    pub occupied: Vec<Slots>,
    /// How many sets of points each row stands for.
    pub images: Vec<u8>,
    pub cell: Cell,
    pools: Pools,
}

/// Memory for planes of bits, and for planes of one wider cell.
#[derive(Clone)]
pub(super) struct Pools {
    bits: PlanePool,
    cells: PlanePool,
    pub cell: Cell,
}

impl Pools {
    pub fn new(positions: u64, cell: Cell) -> Pools {
        Pools {
            bits: PlanePool::new(positions),
            cells: PlanePool::new(positions << cell.shift()),
            cell,
        }
    }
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
    pub fn new(kernel: Kernel, rules: &Rules, stage: Stage, pools: &Pools) -> Rows {
        let layer = stage.layer(rules);
        let occupied: Vec<Slots> = layer.all_occupied().collect();
        let images = occupied.iter().map(|&slots| layer.images_of_row(slots) as u8).collect();
        Rows {
            kernel,
            rules: *rules,
            stage,
            board: SlotBoard::new(rules, stage.hands()),
            layer,
            occupied,
            images,
            cell: Cell::Bit,
            pools: pools.clone(),
        }
    }

    /// The same for another layer.
    pub fn with_cows(&self, cows: u8) -> Rows {
        let stage = Stage { cows, ..self.stage };
        Rows { cell: self.cell, ..Rows::new(self.kernel, &self.rules, stage, &self.pools) }
    }

    /// The same with other cells. A chunk has the same positions in both.
    pub fn in_cells(&self, cell: Cell) -> Rows {
        Rows { cell, ..self.with_cows(self.cows()) }
    }

    /// With how many cows on the board the mover flies, if that happens in the stage.
    pub fn flyers(&self) -> Option<u8> {
        self.stage.flyers(&self.rules)
    }

    /// A tile of the colourings in which the mover flies, before the row is reversed.
    pub fn flying_before_reversal(&self) -> Buffer {
        self.by_weight(|others| {
            self.board.flyers.is_some_and(|flyers| flyers + others == self.cows())
        })
    }

    /// A row takes `1 << row_shift` bits.
    #[inline(always)]
    pub fn row_shift(&self) -> u8 {
        self.layer.row_shift() + self.cell.shift()
    }

    #[inline(always)]
    pub fn cows(&self) -> u8 {
        self.layer.cows()
    }

    #[inline(always)]
    pub fn row_words(&self) -> usize {
        1 << (self.row_shift() - 6)
    }

    #[inline(always)]
    fn tile_shift(&self) -> u8 {
        self.row_shift().max(LEAST_TILE_SHIFT)
    }

    pub fn tile_count(&self) -> usize {
        self.occupied.len().div_ceil(1 << (self.tile_shift() - self.row_shift()))
    }

    #[inline(always)]
    pub fn tile(&self, number: usize) -> Tile {
        let shift = self.tile_shift() - self.row_shift();
        let rows = number << shift..self.occupied.len().min((number + 1) << shift);
        Tile { number, words: rows.start * self.row_words()..rows.end * self.row_words(), rows }
    }

    #[inline(always)]
    pub fn chunk_shift(&self) -> u8 {
        self.layer.row_shift().max(LEAST_CHUNK_SHIFT) + self.cell.shift()
    }

    pub fn chunk_words(&self) -> usize {
        1 << (self.chunk_shift() - 6)
    }

    #[inline(always)]
    pub fn first_row_of(&self, chunk: usize) -> usize {
        chunk << (self.chunk_shift() - self.row_shift())
    }

    pub fn tiles_of(&self, chunk: usize) -> impl Iterator<Item = Tile> {
        let each = 1 << (self.chunk_shift() - self.tile_shift());
        (chunk * each..self.tile_count().min((chunk + 1) * each)).map(|number| self.tile(number))
    }

    /// Splits a chunk's words into its tiles.
    pub fn tiles<'a>(
        &self,
        chunk: usize,
        words: &'a mut [u64],
    ) -> impl Iterator<Item = (Tile, &'a mut [u64])> {
        self.tiles_of(chunk).zip(words.chunks_mut(1 << (self.tile_shift() - 6)))
    }

    /// Changes the player to move in each row of a tile.
    pub fn reverse(&self, tile: &mut [u64]) {
        fn reverse_cells<T: bytemuck::Pod>(rows: &Rows, tile: &mut [u64]) {
            rows.kernel.enter(
                #[inline(always)]
                |_| {
                    for row in tile.chunks_mut(rows.row_words()) {
                        bytemuck::cast_slice_mut::<_, T>(row)[..1 << rows.cows()].reverse();
                    }
                },
            );
        }
        match self.cell {
            Cell::Bit => self.kernel.reverse(tile, self.cows()),
            Cell::Byte => reverse_cells::<u8>(self, tile),
            Cell::Short => reverse_cells::<u16>(self, tile),
        }
    }

    /// A plane with arbitrary contents.
    pub fn plane(&self) -> Result<Plane, SolveError> {
        let pool = if self.cell == Cell::Bit { &self.pools.bits } else { &self.pools.cells };
        pool.take(self.layer.rows(), self.row_shift()).map_err(SolveError::Allocation)
    }

    pub fn planes<const N: usize>(&self) -> Result<[Plane; N], SolveError> {
        let planes = (0..N).map(|_| self.plane()).collect::<Result<ArrayVec<_, N>, _>>()?;
        Ok(planes.into_inner().unwrap_or_else(|_| unreachable!("there are N of them")))
    }

    pub fn plane_of(&self, word: u64) -> Result<Plane, SolveError> {
        let mut plane = self.plane()?;
        plane.par_chunks_mut(self.chunk_words()).for_each(|words| words.fill(word));
        Ok(plane)
    }

    pub fn tile_buffer(&self) -> Buffer {
        Buffer::new(self.tile_shift())
    }

    /// A tile of the colourings whose number of set bits `wanted` accepts.
    pub fn by_weight(&self, wanted: impl Fn(u8) -> bool) -> Buffer {
        let (within, cows) = (6 - self.cell.shift(), self.cows());
        let word_with = |above: u8| {
            let cells = (0..1_usize << within.min(cows))
                .filter(|cell| wanted(above + cell.count_ones() as u8));
            cells.map(|cell| self.cell.place(cell).1).sum()
        };
        let words: Vec<u64> = (0..=cows).map(word_with).collect();
        let mut tile = self.tile_buffer();
        for row in tile.chunks_mut(self.row_words()) {
            for (index, word) in row[..1 << cows.saturating_sub(within)].iter_mut().enumerate() {
                *word = words[index.count_ones() as usize];
            }
        }
        tile
    }

    /// A tile of the colourings in which a player has three cows, so that a shot clock would run.
    pub fn timed(&self) -> Buffer {
        self.by_weight(|cows| cows == FEWEST_COWS || cows + FEWEST_COWS == self.cows())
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
            for tiles in in_step(words.map(|words| self.tiles(chunk, words))) {
                work(state, &tiles[0].0.clone(), tiles.map(|(_, words)| words));
            }
        });
    }
}

/// Zips any number of iterators.
fn in_step<I: Iterator, const N: usize>(
    mut iterators: [I; N],
) -> impl Iterator<Item = [I::Item; N]> {
    std::iter::from_fn(move || {
        iterators.iter_mut().map_while(Iterator::next).collect::<ArrayVec<_, N>>().into_inner().ok()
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
