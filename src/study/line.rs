//! The line of best play from a position.

use std::collections::HashSet;

use super::{Answer, Finish, Gap};
use crate::game::{Outcome, Ply, Position};
use crate::probe::{RankedPly, Tablebase};
use crate::store::TableError;

/// A `best` ply of each player in turn.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub plies: Vec<Ply>,
    pub stop: Stop,
}

/// Why a line goes no further.
#[derive(Clone, Debug)]
pub(crate) enum Stop {
    GameOver(Finish),
    /// The last ply leads back to a position of the line.
    Repetition,
    /// No ply is known to be best. There is no gap at the edge of the opening.
    Unknown(Option<Gap>),
}

impl Stop {
    pub const fn name(&self) -> &'static str {
        match self {
            Stop::GameOver(_) => "game over",
            Stop::Repetition => "repetition",
            Stop::Unknown(_) => "unknown",
        }
    }
}

impl Line {
    pub fn new(tables: &Tablebase, mut position: Position) -> Result<Line, TableError> {
        let (mut plies, mut seen) = (Vec::new(), HashSet::new());
        let stop = loop {
            if let Some(ending) = position.ending() {
                break Stop::GameOver(Finish::Rules(ending, position.turn()));
            }
            if !seen.insert(position) {
                break Stop::Repetition;
            }
            let answer = Answer::new(tables, &position)?;
            let best = answer.report.plies.iter().filter(|ranked| ranked.best);
            let Some(&RankedPly { ply, .. }) =
                best.min_by_key(|ranked| !hastens(ranked, &position, &seen))
            else {
                break Stop::Unknown(answer.missing().cloned());
            };
            plies.push(ply);
            position = position.after(ply);
        };
        Ok(Line { plies, stop })
    }
}

/// Where no depth chooses between plies, a draw heads for a repetition and a win for a shot.
fn hastens(ranked: &RankedPly, position: &Position, seen: &HashSet<Position>) -> bool {
    match ranked.value.map(|value| value.outcome) {
        Some(Outcome::Draw) => seen.contains(&position.after(ranked.ply)),
        Some(Outcome::Win) => ranked.ply.shot.is_some(),
        _ => false,
    }
}
