//! `plies_to_end`: a shot enters one level after the depth of the position that it leads to.
//!
//! A win takes its fastest shot, and a loss waits for its slowest. Wins are odd and losses even.

use super::Retrograde;
use super::entering::Entering;
use crate::game::{Outcome, Plies};
use crate::kernel::Plane;
use crate::solve::SolveError;
use crate::solve::journal::{Journal, Level};
use crate::solve::marks::Marks;
use crate::solve::planes::Outcomes;
use crate::solve::pre::Pre;
use crate::solve::rows::Rows;
use crate::solve::shots::best_shots;
use crate::solve::stuck::{Lacking, mark_stuck};
use crate::store::Score;

/// Finds the depths of a layer whose `outcomes` are known, from the scores of the one `below`.
pub(in crate::solve) fn solve<S: Score>(
    rows: &Rows,
    outcomes: Outcomes,
    below: Option<Plane>,
    journal: &Journal,
    on_level: impl Fn(Plies),
) -> Result<Vec<Level>, SolveError> {
    let scored = rows.in_cells(S::CELL);
    let [shots] = best_shots(&scored, 0, below.map(|below| [below]))?;
    let (entering, losable) = Entering::list::<S>(rows, &scored, shots, outcomes, journal)?;
    let mut layer = Retrograde::new(rows, Pre::new(rows)?, journal, Marks::new(rows)?, losable)?;

    mark_stuck(rows, Lacking::AnyPly, &layer.losable, &mut layer.new_losses);
    let mut levels = vec![layer.settle(Outcome::Loss, Plies(0))?];

    for depth in (1..).map(Plies) {
        on_level(depth);
        let (previous, shots) = (&levels[levels.len() - 1], entering.at(depth));
        if previous.is_empty() && shots.is_none() {
            break;
        }
        layer.admit(shots)?;
        match previous.outcome {
            Outcome::Loss => layer.mark_wins_before(previous)?,
            _ => layer.mark_losses_before(previous, shots)?,
        }
        levels.push(layer.settle(!previous.outcome, depth)?);
    }
    Ok(levels)
}
