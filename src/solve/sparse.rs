//! `Pre` one position at a time, for levels that settle too few to be worth a sweep.
//!
//! The work is bound by latency, so it goes in batches, in three loops without branches: list the
//! neighbours, find and prefetch their bits, and test those.

use rayon::prelude::*;

use super::cows::Cows;
use super::journal::{Journal, Level};
use super::marks::{Marks, SharedMarks, list_bits};
use super::pre::ByGait;
use super::rows::{Rows, Tile};
use crate::game::FEWEST_COWS;
use crate::index::members;
use crate::kernel::Plane;
use crate::store::TableError;

const BATCH: usize = 256;

impl Cows {
    /// Adds each position from which a move without a shot leads here.
    #[inline(always)]
    fn add_predecessors(self, rows: &Rows, batch: &mut Batch) {
        let board = &rows.board;
        let loose = self.opponent & !board.in_mills(self.opponent);
        let arrived = if board.has_victim(self.mover) { loose } else { self.opponent };
        self.moves(
            rows,
            arrived,
            self.opponent,
            #[inline(always)]
            |ends| {
                batch.add_if(true, Cows { mover: self.opponent ^ ends, opponent: self.mover }, 0);
            },
        );
    }

    /// Adds each position that a move without a shot leads to.
    #[inline(always)]
    fn add_successors(self, rows: &Rows, batch: &mut Batch, origin: u32) {
        let has_victim = rows.board.has_victim(self.opponent);
        self.moves(
            rows,
            self.mover,
            self.mover,
            #[inline(always)]
            |ends| {
                let shoots =
                    has_victim & rows.board.completes_mill(self.mover & !ends, ends & !self.mover);
                batch.add_if(
                    !shoots,
                    Cows { mover: self.opponent, opponent: self.mover ^ ends },
                    origin,
                );
            },
        );
    }
}

/// Neighbours that wait to be looked up, each with the offset of the position that it came from.
struct Batch {
    waiting: [(Cows, u32); 2 * BATCH],
    length: usize,
    found: [(u64, u32); 2 * BATCH],
}

impl Batch {
    fn new() -> Box<Batch> {
        let nothing = Cows { mover: 0, opponent: 0 };
        Box::new(Batch {
            waiting: [(nothing, 0); 2 * BATCH],
            length: 0,
            found: [(0, 0); 2 * BATCH],
        })
    }

    #[inline(always)]
    fn add_if(&mut self, wanted: bool, cows: Cows, origin: u32) {
        self.waiting[self.length] = (cows, origin);
        self.length += usize::from(wanted);
    }

    /// There is still room for every move of one more position.
    fn is_full(&self) -> bool {
        self.length >= BATCH
    }

    /// Empties the batch, and gives the bit and origin of each neighbour that is in `set`.
    fn take_those_in(&mut self, rows: &Rows, set: &[u64]) -> &[(u64, u32)] {
        let length = std::mem::take(&mut self.length);
        let (waiting, found) = (&self.waiting[..length], &mut self.found[..length]);
        let kept = rows.kernel.enter(
            #[inline(always)]
            |kernel| {
                for (found, &(cows, origin)) in found.iter_mut().zip(waiting) {
                    *found = (cows.bit(rows, kernel), origin);
                    kernel.prefetch(set, found.0);
                }
                let mut kept = 0;
                for index in 0..length {
                    let (bit, origin) = found[index];
                    found[kept] = (bit, origin);
                    kept += (set[(bit / 64) as usize] >> (bit % 64) & 1) as usize;
                }
                kept
            },
        );
        &self.found[..kept]
    }
}

/// Marks those predecessors of a level that are in `wanted` and move by these `gaits`.
pub(super) fn mark_predecessors(
    rows: &Rows,
    journal: &Journal,
    level: &Level,
    gaits: ByGait<bool>,
    wanted: &Plane,
    marks: &mut Marks,
) -> Result<(), TableError> {
    let Some(lists) = level.lists.as_ref().filter(|_| gaits.any()) else { return Ok(()) };
    let (marks, wanted) = (&marks.shared(), &wanted[..]);
    let state = || (Vec::new(), Batch::new());
    lists.par_iter().enumerate().try_for_each_init(state, |(buffer, batch), (chunk, list)| {
        rows.kernel.enter(
            #[inline(always)]
            |kernel| {
                let first = (chunk as u64) << rows.chunk_shift();
                journal.read(
                    list,
                    buffer,
                    #[inline(always)]
                    |offset| {
                        let cows = Cows::at(rows, kernel, first + u64::from(offset));
                        if gaits.include(rows, cows.opponent.count_ones()) {
                            cows.add_predecessors(rows, batch);
                        }
                        if batch.is_full() {
                            mark_every_copy(rows, batch.take_those_in(rows, wanted), marks);
                        }
                    },
                )?;
                mark_every_copy(rows, batch.take_those_in(rows, wanted), marks);
                Ok(())
            },
        )
    })
}

#[inline(never)]
fn mark_every_copy(rows: &Rows, bits: &[(u64, u32)], marks: &SharedMarks<'_>) {
    let (kernel, map) = (rows.kernel, rows.layer.slot_map());
    bits.iter().for_each(|&(bit, _)| marks.prefetch(kernel, bit));
    for &(bit, _) in bits {
        marks.mark(bit);
        // A row that a symmetry maps to itself holds a position more than once.
        let row = (bit >> rows.layer.row_shift()) as usize;
        if usize::from(rows.images[row]) < map.symmetries().len() {
            let (occupied, mover) = (rows.occupied[row], Cows::at(rows, kernel, bit).mover);
            for symmetry in map.symmetries().filter(|&it| map.image(it, occupied) == occupied) {
                let colouring = kernel.extract(map.image(symmetry, mover), occupied);
                marks.mark((row as u64) << rows.layer.row_shift() | u64::from(colouring));
            }
        }
    }
}

/// Unmarks the positions of these `gaits` that have a move without a shot into `escapes`.
pub(super) fn unmark_escaping(
    rows: &Rows,
    gaits: ByGait<bool>,
    escapes: &Plane,
    marks: &mut Marks,
) {
    if !gaits.any() {
        return;
    }
    let escapes = &escapes[..];
    let state = || (Vec::new(), Vec::new(), Batch::new());
    marks.chunks().for_each_init(state, |(lines, offsets, batch), marks| {
        rows.kernel.enter(
            #[inline(always)]
            |kernel| {
                let first = (marks.chunk as u64) << rows.chunk_shift();
                marks.list_lines(lines);
                offsets.clear();
                for (index, &start) in lines.iter().enumerate() {
                    kernel
                        .prefetch(marks.words, 64 * *lines.get(index + 8).unwrap_or(&start) as u64);
                    list_bits(marks.words, start, offsets);
                }
                for (index, &offset) in offsets.iter().enumerate() {
                    let cows = Cows::at(rows, kernel, first + u64::from(offset));
                    if gaits.include(rows, cows.mover.count_ones()) {
                        cows.add_successors(rows, batch, offset);
                    }
                    if batch.is_full() || index + 1 == offsets.len() {
                        for &(_, origin) in batch.take_those_in(rows, escapes) {
                            marks.words[origin as usize / 64] &= !(1 << (origin % 64));
                        }
                    }
                }
            },
        );
    });
}

/// Visits each flight that shoots: its position's offset in `tile`, and the bit that it leads to
/// before the shot.
pub(super) fn visit_shooting_flights(rows: &Rows, tile: &Tile, mut visit: impl FnMut(usize, u64)) {
    // Fewer flyers, with the rest in hand, cannot make a mill.
    if rows.flyers() != Some(FEWEST_COWS) {
        return;
    }
    let mut flights = Vec::new();
    rows.kernel.enter(
        #[inline(always)]
        |kernel| {
            for (index, &occupied) in rows.occupied[tile.rows.clone()].iter().enumerate() {
                for to in members(rows.board.empty(occupied)) {
                    for pair in rows.board.partners(occupied, 1 << to) {
                        for from in members(occupied & !pair) {
                            let (flyers, others) =
                                (pair | 1 << from, occupied & !pair & !(1 << from));
                            if rows.board.has_victim(others) {
                                let position = index << rows.layer.row_shift()
                                    | kernel.extract(flyers, occupied) as usize;
                                flights.push((
                                    position,
                                    Cows { mover: others, opponent: pair | 1 << to }
                                        .bit(rows, kernel),
                                ));
                            }
                        }
                    }
                }
            }
        },
    );
    // A loop of its own, so that its cache misses overlap.
    flights.into_iter().for_each(|(position, after)| visit(position, after));
}
