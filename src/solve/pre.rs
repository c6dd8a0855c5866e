//! `Pre(X)`, the positions with a slide or flight into X, a whole tile of rows at a time.

use super::SolveError;
use super::links::{Action, Links, Reader};
use super::marks::Marks;
use super::rows::{Rows, Tile, update};
use super::shots::Exceptions;
use crate::kernel::{Buffer, Mills, Plane, Target};

/// Something for the positions in which the mover slides, and for those in which the mover flies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ByGait<T> {
    pub sliding: T,
    pub flying: T,
}

impl ByGait<bool> {
    pub const BOTH: ByGait<bool> = ByGait { sliding: true, flying: true };
    pub const SLIDING: ByGait<bool> = ByGait { sliding: true, flying: false };

    pub fn any(self) -> bool {
        self.sliding || self.flying
    }

    /// Whether a player with `cows` cows moves by one of these gaits.
    #[inline(always)]
    pub fn include(self, rows: &Rows, cows: u32) -> bool {
        if rows.board.flies(cows) { self.flying } else { self.sliding }
    }
}

/// The moves of one stage.
pub(super) struct Pre<'a> {
    rows: &'a Rows,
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
    pub fn new(rows: &'a Rows) -> Result<Pre<'a>, SolveError> {
        let flights = rows.flyers().map(|_| Flights::new(rows)).transpose()?;
        Ok(Pre { rows, slides: Links::new(rows, Action::Slide), flights })
    }

    /// For sweeps that leave the flyers out.
    pub fn of_slides(rows: &'a Rows) -> Pre<'a> {
        Pre { rows, slides: Links::new(rows, Action::Slide), flights: None }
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
        let (rows, movers) = (self.rows, self.rows.stage.movers(&self.rows.rules));
        let flies = |cows: u8| rows.board.flies(cows.into());
        let in_scope = |cows| movers.contains(&cows) && gaits.include(rows, cows.into());
        Sweep {
            rows,
            slides: (gaits.sliding && movers.clone().any(|cows| !flies(cows)))
                .then_some(&self.slides),
            flights: self.flights.as_ref().filter(|_| gaits.flying),
            target,
            mills,
            gaits,
            scope: rows.by_weight(in_scope),
            flyers: rows.flying_before_reversal(),
        }
    }
}

impl Flights {
    fn new(rows: &Rows) -> Result<Flights, SolveError> {
        let below = rows.with_cows(rows.cows() - 1);
        // Not from the pool, which would hold on to them through the largest layers.
        let plane = || {
            Plane::new(below.layer.rows(), below.layer.row_shift()).map_err(SolveError::Allocation)
        };
        let (lifts, drops) = (Links::new(rows, Action::Lift), Links::new(&below, Action::Drop));
        Ok(Flights { lifts, drops, once: plane()?, twice: plane()?, below })
    }

    fn count_drops(&mut self, target: &Plane, mills: Mills) {
        let Flights { below, drops, once, twice, .. } = self;
        let state = || (Reader::new(below, Action::Drop), Exceptions::with_victim(below));
        below.for_each_tile([once, twice], state, |(reader, with_victim), tile, [once, twice]| {
            once.fill(0);
            twice.fill(0);
            reader.gather(
                Target { once, twice: Some(twice) },
                drops.of(tile),
                target,
                mills,
                with_victim.of(tile),
            );
        });
    }
}

/// `Pre` of one plane.
pub(super) struct Sweep<'a> {
    rows: &'a Rows,
    slides: Option<&'a Links>,
    flights: Option<&'a Flights>,
    target: &'a Plane,
    mills: Mills,
    gaits: ByGait<bool>,
    /// The colourings that the sweep is about. What it gives for the others is arbitrary.
    scope: Buffer,
    flyers: Buffer,
}

/// One thread's room for a sweep.
struct Workspace<'a> {
    reader: Reader<'a>,
    with_victim: Exceptions<'a>,
    reached: Buffer,
    flown: Buffer,
}

impl<'a> Sweep<'a> {
    /// Lets `add` mark each tile, given `Pre` there and the scope. With no gait it does nothing.
    pub fn mark(&self, marks: &mut Marks, add: impl Fn(&Tile, &mut [u64], [&[u64]; 2]) + Sync) {
        if self.gaits.any() {
            marks.add_by_tile(
                self.rows,
                || self.workspace(),
                |workspace, tile, marks| {
                    add(tile, marks, [self.of(tile, workspace), &self.scope]);
                    true
                },
            );
        }
    }

    /// Lets `write` fill each tile of a plane, given `Pre` there and the scope.
    pub fn write(&self, plane: &mut Plane, write: impl Fn(&Tile, &mut [u64], [&[u64]; 2]) + Sync) {
        self.rows.for_each_tile(
            [plane],
            || self.workspace(),
            |workspace, tile, [words]| write(tile, words, [self.of(tile, workspace), &self.scope]),
        );
    }

    fn workspace(&self) -> Workspace<'a> {
        let rows = self.rows;
        let (reader, with_victim) =
            (Reader::new(rows, Action::Slide), Exceptions::with_victim(rows));
        Workspace { reader, with_victim, reached: rows.tile_buffer(), flown: rows.tile_buffer() }
    }

    /// The positions of `tile` that have a move into the target.
    fn of<'w>(&self, tile: &Tile, workspace: &'w mut Workspace<'_>) -> &'w [u64] {
        let Workspace { reader, with_victim, reached, flown } = workspace;
        let (reached, flown, with_victim) =
            (&mut reached[..tile.words()], &mut flown[..tile.words()], with_victim.of(tile));
        reached.fill(0);
        if let Some(slides) = self.slides {
            reader.gather(
                Target::once(reached),
                slides.of(tile),
                self.target,
                self.mills,
                with_victim,
            );
        }
        if let Some(Flights { lifts, once, twice, .. }) = self.flights {
            // Dropping a cow back on its own point is no flight. Where that reaches the target,
            // it takes a second drop that does.
            flown.fill(0);
            reader.gather(Target::once(flown), lifts.of(tile), once, Mills::Outside, with_victim);
            self.rows.kernel.enter(
                #[inline(always)]
                |_| self.clear_where_standing_reaches(tile, with_victim, flown),
            );
            reader.gather(Target::once(flown), lifts.of(tile), twice, Mills::Outside, with_victim);
            update(reached, [flown, &self.flyers], |slid, [flown, flyers]| {
                slid & !flyers | flown & flyers
            });
        }
        self.rows.reverse(reached);
        reached
    }

    /// Clears the flyers who would reach the target by putting a cow back on its own point. That
    /// shoots if their three cows stand in a mill.
    #[inline(always)]
    fn clear_where_standing_reaches(&self, tile: &Tile, with_victim: &[u64], flown: &mut [u64]) {
        let (rows, target) = (self.rows, tile.of(self.target));
        let mut shooting = Vec::new();
        for (index, &occupied) in rows.occupied[tile.rows.clone()].iter().enumerate() {
            for mill in rows.board.mills(occupied) {
                let bit =
                    index << rows.layer.row_shift() | rows.kernel.extract(!mill, occupied) as usize;
                let word = bit / 64;
                shooting
                    .push((word, flown[word] & target[word] & with_victim[word] & 1 << (bit % 64)));
            }
        }
        // Treat them all as quiet, and then turn those that shoot the other way.
        if self.mills == Mills::Outside {
            update(flown, [target], |flown, [target]| flown & !target);
        }
        shooting.into_iter().for_each(|(word, bit)| flown[word] ^= bit);
    }
}
