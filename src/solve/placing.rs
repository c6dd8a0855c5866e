//! The placing phase: one pass for each stage, since no ply leads back to it.
//!
//! ```text
//! not won = not Pre(lost)        lost = not Pre(not won)
//! ```

use super::SolveError;
use super::links::Links;
use super::planes::Outcomes;
use super::rows::{Rows, update};
use super::shots::{Exceptions, Shots};
use crate::index::Stage;
use crate::kernel::{Mills, Plane};

/// Solves a stage from those that a placement leads to, `after_shot` and `after_quiet`.
pub(super) fn solve(
    rows: &Rows,
    stage: Stage,
    after_shot: Option<Outcomes>,
    after_quiet: &Outcomes,
) -> Result<Outcomes, SolveError> {
    let above = Rows::new(rows.kernel, &rows.rules, rows.cows() + 1);
    let (shots, drops) = (Shots::new(&above, stage.opponent_hand), Links::drops(rows));
    let movers = stage.movers(&rows.rules);
    let valid = rows.by_weight(|cows| movers.contains(&cows));
    let mut shot_plane = above.plane()?;

    // The positions without a placement into a set. Bits that are no position get `elsewhere`.
    let mut not_pre = |after_shot: Option<Plane>, after_quiet: &Plane, elsewhere: u64| {
        // The set after a shot is of this layer, and once read it has room for the result.
        let mut result =
            shots.leading_into(after_shot, &mut shot_plane).map_or_else(|| rows.plane(), Ok)?;
        let state = || (Exceptions::with_victim(rows, stage.opponent_hand), above.buffer());
        rows.for_each(
            &mut result,
            state,
            #[inline(always)]
            |(with_victim, scratch), row, words| {
                let with_victim = with_victim.of(row);
                words.fill(0);
                rows.kernel.gather(
                    words,
                    &drops.of(row, after_quiet, Mills::Outside, with_victim),
                    scratch,
                );
                rows.kernel.gather(
                    words,
                    &drops.of(row, &shot_plane, Mills::Inside, with_victim),
                    scratch,
                );
                rows.kernel.reverse(words, rows.cows());
                update(words, [&valid], |reached, [valid]| !reached & valid | elsewhere & !valid);
            },
        );
        Ok::<_, SolveError>(result)
    };

    let (lost, not_won) = after_shot.map(|after| (after.lost, after.not_won)).unzip();
    Ok(Outcomes {
        not_won: not_pre(lost, &after_quiet.lost, u64::MAX)?,
        lost: not_pre(not_won, &after_quiet.not_won, 0)?,
    })
}
