//! The moving phase: one layer, level by level.
//!
//! ```text
//! won = Pre(lost)        lost = not Pre(not won)
//! ```
//!
//! Level d applies both to the sets of level d − 1, and the level that settles a position is its
//! depth. What is never settled is drawn. A shot leaves the layer, and the two depths differ only
//! in the level at which it enters: see [`to_shot`] and [`to_end`].

mod choice;
mod entering;
mod settle;
pub(super) mod to_end;
pub(super) mod to_shot;

use super::SolveError;
use super::journal::{Journal, Level};
use super::marks::Marks;
use super::planes::Outcomes;
use super::pre::Pre;
use super::rows::{Rows, update};
use super::sparse::{mark_predecessors, unmark_escaping};
use crate::kernel::{Mills, Plane};
use choice::Methods;

/// A layer that is being solved.
struct Retrograde<'a> {
    rows: &'a Rows,
    pre: Pre<'a>,
    journal: &'a Journal,
    outcomes: Outcomes,
    /// The unsettled positions in which every shot has been found to lose.
    losable: Plane,
    new_wins: Marks,
    new_losses: Marks,
    /// [`Depths::second`](super::journal::Depths::second), where the depths have tiers.
    second: Option<Plane>,
}

impl<'a> Retrograde<'a> {
    /// A layer in which nothing is settled yet.
    fn new(
        rows: &'a Rows,
        pre: Pre<'a>,
        journal: &'a Journal,
        new_wins: Marks,
        losable: Plane,
    ) -> Result<Self, SolveError> {
        let outcomes = Outcomes { lost: rows.plane_of(0)?, not_won: rows.plane_of(u64::MAX)? };
        Ok(Retrograde {
            rows,
            pre,
            journal,
            outcomes,
            losable,
            new_wins,
            new_losses: Marks::new(rows)?,
            second: None,
        })
    }

    /// Wins are the predecessors of losses.
    fn mark_wins_before(&mut self, losses: &Level) -> Result<(), SolveError> {
        let Retrograde { rows, journal, outcomes: Outcomes { lost, not_won }, new_wins, .. } = self;
        let Methods { one_by_one, swept } = Methods::choose(rows, &self.pre, losses, None);
        mark_predecessors(rows, journal, losses, one_by_one, not_won, new_wins)?;
        self.pre.sweep(lost, Mills::Outside, swept).mark(new_wins, |tile, marks, [pre, scope]| {
            update(marks, [pre, tile.of(not_won), scope], |marks, [pre, not_won, scope]| {
                marks | pre & not_won & scope
            });
        });
        Ok(())
    }

    /// Losses are the positions whose last escape has just been won, or whose last shot has just
    /// been found to lose. Those `entering` positions are marked already.
    fn mark_losses_before(
        &mut self,
        wins: &Level,
        entering: Option<&Level>,
    ) -> Result<(), SolveError> {
        let Retrograde {
            rows,
            journal,
            outcomes: Outcomes { not_won, .. },
            losable,
            new_losses,
            ..
        } = self;
        let Methods { one_by_one, swept } = Methods::choose(rows, &self.pre, wins, entering);
        mark_predecessors(rows, journal, wins, one_by_one, losable, new_losses)?;
        unmark_escaping(rows, one_by_one, not_won, new_losses);
        self.pre.sweep(not_won, Mills::Outside, swept).mark(
            new_losses,
            |tile, marks, [pre, scope]| {
                update(marks, [pre, tile.of(losable), scope], |marks, [pre, losable, scope]| {
                    marks & !scope | !pre & losable & scope
                });
            },
        );
        Ok(())
    }
}
