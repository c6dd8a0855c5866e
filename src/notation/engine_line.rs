//! The line that tells Sanmill's engine a game: `position startpos moves a7 d6`.

use super::sanmill::nodes;
use super::typing::tidy;
use crate::game::Point;

/// The parts of an engine line.
pub(crate) struct EngineLine {
    /// `None` for the empty board.
    pub fen: Option<String>,
    /// Plies and shots, in grid names.
    pub moves: String,
}

impl EngineLine {
    /// Gives `None` if `line` is not an engine line.
    pub fn parse(line: &str) -> Option<EngineLine> {
        let mut words = line.split_whitespace();
        words.next().filter(|word| word.eq_ignore_ascii_case("position"))?;
        let kind = words.next()?.to_ascii_lowercase();
        let start: Vec<_> =
            words.by_ref().take_while(|word| !word.eq_ignore_ascii_case("moves")).collect();
        let fen = match (kind.as_str(), &start[..]) {
            ("startpos", []) => None,
            ("fen", [_, ..]) => Some(start.join(" ")),
            _ => return None,
        };
        let moves = tidy(&words.collect::<Vec<_>>().join(" "), &[',']);
        let in_grid_names = |word: &str| older_move(word).unwrap_or_else(|| word.to_owned());
        let moves: Vec<_> = moves.split(' ').map(in_grid_names).collect();
        Some(EngineLine { fen, moves: moves.join(" ") })
    }
}

/// Older versions place with `(2,1)`, move with `(2,1)->(2,2)`, and shoot with `-(2,1)`.
fn older_move(word: &str) -> Option<String> {
    Some(match (word.strip_prefix('-'), word.split_once("->")) {
        (Some(victim), _) => format!("x{}", older_point(victim)?),
        (_, Some((from, to))) => format!("{}-{}", older_point(from)?, older_point(to)?),
        _ => older_point(word)?.to_string(),
    })
}

/// The ring and the place on it, each from 1, in the order of a FEN.
fn older_point(name: &str) -> Option<Point> {
    let [b'(', ring @ b'1'..=b'3', b',', place @ b'1'..=b'8', b')'] = name.as_bytes() else {
        return None;
    };
    nodes().nth(usize::from(8 * (ring - b'1') + place - b'1'))
}
