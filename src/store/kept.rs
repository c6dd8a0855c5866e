//! Which placing plies a solve keeps, short of all.

use crate::game::Rules;
use crate::index::Hands;
#[cfg(feature = "cli")]
use crate::index::Stage;

/// In a whole game, a stored ply or the moving phase is never further away than this.
pub(crate) const SEARCH_PLIES: u8 = 2;

/// The opening holds the positions after up to this many placements. So does the book, or fewer.
const OPENING_PLIES: u8 = 8;

/// Whether `--keep opening` keeps the ply with these hands.
pub(crate) fn is_in_opening(rules: &Rules, hands: Hands) -> bool {
    Hands::at_start(rules).total().saturating_sub(hands.total()) <= OPENING_PLIES
}

/// Whether the stage lies beyond this game's opening, but may lie within that of a handicap with
/// fewer cows. Such a game shares the folder, and reaches the same hands in fewer placements.
#[cfg(feature = "cli")]
pub(crate) fn may_be_of_smaller_opening(rules: &Rules, stage: Stage) -> bool {
    !is_in_opening(rules, stage.hands()) && stage.cows <= OPENING_PLIES
}

/// Whether `--keep some` leaves the ply with these hands to a search, outside the opening.
pub(crate) fn is_searched(rules: &Rules, hands: Hands) -> bool {
    !hands.can_repeat(rules) && !hands.plies_to_empty().is_multiple_of(SEARCH_PLIES + 1)
}
