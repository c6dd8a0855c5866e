//! Which placing plies a solve keeps, short of all.

use crate::game::Rules;
use crate::index::Hands;

/// In a whole game, a stored ply or the moving phase is never further away than this.
pub(crate) const SEARCH_PLIES: u8 = 2;

/// The opening holds the positions after up to this many placements. So does the book, or fewer.
const OPENING_PLIES: u8 = 8;

/// Whether `--keep opening` keeps the ply with these hands.
pub(crate) fn is_in_opening(rules: &Rules, hands: Hands) -> bool {
    Hands::at_start(rules).total().saturating_sub(hands.total()) <= OPENING_PLIES
}

/// Whether `--keep some` leaves the ply with these hands to a search, outside the opening.
pub(crate) fn is_searched(rules: &Rules, hands: Hands) -> bool {
    !hands.can_repeat(rules) && !hands.plies_to_empty().is_multiple_of(SEARCH_PLIES + 1)
}
