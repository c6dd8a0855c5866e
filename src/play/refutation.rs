//! The play that shows why a ply loses.

use fastrand::Rng;

use super::Searcher;
use crate::game::{Outcome, Position};
use crate::notation::record::Game;
use crate::probe::Tablebase;
use crate::store::TableError;

/// Nobody watches more.
const MOST_PLIES: usize = 20;
/// It chooses among equal plies, so that both players make threats and meet them.
const SEARCHER: Searcher = Searcher { plies: 3 };
/// With cows in hand there are no depths to lead to the shot, so the winner looks further.
const PLACER: Searcher = Searcher { plies: 5 };

/// Why a refutation stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shown {
    GameOver,
    /// The winner has shot a cow.
    Shot,
    /// The win takes longer than the line.
    Start,
    /// No further ply is known.
    AllThatIsKnown,
}

/// Best play from `position` until its winner, who is to move, shoots. `None` unless it is a known win.
pub(crate) fn refutation(
    tables: &Tablebase,
    position: &Position,
) -> Result<Option<(Game, Shown)>, TableError> {
    let mut report = tables.report(position)?;
    if report.value.is_none_or(|value| value.outcome != Outcome::Win) {
        return Ok(None);
    }
    let mut line = Game::new(*position);
    let rng = &mut Rng::with_seed(0);
    while line.plies().len() < MOST_PLIES {
        let now = *line.end();
        let best = report.plies.iter().filter(|ranked| ranked.best).map(|ranked| ranked.ply);
        let is_placer = now.turn() == position.turn() && now.hand(now.turn()) > 0;
        let searcher = if is_placer { PLACER } else { SEARCHER };
        let Some(ply) = searcher.choose_among(&now, best.collect(), rng) else {
            return Ok(Some((line, Shown::AllThatIsKnown)));
        };
        line.push(ply).expect("a report's plies are legal");
        if line.end().ending().is_some() {
            return Ok(Some((line, Shown::GameOver)));
        }
        if ply.shot.is_some() && now.turn() == position.turn() {
            return Ok(Some((line, Shown::Shot)));
        }
        report = tables.report(line.end())?;
    }
    Ok(Some((line, Shown::Start)))
}
