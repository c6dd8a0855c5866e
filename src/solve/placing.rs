//! The placing phase: one pass for each stage, since no ply leads back to it.
//!
//! ```text
//! not won = not Pre(lost)        lost = not Pre(not won)
//! ```
//!
//! With depths it is the same pass over scores, in which `Pre` takes a maximum in place of an OR.
//! The plies are placements, or with unequal hands the moves of a player who has run out.

use super::SolveError;
use super::links::{Action, Linker, Reader};
use super::outcomes::Outcomes;
use super::rows::{Rows, update};
use super::shots::{Exceptions, best_shots};
use crate::kernel::{Mills, Plane, Target};
use crate::store::Score;

/// Solves a stage from those that its plies lead to, `after_shot` and `after_quiet`.
pub(super) fn outcomes(
    rows: &Rows,
    after_shot: Option<Outcomes>,
    after_quiet: &Outcomes,
) -> Result<Outcomes, SolveError> {
    let after_shot = after_shot.map(Outcomes::into_planes);
    let [not_won, lost] = pre(rows, after_shot, after_quiet.planes(), |[wins, escapes], valid| {
        update(wins, [valid], |wins, [valid]| !(wins & valid));
        update(escapes, [valid], |escapes, [valid]| !escapes & valid);
    })?;
    Ok(Outcomes { lost, not_won })
}

/// The same for scores, which `rows` must have the cells of. `finish` turns the score of a
/// position's best ply into what the plane should hold.
pub(super) fn scores<S: Score>(
    rows: &Rows,
    after_shot: Option<Plane>,
    after_quiet: &Plane,
    finish: impl Fn(S) -> S + Sync,
) -> Result<Plane, SolveError> {
    let [scores] = pre(rows, after_shot.map(|after| [after]), [after_quiet], |[best], valid| {
        let (best, valid): (&mut [S], &[S]) =
            (bytemuck::cast_slice_mut(best), bytemuck::cast_slice(valid));
        for (best, &valid) in best.iter_mut().zip(valid) {
            *best = if valid == S::NO_PLY { S::DRAW } else { finish(*best) };
        }
    })?;
    Ok(scores)
}

/// `Pre` of each plane. `finish` gets each tile of them, and a mask of the bits that are positions.
fn pre<const N: usize>(
    rows: &Rows,
    after_shot: Option<[Plane; N]>,
    after_quiet: [&Plane; N],
    finish: impl Fn([&mut [u64]; N], &[u64]) + Sync,
) -> Result<[Plane; N], SolveError> {
    let places = rows.stage.mover_hand > 0;
    let action = if places { Action::Drop } else { Action::Slide };
    let flyers = rows.flyers().filter(|_| !places).map(|_| rows.flying_before_reversal());
    let shots = best_shots(&rows.with_cows(rows.cows() + u8::from(places)), after_shot)?;
    let movers = rows.stage.movers(&rows.rules);
    let (mut planes, valid) = (rows.planes()?, rows.by_weight(|cows| movers.contains(&cows)));
    let state = || {
        let flights =
            flyers.as_ref().map(|it| (it, Linker::new(rows, Action::Fly), rows.tile_buffer()));
        (
            Linker::new(rows, action),
            Reader::new(rows, action),
            Exceptions::with_victim(rows),
            flights,
        )
    };

    rows.for_each_tile(planes.each_mut(), state, |state, tile, mut sets| {
        let (linker, reader, with_victim, flights) = state;
        let (links, with_victim) = (linker.of(tile), with_victim.of(tile));
        let mut flights =
            flights.as_mut().map(|(flyers, linker, flown)| (*flyers, linker.of(tile), flown));
        for ((reached, quiet), shot) in sets.iter_mut().zip(after_quiet).zip(&shots) {
            let mut gather = |set: &mut [u64], links| {
                set.fill(0);
                reader.gather(Target::once(set), links, quiet, Mills::Outside, with_victim);
                reader.gather(Target::once(set), links, shot, Mills::Inside, with_victim);
            };
            gather(reached, links);
            if let Some((flyers, flights, flown)) = &mut flights {
                gather(&mut flown[..tile.words()], *flights);
                update(reached, [flown, flyers], |slid, [flown, flyers]| {
                    slid & !flyers | flown & flyers
                });
            }
            rows.reverse(reached);
        }
        finish(sets, &valid);
    });
    Ok(planes)
}
