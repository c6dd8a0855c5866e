//! `Pre` one position at a time, for levels that settle too few to be worth a sweep.
//!
//! The work is bound by cache misses, so bits are queued and prefetched, and tested in batches.

use rayon::prelude::*;

use super::journal::{Journal, List};
use super::marks::{Marks, SharedMarks, list_bits};
use super::pre::ByGait;
use super::rows::Rows;
use crate::index::{Slots, members};
use crate::kernel::{Kernel, Plane};
use crate::store::TableError;

const BATCH: usize = 256;

/// A position in slots.
#[derive(Clone, Copy)]
struct Cows {
    mover: Slots,
    opponent: Slots,
}

impl Cows {
    #[inline(always)]
    fn at(rows: &Rows, kernel: Kernel, bit: u64) -> Cows {
        let occupied = rows.occupied[(bit >> rows.layer.row_shift()) as usize];
        let mover = kernel.deposit(bit as u32, occupied);
        Cows { mover, opponent: occupied & !mover }
    }

    #[inline(always)]
    fn bit(self, rows: &Rows, kernel: Kernel) -> u64 {
        let occupied = self.mover | self.opponent;
        let located = rows.layer.locate(occupied);
        let image = |slots| rows.layer.slot_map().image(located.symmetry, slots);
        (located.row as u64) << rows.layer.row_shift()
            | u64::from(kernel.extract(image(self.mover), image(occupied)))
    }

    /// Visits each position from which a move without a shot leads here.
    #[inline(always)]
    fn predecessors(self, rows: &Rows, mut visit: impl FnMut(Cows)) {
        let board = &rows.board;
        let mut arrived = self.opponent & !board.in_mills(self.opponent);
        if arrived != self.opponent && !board.has_victim(self.mover) {
            arrived = self.opponent;
        }
        self.moves(
            rows,
            arrived,
            self.opponent,
            #[inline(always)]
            |moved, _| visit(Cows { mover: moved, opponent: self.mover }),
        );
    }

    /// Visits each position that a move without a shot leads to.
    #[inline(always)]
    fn successors(self, rows: &Rows, mut visit: impl FnMut(Cows)) {
        let has_victim = rows.board.has_victim(self.opponent);
        self.moves(
            rows,
            self.mover,
            self.mover,
            #[inline(always)]
            |moved, to| {
                if !(has_victim & rows.board.completes_mill(moved, to)) {
                    visit(Cows { mover: self.opponent, opponent: moved });
                }
            },
        );
    }

    /// Visits `herd` after each move by one of its cows in `movable`, with where that cow went.
    #[inline(always)]
    fn moves(self, rows: &Rows, movable: Slots, herd: Slots, mut visit: impl FnMut(Slots, usize)) {
        let empty = rows.board.empty(self.mover | self.opponent);
        let anywhere = if rows.board.flies(herd.count_ones()) { empty } else { 0 };
        for from in members(movable) {
            for to in members(rows.board.neighbours(from) & empty | anywhere) {
                visit(herd ^ 1 << from ^ 1 << to, to);
            }
        }
    }
}

/// Marks those predecessors of the listed positions that are in `wanted` and move by these `gaits`.
pub(super) fn mark_predecessors(
    rows: &Rows,
    (journal, lists): (&Journal, &[List]),
    gaits: ByGait<bool>,
    wanted: &Plane,
    marks: &mut Marks,
) -> Result<(), TableError> {
    let (marks, wanted) = (&marks.shared(), &wanted[..]);
    let state = || (Vec::new(), Vec::new());
    lists.par_iter().enumerate().try_for_each_init(state, |(buffer, queue), (chunk, list)| {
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
                        if if rows.board.flies(cows.opponent.count_ones()) {
                            gaits.flying
                        } else {
                            gaits.sliding
                        } {
                            cows.predecessors(
                                rows,
                                #[inline(always)]
                                |before| {
                                    let bit = before.bit(rows, kernel);
                                    kernel.prefetch(wanted, bit);
                                    queue.push(bit);
                                },
                            );
                        }
                        if queue.len() >= BATCH {
                            mark_wanted(rows, queue, wanted, marks);
                        }
                    },
                )?;
                mark_wanted(rows, queue, wanted, marks);
                Ok(())
            },
        )
    })
}

#[inline(never)]
fn mark_wanted(rows: &Rows, queue: &mut Vec<u64>, wanted: &[u64], marks: &SharedMarks<'_>) {
    let (kernel, map) = (rows.kernel, rows.layer.slot_map());
    let mut kept = 0;
    for index in 0..queue.len() {
        let bit = queue[index];
        queue[kept] = bit;
        kept += (wanted[(bit / 64) as usize] >> (bit % 64) & 1) as usize;
    }
    queue.truncate(kept);
    queue.iter().for_each(|&bit| marks.prefetch(kernel, bit));
    for bit in queue.drain(..) {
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

/// Unmarks the positions that have a move without a shot into `escapes`.
pub(super) fn unmark_escaping(rows: &Rows, escapes: &Plane, marks: &mut Marks) {
    let escapes = &escapes[..];
    let state = || (Vec::new(), Vec::new(), Vec::new());
    marks.chunks().for_each_init(state, |(lines, offsets, queue), marks| {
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
                for batch in offsets.chunks(BATCH / 8) {
                    for &offset in batch {
                        Cows::at(rows, kernel, first + u64::from(offset)).successors(
                            rows,
                            #[inline(always)]
                            |after| {
                                let bit = after.bit(rows, kernel);
                                kernel.prefetch(escapes, bit);
                                queue.push((offset, bit));
                            },
                        );
                    }
                    for (offset, bit) in queue.drain(..) {
                        let escaping = escapes[(bit / 64) as usize] >> (bit % 64) & 1;
                        marks.words[offset as usize / 64] &= !(escaping << (offset % 64));
                    }
                }
            },
        );
    });
}
