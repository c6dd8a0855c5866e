//! The value that a position's successors give it, straight from the definitions.

use crate::game::{Outcome, Plies, Position, Value};
use crate::index::Stage;
use crate::probe::Tablebase;
use crate::store::{Content, Folder, TableError};

/// The best outcome of any ply, or `None` if that hangs on a missing table.
///
/// If `stored` has a depth and the right outcome, the depth is worked out too: the winner's least
/// or the loser's greatest, where a shot counts 1 and any other ply 1 more than its successor.
pub(super) fn implied(
    tables: &Tablebase,
    position: &Position,
    stored: Value,
) -> Result<Option<Value>, TableError> {
    let mut plies = position.plies();
    // Shots first: a winning one settles both the outcome and the depth.
    plies.sort_by_key(|ply| ply.shot.is_none());
    let (mut best, mut depth, mut is_complete) = (Outcome::Loss, None, true);
    for ply in plies {
        let next = position.after(ply);
        let Some(reply) = tables.outcome(&next)? else {
            is_complete = false;
            continue;
        };
        let outcome = !reply;
        best = best.max(outcome);
        let counts = outcome == stored.outcome && stored.plies_to_shot.is_some();
        if counts {
            let rest = match ply.shot {
                Some(_) => Some(Plies(0)),
                None => tables.value(&next)?.and_then(|value| value.plies_to_shot),
            };
            let Some(Plies(rest)) = rest else { return Ok(None) };
            let through = Plies(rest.saturating_add(1));
            let better = if outcome == Outcome::Win { Plies::min } else { Plies::max };
            depth = Some(depth.map_or(through, |depth| better(depth, through)));
        }
        if outcome == Outcome::Win && (!counts || depth == Some(Plies(1))) {
            is_complete = true;
            break;
        }
    }
    let plies_to_shot = depth.filter(|_| best == stored.outcome);
    Ok(is_complete.then_some(Value { plies_to_shot, ..best.into() }))
}

/// Whether the next ply was solved and then dropped whole, as `--keep opening` does. What that
/// leaves unchecked is no sign of a missing table.
pub(crate) fn ends_the_opening(folder: &Folder, stage: Stage) -> Result<bool, TableError> {
    if stage.placements() < 2 {
        return Ok(false);
    }
    for next in Stage::all_with(folder.rules(), stage.placements() - 1) {
        let has = |content: Content| folder.open(content.of(next)).map(|table| table.is_some());
        if has(Content::Outcomes)? || !has(Content::Counts)? {
            return Ok(false);
        }
    }
    Ok(true)
}
