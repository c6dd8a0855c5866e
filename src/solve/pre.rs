//! `Pre(X)`, the positions with a slide or flight into X, a whole row at a time.

use rayon::prelude::*;

use super::SolveError;
use super::links::Links;
use super::rows::{Rows, update};
use super::shots::Exceptions;
use crate::game::FEWEST_COWS;
use crate::index::Stage;
use crate::kernel::{Mills, Plane, RowBuffer};

/// Something for the positions in which the mover slides, and for those in which the mover flies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ByGait<T> {
    pub sliding: T,
    pub flying: T,
}

impl ByGait<bool> {
    pub const BOTH: ByGait<bool> = ByGait { sliding: true, flying: true };

    pub fn any(self) -> bool {
        self.sliding || self.flying
    }
}

/// The moves of one layer.
pub(super) struct Pre<'a> {
    rows: &'a Rows,
    stage: Stage,
    slides: Links,
    flights: Option<Flights>,
}

/// A flight is a lift and a drop. Done apart, they take n + (points − n) reads and not n times as many.
struct Flights {
    lifts: Links,
    /// The layer that a lifted cow leaves behind.
    below: Rows,
    drops: Links,
    /// Where at least one drop reaches the target, and where at least two do.
    once: Plane,
    twice: Plane,
}

impl<'a> Pre<'a> {
    pub fn has_flights(rows: &Rows) -> bool {
        rows.rules.options().flying
            && Stage::moving(rows.cows()).movers(&rows.rules).contains(&FEWEST_COWS)
    }

    pub fn new(rows: &'a Rows, lifts: Option<Links>) -> Result<Pre<'a>, SolveError> {
        let flights = |lifts| -> Result<Flights, SolveError> {
            let below = Rows::new(rows.kernel, &rows.rules, rows.cows() - 1);
            Ok(Flights {
                lifts,
                drops: Links::drops(&below),
                once: below.plane()?,
                twice: below.plane()?,
                below,
            })
        };
        let (stage, slides) = (Stage::moving(rows.cows()), Links::slides(rows));
        Ok(Pre { rows, stage, slides, flights: lifts.map(flights).transpose()? })
    }

    /// The rows that a sweep reads.
    pub fn reads(&self) -> ByGait<usize> {
        let flights = |flights: &Flights| flights.drops.len() + 2 * flights.lifts.len();
        ByGait { sliding: self.slides.len(), flying: self.flights.as_ref().map_or(0, flights) }
    }

    /// Readies a sweep for the positions of these `gaits` with a move into `target`: one that
    /// shoots if `mills` is `Inside`, and one that does not if it is `Outside`.
    pub fn sweep<'s>(
        &'s mut self,
        target: &'s Plane,
        mills: Mills,
        gaits: ByGait<bool>,
    ) -> Sweep<'s> {
        if let Some(flights) = self.flights.as_mut().filter(|_| gaits.flying) {
            flights.count_drops(target, mills);
        }
        let (rows, movers) = (self.rows, self.stage.movers(&self.rows.rules));
        let flies = |cows: u8| rows.board.flies(cows.into());
        let in_scope =
            |cows| movers.contains(&cows) && if flies(cows) { gaits.flying } else { gaits.sliding };
        Sweep {
            rows,
            slides: (gaits.sliding && movers.clone().any(|cows| !flies(cows)))
                .then_some(&self.slides),
            flights: self.flights.as_ref().filter(|_| gaits.flying),
            target,
            mills,
            scope: rows.by_weight(in_scope),
            flyers: rows.by_weight(|others| others + FEWEST_COWS == rows.cows()),
        }
    }
}

impl Flights {
    fn count_drops(&mut self, target: &Plane, mills: Mills) {
        let (below, drops) = (&self.below, &self.drops);
        let scratch_shift = (below.cows() + 1).max(below.layer.row_shift());
        let state =
            || (Exceptions::with_victim(below, 0), below.buffer(), RowBuffer::new(scratch_shift));
        let chunks = self
            .once
            .par_chunks_mut(below.chunk_words())
            .zip(self.twice.par_chunks_mut(below.chunk_words()));
        chunks.enumerate().for_each_init(
            state,
            |(with_victim, reached, scratch), (chunk, (once, twice))| {
                once.fill(0);
                twice.fill(0);
                let pairs =
                    once.chunks_mut(below.row_words()).zip(twice.chunks_mut(below.row_words()));
                below.kernel.enter(
                    #[inline(always)]
                    |kernel| {
                        for (row, (once, twice)) in (below.first_row_of(chunk)..).zip(pairs) {
                            let gather = drops.of(row, target, mills, with_victim.of(row));
                            kernel.gather_counting([once, twice], &gather, [reached, scratch]);
                        }
                    },
                );
            },
        );
    }
}

/// `Pre` of one plane.
pub(super) struct Sweep<'a> {
    rows: &'a Rows,
    slides: Option<&'a Links>,
    flights: Option<&'a Flights>,
    target: &'a Plane,
    mills: Mills,
    /// The colourings that the sweep is about. What it gives for the others is arbitrary.
    pub scope: RowBuffer,
    /// The colourings with three 0 bits.
    flyers: RowBuffer,
}

/// One thread's room for a sweep.
pub(super) struct Workspace<'a> {
    with_victim: Exceptions<'a>,
    reached: RowBuffer,
    flown: RowBuffer,
    standing: RowBuffer,
    scratch: RowBuffer,
}

impl<'a> Sweep<'a> {
    pub fn workspace(&self) -> Workspace<'a> {
        let [reached, flown, standing, scratch] = std::array::from_fn(|_| self.rows.buffer());
        Workspace {
            with_victim: Exceptions::with_victim(self.rows, 0),
            reached,
            flown,
            standing,
            scratch,
        }
    }

    /// The positions of `row` that have a move into the target.
    #[inline(always)]
    pub fn row<'w>(&self, row: usize, workspace: &'w mut Workspace<'_>) -> &'w [u64] {
        let Workspace { with_victim, reached, flown, standing, scratch } = workspace;
        let (kernel, with_victim) = (self.rows.kernel, with_victim.of(row));
        reached.fill(0);
        if let Some(slides) = self.slides {
            kernel.gather(reached, &slides.of(row, self.target, self.mills, with_victim), scratch);
        }
        if let Some(Flights { lifts, once, twice, .. }) = self.flights {
            // Dropping a cow back on its own point is no flight. Where that reaches the target,
            // it takes a second drop that does.
            self.standing_still(row, with_victim, standing);
            flown.fill(0);
            kernel.gather(flown, &lifts.of(row, once, Mills::Outside, with_victim), scratch);
            update(flown, [standing], |flown, [standing]| flown & !standing);
            kernel.gather(flown, &lifts.of(row, twice, Mills::Outside, with_victim), scratch);
            update(reached, [flown, &self.flyers], |slid, [flown, flyers]| {
                slid & !flyers | flown & flyers
            });
        }
        kernel.reverse(reached, self.rows.cows());
        reached
    }

    /// Where a flyer who put a cow back on its own point would reach the target.
    #[inline(always)]
    fn standing_still(&self, row: usize, with_victim: &[u64], standing: &mut [u64]) {
        let (occupied, target) = (self.rows.occupied[row], self.target.row(row));
        let quiet = if self.mills == Mills::Outside { u64::MAX } else { 0 };
        update(standing, [target], |_, [target]| target & quiet);
        for mill in self.rows.board.mills(occupied) {
            let colouring = self.rows.kernel.extract(!mill, occupied) as usize;
            let word = colouring / 64;
            standing[word] ^= target[word] & with_victim[word] & 1 << (colouring % 64);
        }
    }
}
