//! A position's plies, ranked.

use super::Tablebase;
use crate::game::{Outcome, Plies, Ply, Position, Value};
use crate::store::{Content, TableError};

/// What the tables say about a position and each of its plies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The position's value, or `None` if it is unknown.
    pub value: Option<Value>,
    /// Where that value comes from, or `None` if it is unknown.
    pub source: Option<Source>,
    /// Every legal ply: wins by rising depth, draws, unknowns, then losses by falling depth.
    pub plies: Vec<RankedPly>,
}

/// Where a position's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Source {
    /// Solved tables.
    Tables,
    /// The opening book that is built into the library.
    Book,
    /// The rules alone: the game is over.
    Rules,
}

impl Source {
    /// `tables`, `book` or `rules`.
    pub const fn name(self) -> &'static str {
        match self {
            Source::Tables => "tables",
            Source::Book => "book",
            Source::Rules => "rules",
        }
    }
}

/// A legal ply, and what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RankedPly {
    /// The ply.
    pub ply: Ply,
    /// Its value for the player who makes it, the ply itself counted; `None` if it is unknown.
    pub value: Option<Value>,
    /// Whether it equals the position in outcome and in depth.
    pub best: bool,
}

impl Tablebase {
    /// The position's value, and its plies from best to worst.
    pub fn report(&self, position: &Position) -> Result<Report, TableError> {
        let value = self.value(position)?;
        let counts_to_shot = self.table(position, Content::PliesToShot)?.is_some();
        let mut plies = Vec::new();
        for (ply, next) in position.successors() {
            let after = self.value_of_ply(ply, &next, counts_to_shot)?;
            plies.push(RankedPly { ply, value: after, best: value.is_some() && after == value });
        }
        plies.sort_by_cached_key(|ranked| (rank(ranked.value), ranked.ply.to_string()));
        let source = if position.ending().is_some() { Source::Rules } else { Source::Tables };
        Ok(Report { value, source: value.and(Some(source)), plies })
    }

    fn value_of_ply(
        &self,
        ply: Ply,
        next: &Position,
        counts_to_shot: bool,
    ) -> Result<Option<Value>, TableError> {
        let Some(reply) = self.outcome(next)? else { return Ok(None) };
        let mut value = Value::from(!reply);
        if counts_to_shot && reply != Outcome::Draw {
            let rest = match ply.shot {
                Some(_) => Some(Plies(0)),
                None => self.value(next)?.and_then(|value| value.plies_to_shot),
            };
            value.plies_to_shot = rest.map(|rest| Plies(rest.0.saturating_add(1)));
        }
        Ok(Some(value))
    }
}

/// Lower is better.
fn rank(value: Option<Value>) -> (u8, i32) {
    let depth = value.and_then(|value| value.plies_to_end.or(value.plies_to_shot));
    let depth = depth.map_or(0, |depth| i32::from(depth.0));
    match value.map(|value| value.outcome) {
        Some(Outcome::Win) => (0, depth),
        Some(Outcome::Draw) => (1, 0),
        None => (2, 0),
        Some(Outcome::Loss) => (3, -depth),
    }
}
