//! Whether the move numbers agree with the plies. Where a ply is missing, they show it.

use super::Fault;
use crate::game::Player;

/// A move number, and where it stands.
#[derive(Clone, Copy)]
pub(super) struct MoveNumber {
    pub number: u32,
    /// It is written `7...`, as before Black's ply.
    pub resumes: bool,
    pub plies_before: usize,
}

/// The first fault in the `numbers` of a game of so many `plies`, and how many plies precede it.
pub(super) fn check(
    numbers: &[MoveNumber],
    plies: usize,
    first: Player,
) -> Result<(), (usize, Fault)> {
    // A score sheet may have rows that the game did not reach.
    let numbers = &numbers[..numbers.partition_point(|it| it.plies_before < plies)];
    let Some(opening) = numbers.first() else { return Ok(()) };
    if counts_plies(numbers, plies) {
        return Ok(());
    }
    let black_starts = first == Player::Black;
    // Where Black starts, some programs pair Black's ply with White's reply.
    if black_starts && !opening.resumes && check_pairs(numbers, plies, 0).is_ok() {
        return Ok(());
    }
    check_pairs(numbers, plies, black_starts.into())
}

/// Whether every ply has a number of its own. Two such plies could as well be a move that lacks one.
fn counts_plies(numbers: &[MoveNumber], plies: usize) -> bool {
    let follows = |pair: &[MoveNumber]| {
        pair[0].number.checked_add(1) == Some(pair[1].number)
            && pair[1].plies_before <= pair[0].plies_before + 1
    };
    plies > 2
        && numbers[0].plies_before == 0
        && numbers[numbers.len() - 1].plies_before == plies - 1
        && !numbers.iter().any(|it| it.resumes)
        && numbers.windows(2).all(follows)
}

/// Checks for two plies a move, of which the first move lacks `skipped`.
fn check_pairs(numbers: &[MoveNumber], plies: usize, skipped: usize) -> Result<(), (usize, Fault)> {
    let moves_before = |it: &MoveNumber| ((it.plies_before + skipped) / 2) as u32;
    let opening = numbers[0];
    // A game from a position may start at any number, even with an unnumbered ply of Black's.
    let first = match opening.plies_before {
        0 => opening.number,
        1 if skipped == 1 => opening.number.saturating_sub(1),
        _ => 1,
    };
    let mut previous = None;
    for (index, stated) in numbers.iter().enumerate() {
        let due = first.saturating_add(moves_before(stated));
        let is_reply = (stated.plies_before + skipped) % 2 == 1;
        let next = numbers.get(index + 1).map_or(plies, |next| next.plies_before);
        let is_lone_reply = stated.resumes && next == stated.plies_before + 1;
        let opens_move = !stated.resumes && previous.is_some_and(|previous| previous != due);
        let fault = if stated.number > due || stated.number == due && !is_reply && is_lone_reply {
            Fault::MissingPly(due)
        } else if stated.number < due || is_reply && opens_move {
            Fault::SurplusPly(previous.unwrap_or(stated.number))
        } else {
            previous = Some(due);
            continue;
        };
        return Err((stated.plies_before, fault));
    }
    Ok(())
}
