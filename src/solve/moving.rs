//! Where play can repeat: one cycle of stages, level by level.
//!
//! ```text
//! won = Pre(lost)        lost = not Pre(not won)
//! ```
//!
//! Level d applies both to the sets of level d − 1, and the level that settles a position is its
//! depth. What is never settled is drawn. A shot or a placement is an *exit* from the cycle, and
//! the two depths differ only in the level at which it enters: see [`to_shot`] and [`to_end`].

mod choice;
mod entering;
mod settle;
mod side;
pub(super) mod to_end;
pub(super) mod to_shot;

use super::SolveError;
use super::journal::Level;
use super::outcomes::Outcomes;
use super::stuck::{Lacking, mark_stuck};
use crate::game::{Outcome, Plies};
use side::Side;

/// The values that a stage's exits lead to.
pub(super) struct Exits<T> {
    /// The stage after a move that shoots, unless every shot ends the game.
    pub after_shot: Option<T>,
    /// The stage itself, as if the mover had to place. Only early moves bring this choice.
    pub placements: Option<T>,
}

/// A cycle that is being solved: two stages whose moves lead to each other, or with equal hands
/// one that leads to itself.
#[derive(Default)]
struct Retrograde<'a> {
    sides: Vec<Side<'a>>,
    settled: Vec<Settled>,
}

/// What is known of one stage.
struct Settled {
    outcomes: Outcomes,
    levels: Vec<Level>,
}

impl Settled {
    fn latest(&self, outcome: Outcome) -> &Level {
        let level = self.levels.iter().rfind(|level| level.outcome == outcome);
        level.expect("a level is settled before its predecessors are marked")
    }
}

impl<'a> Retrograde<'a> {
    /// Adds a stage in which nothing is settled yet.
    fn push(&mut self, side: Side<'a>) -> Result<(), SolveError> {
        let outcomes =
            Outcomes { lost: side.rows.plane_of(0)?, not_won: side.rows.plane_of(u64::MAX)? };
        self.sides.push(side);
        self.settled.push(Settled { outcomes, levels: Vec::new() });
        Ok(())
    }

    /// Each side, what is known of it, and what is known of the stage that its moves lead to: the
    /// other of two, or the only one.
    fn facing(&mut self) -> impl Iterator<Item = (&mut Side<'a>, (&Settled, &Settled))> {
        self.sides.iter_mut().zip(self.settled.iter().zip(self.settled.iter().rev()))
    }

    fn mark_stuck(&mut self, lacking: Lacking) {
        for side in &mut self.sides {
            mark_stuck(side.rows, lacking, &side.losable, &mut side.new_losses);
        }
    }

    /// Wins are the predecessors of the latest losses.
    fn mark_wins(&mut self) -> Result<(), SolveError> {
        self.facing().try_for_each(|(side, (own, next))| {
            side.mark_wins_before(
                next.latest(Outcome::Loss),
                &next.outcomes.lost,
                &own.outcomes.not_won,
            )
        })
    }

    /// Losses at `depth` are the positions whose last escape is among the latest wins, or whose
    /// last exit is found to lose there.
    fn mark_losses(&mut self, depth: Plies) -> Result<(), SolveError> {
        self.facing().try_for_each(|(side, (_, next))| {
            side.mark_losses_before(next.latest(Outcome::Win), &next.outcomes.not_won, depth)
        })
    }

    /// Ends a level, and says whether it holds a position.
    fn settle(&mut self, outcome: Outcome, depth: Plies) -> Result<bool, SolveError> {
        for (side, settled) in self.sides.iter_mut().zip(&mut self.settled) {
            settled.levels.push(side.settle(&mut settled.outcomes, outcome, depth)?);
        }
        Ok(self.settled.iter().any(|settled| !settled.latest(outcome).is_empty()))
    }
}
