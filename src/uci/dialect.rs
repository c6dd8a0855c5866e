//! Games as `position` commands. A shot is a move of its own there, such as `xb4`.

use crate::game::{Ply, Position, Rules};
use crate::notation::record::Game;
use crate::notation::{EngineLine, FenIds, Moment, MomentError, PendingShot};

/// No game under a rule of repetition is so long.
const MOST_MOVES: usize = 10_000;

/// What a `position` command asks about.
#[derive(Clone)]
pub(super) enum Question {
    Ply(Game),
    Shot(PendingShot),
}

impl Question {
    pub fn read(rules: Rules, command: &str) -> Result<Question, String> {
        let usage = "give `position startpos` or `position fen FEN`, and then any `moves`";
        let EngineLine { fen, moves } = EngineLine::parse(command).ok_or(usage)?;
        if moves.split_whitespace().count() > MOST_MOVES {
            return Err(format!("a game may have {MOST_MOVES} moves at most"));
        }
        let start = Moment::parse(rules, fen.as_deref().unwrap_or("start"));
        let mut moment = start.map_err(|error| error.to_string())?;
        let mut game = None;
        extend(&mut game, &moment);
        for (number, word) in (1..).zip(moves.split_whitespace()) {
            moment = moment.after(word, "the moves").map_err(|error| match error {
                MomentError::Ply { problem, .. } => format!("move {number}{problem}"),
                other => other.to_string(),
            })?;
            extend(&mut game, &moment);
        }
        Ok(match moment {
            Moment::BeforePly(position) => Question::Ply(game.unwrap_or(Game::new(position))),
            Moment::BeforeShot(pending) => Question::Shot(pending),
        })
    }
}

/// A game starts at the first moment that lies between two whole plies.
fn extend(game: &mut Option<Game>, moment: &Moment) {
    let Moment::BeforePly(now) = moment else { return };
    let game = game.get_or_insert(Game::new(*now));
    if let Some((ply, _)) = game.end().successors().find(|(_, next)| next == now) {
        game.push(ply).expect("a successor's ply is legal");
    }
}

/// `mill` is a ply that still lacks its shot. No FEN holds the Sotho board, so its text stands in.
pub(super) fn position_command(game: &Game, mill: Option<Ply>) -> String {
    let start = game.start();
    let mut command = if *start == Position::start(*start.rules()) {
        "position startpos".to_owned()
    } else {
        format!("position fen {}", start.to_sanmill_fen(FenIds::Nodes).unwrap_or(start.to_string()))
    };
    let plies = game.plies().iter().map(|recorded| recorded.ply).chain(mill);
    for (index, ply) in plies.enumerate() {
        command += if index == 0 { " moves " } else { " " };
        command += &ply.to_string().replace('x', " x");
    }
    command
}
