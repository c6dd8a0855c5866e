//! Wording that the terminal and the page share.

use super::{Answer, Finish, Until};
use crate::game::{Outcome, Player, Plies};

impl Answer {
    /// The position's value in one sentence.
    pub fn verdict(&self) -> String {
        let mover = self.position.turn();
        if let Some(ending) = self.position.ending() {
            return Finish::Rules(ending, mover).to_string();
        }
        let Some(value) = self.report.value else {
            return format!("{mover} to move: the outcome is unknown.");
        };
        if let Some((late, Plies(left))) = self.report.too_late.zip(self.position.clock_left()) {
            let winner = if late.outcome == Outcome::Win { mover } else { !mover };
            let needed = late.plies_to_shot.map_or(0, |Plies(plies)| plies);
            return format!(
                "{mover} to move draws: {winner}'s win comes too late. It needs {} to the next shot or block, and the shot clock leaves {left}.",
                counted(needed.into(), "ply", "plies")
            );
        }
        let result = match value.outcome {
            Outcome::Win => "wins",
            Outcome::Draw => "draws",
            Outcome::Loss => "loses",
        };
        let depth = |plies: Option<Plies>, until: &str| match plies {
            None => String::new(),
            Some(Plies(plies)) => format!(", {} to {until}", counted(plies.into(), "ply", "plies")),
        };
        let until = Until::Shot.words(self.position.rules()).to_owned() + " or block";
        let to_shot = depth(value.plies_to_shot, &until);
        format!("{mover} to move {result}{to_shot}{}.", depth(value.plies_to_end, "the end"))
    }
}

/// A player as flags and JSON name them.
pub(crate) const fn player_name(player: Player) -> &'static str {
    match player {
        Player::White => "white",
        Player::Black => "black",
    }
}

pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// An outcome that may be unknown, in a word.
pub(crate) fn outcome_name(outcome: Option<Outcome>) -> &'static str {
    outcome.map_or("unknown", Outcome::name)
}
