//! One game between the tables and another engine.

use fastrand::Rng;

use super::opponent::Opponent;
use super::process::Fault;
use crate::game::{Outcome, Player, Position};
use crate::notation::record::{Game, GameResult};
use crate::play::{Finish, Level, choose};
use crate::probe::Tablebase;
use crate::store::TableError;

const MOST_PLIES: usize = 400;

#[derive(Debug, thiserror::Error)]
pub(crate) enum MatchError {
    #[error(transparent)]
    Engine(#[from] Fault),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("no table holds {0}")]
    Unknown(Position),
}

/// Plays `game` on, with the `engine` as `side`. Gives the result, and how it came about.
pub(crate) fn play_game(
    tables: &Tablebase,
    engine: &Opponent,
    side: Player,
    game: &mut Game,
    rng: &mut Rng,
) -> Result<(GameResult, String), MatchError> {
    engine.new_game();
    loop {
        let now = *game.end();
        if let Some(finish) = Finish::of(game) {
            return Ok((finish.result(), finish.to_string()));
        } else if game.plies().len() == MOST_PLIES {
            return Ok((GameResult::Drawn, format!("The game is drawn after {MOST_PLIES} plies.")));
        }
        let outcome = tables.outcome(&now)?.ok_or(MatchError::Unknown(now))?;
        let ply = if now.turn() == side {
            engine.ply(game)?
        } else {
            choose(tables, game, Level::Perfect, rng)?.map(|choice| choice.ply)
        };
        match ply {
            Some(ply) => _ = game.push(ply).expect("both players' plies are checked"),
            None if outcome == Outcome::Draw => {
                return Ok((GameResult::Drawn, "The engine claimed a draw, rightly.".into()));
            }
            None => return Err(Fault::FalseDraw.into()),
        }
    }
}
