//! The placing phase: one pass for each stage, since no ply leads back to it.
//!
//! ```text
//! not won = not Pre(lost)        lost = not Pre(not won)
//! ```
//!
//! With depths it is the same pass over scores, in which `Pre` takes a maximum in place of an OR.

use super::SolveError;
use super::links::{Action, Linker, Reader};
use super::planes::Outcomes;
use super::rows::{Rows, update};
use super::shots::{Exceptions, best_shots};
use crate::index::Stage;
use crate::kernel::{Mills, Plane, Target};
use crate::store::Score;

/// Solves a stage from those that a placement leads to, `after_shot` and `after_quiet`.
pub(super) fn outcomes(
    rows: &Rows,
    stage: Stage,
    after_shot: Option<Outcomes>,
    after_quiet: &Outcomes,
) -> Result<Outcomes, SolveError> {
    let after_shot = after_shot.map(Outcomes::into_planes);
    let [not_won, lost] =
        pre(rows, stage, after_shot, after_quiet.planes(), |[wins, escapes], valid| {
            update(wins, [valid], |wins, [valid]| !(wins & valid));
            update(escapes, [valid], |escapes, [valid]| !escapes & valid);
        })?;
    Ok(Outcomes { lost, not_won })
}

/// The same for scores, which `rows` must have the cells of.
pub(super) fn scores<S: Score>(
    rows: &Rows,
    stage: Stage,
    after_shot: Option<Plane>,
    after_quiet: &Plane,
) -> Result<Plane, SolveError> {
    let [scores] =
        pre(rows, stage, after_shot.map(|after| [after]), [after_quiet], |[best], valid| {
            let (best, valid): (&mut [S], &[S]) =
                (bytemuck::cast_slice_mut(best), bytemuck::cast_slice(valid));
            for (best, &valid) in best.iter_mut().zip(valid) {
                *best = if valid == S::NO_PLY { S::DRAW } else { best.one_ply_earlier() };
            }
        })?;
    Ok(scores)
}

/// `Pre` of each plane. `finish` gets each tile of them, and a mask of the bits that are positions.
fn pre<const N: usize>(
    rows: &Rows,
    stage: Stage,
    after_shot: Option<[Plane; N]>,
    after_quiet: [&Plane; N],
    finish: impl Fn([&mut [u64]; N], &[u64]) + Sync,
) -> Result<[Plane; N], SolveError> {
    let shots = best_shots(&rows.with_cows(rows.cows() + 1), stage.opponent_hand, after_shot)?;
    let movers = stage.movers(&rows.rules);
    let (mut planes, valid) = (rows.planes()?, rows.by_weight(|cows| movers.contains(&cows)));
    let state = || {
        (
            Linker::new(rows, Action::Drop),
            Reader::new(rows, Action::Drop),
            Exceptions::with_victim(rows, stage.opponent_hand),
        )
    };

    rows.for_each_tile(
        planes.each_mut(),
        state,
        |(linker, reader, with_victim), tile, mut sets| {
            let (drops, with_victim) = (linker.of(tile), with_victim.of(tile));
            for ((reached, quiet), shot) in sets.iter_mut().zip(after_quiet).zip(&shots) {
                reached.fill(0);
                reader.gather(Target::once(reached), drops, quiet, Mills::Outside, with_victim);
                reader.gather(Target::once(reached), drops, shot, Mills::Inside, with_victim);
                rows.reverse(reached);
            }
            finish(sets, &valid);
        },
    );
    Ok(planes)
}
