//! `plies_to_end`: an exit enters one level after the depth of the position that it leads to.
//!
//! A win takes its fastest exit, and a loss waits for its slowest. Wins are odd and losses even.

use super::entering::Entering;
use super::{Exits, Retrograde, Side};
use crate::game::{Outcome, Plies};
use crate::kernel::Plane;
use crate::solve::SolveError;
use crate::solve::journal::{Journal, Level};
use crate::solve::marks::Marks;
use crate::solve::outcomes::Outcomes;
use crate::solve::pre::Pre;
use crate::solve::rows::Rows;
use crate::solve::stuck::Lacking;
use crate::store::Score;

/// Finds the levels of each of a cycle's `stages`, whose `inputs` are its outcomes and the scores
/// of its exits.
pub(in crate::solve) fn solve<S: Score>(
    stages: &[Rows],
    mut inputs: impl FnMut(&Rows) -> Result<(Outcomes, Exits<Plane>), SolveError>,
    journal: &Journal,
    on_level: impl Fn(Plies) -> Result<(), SolveError>,
) -> Result<Vec<Vec<Level>>, SolveError> {
    let mut cycle = Retrograde::default();
    for rows in stages {
        let (outcomes, exits) = inputs(rows)?;
        let (entering, losable) = Entering::list::<S>(rows, exits, outcomes, journal)?;
        let side = Side::new(rows, Pre::new(rows)?, journal, Marks::new(rows)?, losable)?;
        cycle.push(Side { entering, ..side })?;
    }

    cycle.mark_stuck(Lacking::AnyPly);
    let mut has_frontier = cycle.settle(Outcome::Loss, Plies(0))?;

    for depth in (1..).map(Plies) {
        on_level(depth)?;
        if !has_frontier && cycle.sides.iter().all(|side| side.entering.at(depth).is_none()) {
            break;
        }
        for (side, settled) in cycle.sides.iter_mut().zip(&mut cycle.settled) {
            side.admit(depth, &mut settled.outcomes.not_won)?;
        }
        let outcome = depth.outcome_at_end();
        match outcome {
            Outcome::Win => cycle.mark_wins()?,
            _ => cycle.mark_losses(depth)?,
        }
        has_frontier = cycle.settle(outcome, depth)?;
    }
    Ok(cycle.settled.into_iter().map(|settled| settled.levels).collect())
}
