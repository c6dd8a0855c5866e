//! The line of best play from a position.

use std::collections::HashSet;

use super::{Answer, Finish, Line, Stop};
use crate::game::{Outcome, Position};
use crate::probe::{RankedPly, Tablebase};
use crate::store::TableError;

impl Answer {
    /// The answer together with the line of best play.
    pub fn with_line(tables: &Tablebase, position: &Position) -> Result<Answer, TableError> {
        Ok(Answer { line: Some(Line::new(tables, *position)?), ..Answer::new(tables, position)? })
    }
}

impl Line {
    pub(super) fn new(tables: &Tablebase, mut position: Position) -> Result<Line, TableError> {
        let mut plies = Vec::new();
        let mut seen = HashSet::new();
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
                best.min_by_key(|ranked| !shortens_the_line(ranked, &position, &seen))
            else {
                break Stop::Unknown(answer.failure().cloned());
            };
            plies.push(ply);
            position = position.after(ply);
        };
        Ok(Line { plies, stop })
    }
}

/// Breaks ties between `best` plies: a drawn line prefers a repetition, and a won line prefers a
/// shot.
fn shortens_the_line(ranked: &RankedPly, position: &Position, seen: &HashSet<Position>) -> bool {
    match ranked.value.map(|value| value.outcome) {
        Some(Outcome::Draw) => seen.contains(&position.after(ranked.ply)),
        Some(Outcome::Win) => ranked.ply.shot.is_some(),
        _ => false,
    }
}
