//! A position's plies, ranked.

use super::tablebase::Tablebase;
use crate::game::{Outcome, Plies, Ply, Position, Value};
use crate::index::Stage;
use crate::store::{Content, SEARCH_PLIES, Table, TableError};
use crate::strategy::Strategy;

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
    /// The win or loss that the running shot clock turns into this draw.
    pub too_late: Option<Value>,
    /// Whether the built-in strategy wins from here, for either player. The winner's recommended
    /// ply is then the strategy's. Where the tables have a depth, the strategy is not asked.
    pub follows_strategy: bool,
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
    /// The winning strategy that is built into the library. It knows one of the winner's plies.
    Strategy,
}

impl Source {
    /// `tables`, `book`, `rules` or `strategy`.
    pub const fn name(self) -> &'static str {
        match self {
            Source::Tables => "tables",
            Source::Book => "book",
            Source::Rules => "rules",
            Source::Strategy => "strategy",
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
    /// Whether it is the one ply to play, for those who want just one. One ply has this wherever
    /// some ply is known to keep the outcome. With depths or the built-in strategy, following it
    /// finishes a win.
    pub recommended: bool,
}

impl Tablebase {
    /// The position's value, and its plies from best to worst.
    ///
    /// It may know more than [`Tablebase::value`], since it also asks the built-in strategy.
    pub fn report(&self, position: &Position) -> Result<Report, TableError> {
        // After a shot or a placement, no depth to the next shot is read.
        let cows = |it: &Position| (it.occupied().len(), Stage::of(it).hands().total());
        let with_successors = || [vec![*position], position.next_positions()].concat();
        self.fetch_ahead(with_successors, |next| cows(next) == cows(position));
        let value = self.value_in_tables(position)?;
        // A ply has a depth only if positions of this stage do.
        let has = |content| Ok::<_, TableError>(self.table(position, content)?.is_some());
        let to_shot = has(Content::PliesToShot)?;
        let to_end = has(Content::PliesToEnd)?
            || self.reaches(Content::PliesToEnd, Stage::of(position), SEARCH_PLIES)?;

        let mut plies = Vec::new();
        for (ply, next) in position.successors() {
            let mut after = self.outcome(&next)?.map(|reply| Value::from(!reply));
            if let Some(after) = after.as_mut().filter(|after| after.outcome != Outcome::Draw) {
                let reply = !after.outcome;
                if to_shot {
                    let rest = if ply.is_irreversible() {
                        Some(Plies(0))
                    } else {
                        self.plies_to_shot(&next, reply)?
                    };
                    after.plies_to_shot = rest.map(Plies::and_one_more);
                }
                if to_end {
                    after.plies_to_end = self.plies_to_end(&next, reply)?.map(Plies::and_one_more);
                }
            }
            let best = value.zip(after).is_some_and(|(value, after)| keeps(value, after));
            plies.push(RankedPly { ply, value: after, best, recommended: false });
        }
        let too_late = value.map_or(Ok(None), |value| self.too_late(position, value.outcome))?;
        let source = value.and(Some(self.source(position)?));
        let mut report = Report { value, source, plies, too_late, follows_strategy: false };
        if let Some(strategy) = self.strategy_for(position, value) {
            report.follow(strategy, position);
        }
        let Report { value, plies, .. } = &mut report;
        plies.sort_by_cached_key(|ranked| (Report::rank(ranked.value), ranked.ply.to_string()));
        if !plies.iter().any(|ranked| ranked.recommended) {
            recommend(position, *value, plies);
        }
        *value = value.map(|value| self.with_length(position, value));
        Ok(report)
    }

    /// The built-in strategy, if it wins from `position` and that `value` shows no way to the end.
    pub(crate) fn strategy_for(
        &self,
        position: &Position,
        value: Option<Value>,
    ) -> Option<&'static Strategy> {
        let lacks_way = |it: Value| it.outcome != Outcome::Draw && it == it.outcome.into();
        let is_wanted = value.is_none_or(lacks_way) && self.answers_for(position);
        is_wanted.then(|| Strategy::shipped(self.rules()))?.filter(|it| it.wins(position))
    }

    pub(crate) fn source(&self, position: &Position) -> Result<Source, TableError> {
        if position.ending().is_some() {
            return Ok(Source::Rules);
        }
        let is_in_book = self.table(position, Content::Outcomes)?.is_some_and(Table::is_in_book);
        Ok(if is_in_book { Source::Book } else { Source::Tables })
    }
}

/// Whether a ply equals its position in outcome, and in the best depth that the position has.
fn keeps(position: Value, ply: Value) -> bool {
    let same_depth = match (position.plies_to_end, position.plies_to_shot) {
        (Some(depth), _) => ply.plies_to_end == Some(depth),
        (None, depth) => ply.plies_to_shot == depth,
    };
    ply.outcome == position.outcome && same_depth
}

/// Marks one of the sorted `plies` that keep the outcome, if any is known to.
fn recommend(position: &Position, value: Option<Value>, plies: &mut [RankedPly]) {
    // A winning ply keeps the outcome even where the position itself is in no table.
    let outcome = value.map_or(Outcome::Win, |value| value.outcome);
    let keeping = plies.iter_mut().filter(|it| it.value.is_some_and(|it| it.outcome == outcome));
    // Among equals, a winner ends the game if it can, and else shoots.
    let delay = |ply: Ply| {
        (outcome == Outcome::Win)
            .then(|| (position.after(ply).ending().is_none(), ply.shot.is_none()))
    };
    if let Some(chosen) = keeping.min_by_key(|ranked| (!ranked.best, delay(ranked.ply))) {
        chosen.recommended = true;
    }
}

impl Report {
    /// Adds what a `strategy` that wins from `position` knows: the winner's ply, or that all lose.
    fn follow(&mut self, strategy: &Strategy, position: &Position) {
        let chosen = (position.turn() == strategy.winner).then(|| strategy.ply(position)).flatten();
        let known = Value::from(if chosen.is_some() { Outcome::Win } else { Outcome::Loss });
        for ranked in self.plies.iter_mut().filter(|it| chosen.is_none_or(|ply| ply == it.ply)) {
            ranked.value.get_or_insert(known);
            ranked.best = true;
            ranked.recommended = chosen.is_some();
        }
        self.value.get_or_insert(known);
        self.source.get_or_insert(Source::Strategy);
        self.follows_strategy = true;
    }

    /// The key that sorts plies from best to worst.
    pub(crate) fn rank(value: Option<Value>) -> (u8, i32) {
        let depth = value.and_then(|value| value.plies_to_end.or(value.plies_to_shot));
        let depth = depth.map_or(0, |depth| i32::from(depth.0));
        match value.map(|value| value.outcome) {
            Some(Outcome::Win) => (0, depth),
            Some(Outcome::Draw) => (1, 0),
            None => (2, 0),
            Some(Outcome::Loss) => (3, -depth),
        }
    }
}
