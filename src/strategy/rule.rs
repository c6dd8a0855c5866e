//! The rule that ranks a winner's plies: shots first, and then those that leave the least to prove.
//!
//! A network with one hidden layer guesses how much that is. It counts in whole numbers, so every
//! machine ranks alike. A bad guess makes a strategy larger, and never wrong.

use super::features::{FEATURES, Features, PHASES};
use super::key::Key;
use crate::game::{Outcome, Ply, Position};

/// A hidden unit has a weight for each feature, then a bias and an output weight for each phase.
pub(crate) const UNIT_WEIGHTS: usize = FEATURES + 2 * PHASES;
/// The weight that stands for 1.
pub(crate) const ONE: i64 = 1024;

impl Features {
    /// Where a unit has the bias for this phase. The output weight follows it.
    pub const fn bias_index(&self) -> usize {
        FEATURES + 2 * self.phase
    }
}

/// The logarithm of the number of positions in a proof, in steps. The steps are coarse so that
/// plies often tie: the least key then wins, and lines of play merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost(pub i64);

impl Cost {
    pub const STEPS_TO_DOUBLE: i64 = 8;
    pub const WON: Cost = Cost(i64::MIN);
    const DRAWN: Cost = Cost(i64::MAX);
}

/// A winner's ply, with the position that it leads to.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub ply: Ply,
    pub after: Position,
    pub key: Key,
    pub cost: Cost,
}

impl Candidate {
    /// Symmetric positions put symmetric plies in the same place.
    fn place(&self) -> (bool, Cost, Key) {
        (self.ply.shot.is_none(), self.cost, self.key)
    }
}

pub(crate) struct Rule {
    pub units: Vec<[i16; UNIT_WEIGHTS]>,
}

impl Rule {
    pub fn first(&self, position: &Position) -> Option<Candidate> {
        self.leading(position).min_by_key(Candidate::place)
    }

    /// The plies from first to last, with only one of any that are symmetric.
    pub fn ranked(&self, position: &Position) -> Vec<Candidate> {
        in_order(position.plies().into_iter().map(|ply| self.candidate(position, ply)))
    }

    /// The shots if there are any, and else all plies.
    pub fn leading(&self, position: &Position) -> impl Iterator<Item = Candidate> {
        let plies = position.plies();
        let can_shoot = plies.iter().any(|ply| ply.shot.is_some());
        let leading = plies.into_iter().filter(move |ply| ply.shot.is_some() == can_shoot);
        leading.map(|ply| self.candidate(position, ply))
    }

    fn candidate(&self, position: &Position, ply: Ply) -> Candidate {
        let after = position.after(ply);
        Candidate { ply, after, key: Key::of(&after, position.turn()), cost: self.cost(&after) }
    }

    /// The loser is to move.
    pub fn cost(&self, position: &Position) -> Cost {
        if let Some(ending) = position.ending() {
            return if ending.outcome() == Outcome::Loss { Cost::WON } else { Cost::DRAWN };
        }
        let features = Features::of(position);
        let bias = features.bias_index();
        let output = |unit: &[i16; UNIT_WEIGHTS]| {
            let inputs = features.counts.iter().zip(unit);
            // No sum of so few small counts wraps. Saying so lets the loop use vectors.
            let sum = inputs.fold(0_i32, |sum, (&count, &weight)| {
                sum.wrapping_add(i32::from(count) * i32::from(weight))
            });
            (i64::from(sum) + i64::from(unit[bias])).max(0) * i64::from(unit[bias + 1])
        };
        Cost(self.units.iter().map(output).sum::<i64>() / (ONE * ONE / Cost::STEPS_TO_DOUBLE))
    }
}

pub(crate) fn in_order(candidates: impl Iterator<Item = Candidate>) -> Vec<Candidate> {
    let mut candidates: Vec<_> = candidates.collect();
    candidates.sort_by_key(Candidate::place);
    candidates.dedup_by_key(|candidate| candidate.key);
    candidates
}
