//! `Pre` one position at a time, for levels that settle too few to be worth a sweep.
//!
//! The work is bound by latency, so it goes in batches, in three loops without branches: list the
//! neighbours, find and prefetch their bits, and test those.

use super::candidates::Outbox;
use super::{ByGait, Cows, Marks, Rows};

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

    /// Until it is full, a batch has room for every move of one more position.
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

/// One thread's means of following the quiet moves of single positions, by some `gaits`.
pub(crate) struct OneByOne<'a> {
    rows: &'a Rows,
    gaits: ByGait<bool>,
    batch: Box<Batch>,
}

impl<'a> OneByOne<'a> {
    pub fn new(rows: &'a Rows, gaits: ByGait<bool>) -> OneByOne<'a> {
        OneByOne { rows, gaits, batch: Batch::new() }
    }

    /// Sends each position in `wanted` that has a move to one of the `offsets` of a `chunk`.
    pub fn send_predecessors(
        &mut self,
        chunk: usize,
        offsets: impl Iterator<Item = u32>,
        wanted: &[u64],
        outbox: &mut Outbox<'_>,
    ) {
        let OneByOne { rows, gaits, ref mut batch } = *self;
        let first = (chunk as u64) << rows.chunk_shift();
        rows.kernel.enter(
            #[inline(always)]
            |kernel| {
                for offset in offsets {
                    let cows = Cows::at(rows, kernel, first + u64::from(offset));
                    if gaits.include(rows, cows.opponent.count_ones()) {
                        cows.add_predecessors(rows, batch);
                    }
                    if batch.is_full() {
                        outbox.send(batch.take_those_in(rows, wanted));
                    }
                }
                outbox.send(batch.take_those_in(rows, wanted));
            },
        );
    }

    /// Unmarks the positions of a `chunk` that have a move into `escapes`.
    pub fn unmark_escaping(&mut self, chunk: usize, escapes: &[u64], marks: &mut Marks) {
        let OneByOne { rows, gaits, ref mut batch } = *self;
        let first = (chunk as u64) << rows.chunk_shift();
        rows.kernel.enter(
            #[inline(always)]
            |kernel| {
                marks.for_each_run(
                    #[inline(always)]
                    |offsets, words| {
                        for (index, &offset) in offsets.iter().enumerate() {
                            let cows = Cows::at(rows, kernel, first + u64::from(offset));
                            if gaits.include(rows, cows.mover.count_ones()) {
                                cows.add_successors(rows, batch, offset);
                            }
                            if batch.is_full() || index + 1 == offsets.len() {
                                for &(_, origin) in batch.take_those_in(rows, escapes) {
                                    words[origin as usize / 64] &= !(1 << (origin % 64));
                                }
                            }
                        }
                    },
                );
            },
        );
    }
}
