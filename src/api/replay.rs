//! The game that a request names: a position, and plies from it.

use super::Refusal;
use crate::game::{Position, Rules};
use crate::notation::ply_words;
use crate::notation::record::Game;

/// Every ply costs probes, so this bounds the work of one request.
const MOST_PLIES: usize = 1000;

pub(super) fn play(rules: Rules, position: &str, moves: &str) -> Result<Game, Refusal> {
    let start = Position::parse(rules, position)
        .map_err(|error| Refusal::invalid(format!("invalid position: {error}")))?;
    let words = ply_words(moves);
    if words.len() > MOST_PLIES {
        return Err(Refusal::invalid(format!(
            "a game may have {MOST_PLIES} plies at most: `morabaraba analyse` reads longer ones"
        )));
    }
    let mut game = Game::new(start);
    for (number, word) in (1..).zip(words) {
        let ply = word.parse().map_err(|it| Refusal::invalid(format!("ply {number}: {it}")))?;
        game.push(ply)
            .map_err(|rule| Refusal::invalid(format!("ply {number}, {ply}, is illegal: {rule}")))?;
    }
    Ok(game)
}
