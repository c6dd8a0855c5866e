//! Game analysis: the outcome before and after each ply, and the plies that threw something away.

mod annotate;
mod json;
mod summary;

use super::Gap;
use super::finish::positions;
use crate::game::{Outcome, Player, Ply, Position, Value};
use crate::index::Stage;
use crate::notation::record::Game;
use crate::probe::Tablebase;
use crate::store::TableError;

/// A game, judged ply by ply. It serialises as the object of `analyse --json`.
pub(crate) struct Analysis<'a> {
    pub game: &'a Game,
    pub plies: Vec<JudgedPly>,
    /// What would make every outcome known, if one is not.
    pub gap: Option<Gap>,
}

/// Both outcomes are those of the player who made the ply.
pub(crate) struct JudgedPly {
    pub ply: Ply,
    pub player: Player,
    /// As PGN counts: White's ply and Black's reply share a number.
    pub move_number: usize,
    pub before: Option<Value>,
    pub after: Option<Outcome>,
    pub mistake: Option<Mistake>,
}

/// A ply that made the outcome worse.
pub(crate) struct Mistake {
    pub from: Outcome,
    pub to: Outcome,
    /// The plies that would have kept the outcome, best first.
    pub kept_by: Vec<Ply>,
}

impl<'a> Analysis<'a> {
    pub fn new(tables: &Tablebase, game: &'a Game) -> Result<Analysis<'a>, TableError> {
        let positions: Vec<&Position> = positions(game).collect();
        let values: Vec<_> =
            positions.iter().map(|at| tables.value(at)).collect::<Result<_, _>>()?;
        let skipped = usize::from(game.start().turn() == Player::Black);
        let mut plies = Vec::new();
        for (at, recorded) in game.plies().iter().enumerate() {
            let (before, after) = (values[at], values[at + 1].map(|reply| !reply.outcome));
            let mistake = match before.map(|value| value.outcome).zip(after) {
                Some((from, to)) if to < from => {
                    Some(Mistake { from, to, kept_by: keeping(tables, positions[at], from)? })
                }
                _ => None,
            };
            let (player, move_number) = (positions[at].turn(), (at + skipped) / 2 + 1);
            plies.push(JudgedPly {
                ply: recorded.ply,
                player,
                move_number,
                before,
                after,
                mistake,
            });
        }
        let unknown = positions.iter().zip(&values).filter(|(_, value)| value.is_none());
        let furthest = unknown.map(|(at, _)| at).max_by_key(|at| Stage::of(at));
        Ok(Analysis { game, plies, gap: furthest.map(|at| Gap::at(tables.folder(), at)) })
    }
}

impl JudgedPly {
    /// `7.` for White and `7...` for Black.
    pub fn label(&self) -> String {
        let dots = if self.player == Player::White { "." } else { "..." };
        format!("{}{dots}", self.move_number)
    }

    pub fn outcome_before(&self) -> Option<Outcome> {
        self.before.map(|value| value.outcome)
    }
}

fn keeping(
    tables: &Tablebase,
    position: &Position,
    outcome: Outcome,
) -> Result<Vec<Ply>, TableError> {
    let mut plies = tables.report(position)?.plies;
    plies.retain(|ranked| ranked.value.is_some_and(|value| value.outcome == outcome));
    Ok(plies.iter().map(|ranked| ranked.ply).collect())
}
