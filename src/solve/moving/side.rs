//! One stage of a cycle: finding the positions of its next level.

use super::choice::Methods;
use super::entering::Entering;
use crate::game::Plies;
use crate::kernel::{Mills, Plane};
use crate::solve::SolveError;
use crate::solve::journal::{Journal, Level};
use crate::solve::marks::Marks;
use crate::solve::pre::Pre;
use crate::solve::rows::{Rows, update};
use crate::solve::sparse::{mark_predecessors, unmark_escaping};

pub(super) struct Side<'a> {
    pub rows: &'a Rows,
    pub pre: Pre<'a>,
    pub journal: &'a Journal,
    /// The unsettled positions in which every exit has been found to lose.
    pub losable: Plane,
    pub new_wins: Marks,
    pub new_losses: Marks,
    /// The exits that are still to enter.
    pub entering: Entering,
    /// [`Depths::second`](crate::solve::journal::Depths::second), where the depths have tiers.
    pub second: Option<Plane>,
}

impl<'a> Side<'a> {
    pub fn new(
        rows: &'a Rows,
        pre: Pre<'a>,
        journal: &'a Journal,
        new_wins: Marks,
        losable: Plane,
    ) -> Result<Side<'a>, SolveError> {
        let (new_losses, entering) = (Marks::new(rows)?, Entering::default());
        Ok(Side { rows, pre, journal, losable, new_wins, new_losses, entering, second: None })
    }

    /// Marks the positions that are `not_won` yet, and have a move into the new `losses`. Those
    /// are part of `lost`.
    pub fn mark_wins_before(
        &mut self,
        losses: &Level,
        lost: &Plane,
        not_won: &Plane,
    ) -> Result<(), SolveError> {
        let Side { rows, pre, journal, new_wins, .. } = self;
        let Methods { one_by_one, swept } = Methods::choose(rows, pre, losses, None);
        mark_predecessors(rows, journal, losses, one_by_one, not_won, new_wins)?;
        pre.sweep(lost, Mills::Outside, swept).mark(new_wins, |tile, marks, [pre, scope]| {
            update(marks, [pre, tile.of(not_won), scope], |marks, [pre, not_won, scope]| {
                marks | pre & not_won & scope
            });
        });
        Ok(())
    }

    /// Marks the losable positions that the new `wins` leave without a move into `escapes`. Those
    /// that enter at `depth` are marked already, and are unmarked if they have one.
    pub fn mark_losses_before(
        &mut self,
        wins: &Level,
        escapes: &Plane,
        depth: Plies,
    ) -> Result<(), SolveError> {
        let Side { rows, pre, journal, losable, new_losses, entering, .. } = self;
        let Methods { one_by_one, swept } = Methods::choose(rows, pre, wins, entering.at(depth));
        mark_predecessors(rows, journal, wins, one_by_one, losable, new_losses)?;
        unmark_escaping(rows, one_by_one, escapes, new_losses);
        pre.sweep(escapes, Mills::Outside, swept).mark(new_losses, |tile, marks, [pre, scope]| {
            update(marks, [pre, tile.of(losable), scope], |marks, [pre, losable, scope]| {
                marks & !scope | !pre & losable & scope
            });
        });
        Ok(())
    }
}
