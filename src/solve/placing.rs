//! The placing phase: one pass for each stage, since no ply leads back to it.
//!
//! ```text
//! not won = not Pre(lost)        lost = not Pre(not won)
//! ```

use super::SolveError;
use super::links::{Action, Linker, Reader};
use super::planes::Outcomes;
use super::rows::{Rows, update};
use super::shots::{Exceptions, best_shots};
use crate::index::Stage;
use crate::kernel::{Mills, Target};

/// Solves a stage from those that a placement leads to, `after_shot` and `after_quiet`.
pub(super) fn solve(
    rows: &Rows,
    stage: Stage,
    mut after_shot: Option<Outcomes>,
    after_quiet: &Outcomes,
) -> Result<Outcomes, SolveError> {
    let shots =
        best_shots(&rows.with_cows(rows.cows() + 1), stage.opponent_hand, after_shot.as_mut())?;
    drop(after_shot);
    let mut outcomes = Outcomes { lost: rows.plane()?, not_won: rows.plane()? };
    let movers = stage.movers(&rows.rules);
    let valid = rows.by_weight(|cows| movers.contains(&cows));
    let state = || {
        (
            Linker::new(rows, Action::Drop),
            Reader::new(rows, Action::Drop),
            Exceptions::with_victim(rows, stage.opponent_hand),
        )
    };

    rows.for_each_tile(
        outcomes.planes_mut(),
        state,
        #[inline(always)]
        |(linker, reader, with_victim), tile, [lost, not_won]| {
            let (drops, with_victim) = (linker.of(tile), with_victim.of(tile));
            let mut pre = |reached: &mut [u64], quiet, shot| {
                reached.fill(0);
                reader.gather(Target::once(reached), drops, quiet, Mills::Outside, with_victim);
                reader.gather(Target::once(reached), drops, shot, Mills::Inside, with_victim);
                rows.kernel.reverse(reached, rows.cows());
            };
            pre(not_won, &after_quiet.lost, &shots.lost);
            update(not_won, [&valid], |wins, [valid]| !(wins & valid));
            pre(lost, &after_quiet.not_won, &shots.not_won);
            update(lost, [&valid], |escapes, [valid]| !escapes & valid);
        },
    );
    Ok(outcomes)
}
