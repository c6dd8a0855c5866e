//! Choosing a ply: from the tables or the strategy where they answer, and else by search.

mod level;
mod search;
#[cfg(feature = "cli")]
mod thought;
mod traps;

use fastrand::Rng;

pub use level::Level;
pub use search::Searcher;
#[cfg(feature = "cli")]
pub(crate) use thought::Thought;

use super::finish::{Finish, occurrences};
use crate::game::{Outcome, Ply};
use crate::notation::record::Game;
use crate::probe::{RankedPly, Report, Source, Tablebase};
use crate::store::TableError;

/// A ply to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The ply.
    pub ply: Ply,
    /// Whether a missing table left the choice to a search, which can err at any level.
    pub is_guess: bool,
}

/// The ply that a player of this `level` makes next in `game`, unless the game is over.
pub fn choose(
    tables: &Tablebase,
    game: &Game,
    level: Level,
    rng: &mut Rng,
) -> Result<Option<Choice>, TableError> {
    let search = |plies, _, rng: &mut Rng| level.searcher().choose_among(game.end(), plies, rng);
    choose_by(tables, game, level, rng, search)
}

/// As [`choose`], with the caller's `search` among plies. That is also told if no table answers.
pub(crate) fn choose_by(
    tables: &Tablebase,
    game: &Game,
    level: Level,
    rng: &mut Rng,
    search: impl FnOnce(Vec<Ply>, bool, &mut Rng) -> Option<Ply>,
) -> Result<Option<Choice>, TableError> {
    if Finish::of(game).is_some() {
        return Ok(None);
    }
    let position = game.end();
    let report = tables.report(position)?;
    let proven = proven_plies(&report);
    let is_guess = proven.is_none();
    // A trap needs the values of the replies. The strategy has one of them, and the book few.
    let can_set_traps = !report.follows_strategy || report.source == Some(Source::Tables);
    let ply = match proven {
        _ if rng.f64() < level.chance_of_ignoring_tables() => {
            search(position.plies(), is_guess, rng)
        }
        None => search(plies_but_losses(&report), is_guess, rng),
        Some((Outcome::Win, _)) if report.follows_strategy => {
            report.plies.iter().find(|ranked| ranked.recommended).map(|ranked| ranked.ply)
        }
        Some((Outcome::Win, wins)) => search(least_visited(game, &wins), is_guess, rng),
        Some((outcome, equals)) if level == Level::Perfect && can_set_traps => {
            traps::best(tables, game, outcome, equals, rng)?
        }
        Some((_, equals)) => search(equals, is_guess, rng),
    };
    Ok(ply.map(|ply| Choice { ply, is_guess }))
}

/// The best outcome and the plies to choose from, if no unknown ply could be better.
fn proven_plies(report: &Report) -> Option<(Outcome, Vec<Ply>)> {
    let top = report.plies.first()?.value?;
    let is_proven = top.outcome == Outcome::Win
        || report.value.is_some_and(|value| value.outcome == top.outcome)
        || report.plies.iter().all(|ranked| ranked.value.is_some());
    // Only the shortest wins are sure to make progress. A loser may try anything.
    let is_equal = |ranked: &&RankedPly| match top.outcome {
        Outcome::Win => ranked.value == Some(top),
        outcome => ranked.value.is_some_and(|value| value.outcome == outcome),
    };
    let plies = report.plies.iter().filter(is_equal).map(|ranked| ranked.ply);
    is_proven.then(|| (top.outcome, plies.collect()))
}

fn plies_but_losses(report: &Report) -> Vec<Ply> {
    let loses = |ranked: &RankedPly| ranked.value.is_some_and(|it| it.outcome == Outcome::Loss);
    report.plies.iter().filter(|ranked| !loses(ranked)).map(|ranked| ranked.ply).collect()
}

/// The plies that lead to the least visited positions. Without depths, nothing else keeps the
/// winner from repeating positions for ever.
fn least_visited(game: &Game, plies: &[Ply]) -> Vec<Ply> {
    let visits = |&ply: &Ply| occurrences(game, &game.end().after(ply));
    let fewest = plies.iter().map(visits).min();
    plies.iter().copied().filter(|ply| Some(visits(ply)) == fewest).collect()
}
