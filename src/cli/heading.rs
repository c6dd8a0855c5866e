//! The line that opens output for people.

use crate::game::{Board, Preset, Rules};

/// Names the rules in use. Many people expect 24 points, so it also says how to get them.
pub(super) fn rules_line(rules: &Rules) -> String {
    match rules.board() {
        Board::Sotho => format!(
            "Rules: {rules} (25 points; for the 24-point board, use --rules {})",
            Preset::TwelveMen.name()
        ),
        Board::Diagonal => format!("Rules: {rules} (24 points, with diagonals)"),
        Board::Plain => format!("Rules: {rules} (24 points, without diagonals)"),
        board => format!("Rules: {rules} ({} points)", board.points().len()),
    }
}
