//! Which table an error is about.

use super::{Content, TableId};
use crate::game::Rules;

/// Identifies a table that is missing, damaged or too new.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TableInfo {
    /// The rules that the table was needed for, or those of the game with more cows whose file
    /// stood in for it and is at fault.
    pub rules: Rules,
    /// The cows in hand: of the player to move, then of the opponent.
    pub hands: [u8; 2],
    /// The cows on the board, of both players together.
    pub cows: u8,
    /// What the table holds.
    pub kind: TableKind,
}

/// What a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TableKind {
    /// The outcome of each position.
    Outcomes,
    /// The `plies_to_shot` of each position.
    PliesToShot,
    /// The `plies_to_end` of each position.
    PliesToEnd,
    /// Only the numbers of won and lost positions.
    Counts,
    /// Values that an unfinished solve still needs.
    Scratch,
}

impl TableInfo {
    pub(crate) fn new(rules: &Rules, TableId { stage, content }: TableId) -> TableInfo {
        TableInfo {
            rules: *rules,
            hands: [stage.mover_hand, stage.opponent_hand],
            cows: stage.cows,
            kind: match content {
                Content::Outcomes => TableKind::Outcomes,
                Content::PliesToShot => TableKind::PliesToShot,
                Content::PliesToEnd => TableKind::PliesToEnd,
                Content::Counts | Content::EndCounts => TableKind::Counts,
                Content::Scratch | Content::EndScratch | Content::Within(_) => TableKind::Scratch,
            },
        }
    }
}
