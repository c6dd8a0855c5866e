//! The line of best play from a position.

use std::collections::HashSet;

use super::{Answer, Finish, Line, Stop};
use crate::game::{Outcome, Position};
use crate::probe::{RankedPly, Tablebase};
use crate::store::{MainLine, TableError};

impl Answer {
    /// The answer together with the line of best play.
    pub fn with_line(tables: &Tablebase, position: &Position) -> Result<Answer, TableError> {
        Ok(Answer { line: Some(Line::new(tables, *position)?), ..Answer::new(tables, position)? })
    }
}

impl Line {
    pub(super) fn new(tables: &Tablebase, mut position: Position) -> Result<Line, TableError> {
        let mut plies = Vec::new();
        // The tables of `plies_to_end` may know another line of the same length, and theirs comes first.
        let has_depth =
            tables.value_in_tables(&position)?.is_some_and(|it| it.plies_to_end.is_some());
        if let Some(MainLine(main_line)) = tables.main_line(&position).filter(|_| !has_depth) {
            position = main_line.iter().fold(position, |position, &ply| position.after(ply));
            plies = main_line;
        }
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
            let is_preferred = |ranked: &RankedPly| match answer.report.follows_strategy {
                true => ranked.recommended,
                false => shortens_the_line(ranked, &position, &seen),
            };
            let Some(&RankedPly { ply, .. }) = best.min_by_key(|ranked| !is_preferred(ranked))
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
