//! Stages: the positions that share a table.

use std::fmt;
use std::ops::RangeInclusive;

use super::Layer;
use crate::game::{FEWEST_COWS, Player, Position, PositionError, Rules, Setup};

/// A layer and a pair of hands, seen from the player to move.
///
/// Colours play no part: with equal hands at the start, the hands tell whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Stage {
    pub mover_hand: u8,
    pub opponent_hand: u8,
    /// The cows on the board.
    pub cows: u8,
}

/// The cows on the board, of the player to move and of the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Material {
    pub mover: u8,
    pub opponent: u8,
}

impl Stage {
    /// A stage with both hands empty.
    pub const fn moving(cows: u8) -> Stage {
        Stage { mover_hand: 0, opponent_hand: 0, cows }
    }

    /// The stage with `placements` still to come, both players' together.
    pub const fn placing(placements: u8, cows: u8) -> Stage {
        Stage { mover_hand: placements.div_ceil(2), opponent_hand: placements / 2, cows }
    }

    pub fn of(position: &Position) -> Stage {
        Stage {
            mover_hand: position.hand(position.turn()),
            opponent_hand: position.hand(!position.turn()),
            cows: position.occupied().len(),
        }
    }

    /// Every stage with `placements` to come that holds a position, by rising layer.
    pub fn all_with(rules: &Rules, placements: u8) -> impl Iterator<Item = Stage> + use<> {
        let rules = *rules;
        let stages =
            (0..=rules.board().points().len()).map(move |cows| Stage::placing(placements, cows));
        stages.filter(move |stage| !stage.movers(&rules).is_empty())
    }

    /// The placements of a whole game.
    pub fn most_placements(rules: &Rules) -> u8 {
        rules.options().cows.iter().sum()
    }

    /// Whether a shot clock runs in some position of the stage.
    pub fn has_clock(self, rules: &Rules) -> bool {
        rules.options().shot_clock.is_some()
            && self.is_moving()
            && self.movers(rules).any(|cows| cows == FEWEST_COWS || cows + FEWEST_COWS == self.cows)
    }

    pub const fn placements(self) -> u8 {
        self.mover_hand + self.opponent_hand
    }

    pub const fn is_moving(self) -> bool {
        self.placements() == 0
    }

    /// The stage that a placement leads to, with or without a shot.
    pub const fn after_placement(self, shoots: bool) -> Stage {
        Stage {
            mover_hand: self.opponent_hand,
            opponent_hand: self.mover_hand - 1,
            cows: self.cows + !shoots as u8,
        }
    }

    pub fn layer(self, rules: &Rules) -> &'static Layer {
        Layer::of(rules.board(), self.cows)
    }

    /// The numbers of the mover's cows on the board that leave both sides enough, and not too many.
    pub fn movers(self, rules: &Rules) -> RangeInclusive<u8> {
        let most = rules.cows(Player::White).max(rules.cows(Player::Black));
        let on_board = |hand: u8| (FEWEST_COWS.saturating_sub(hand), most.saturating_sub(hand));
        let (mover_least, mover_most) = on_board(self.mover_hand);
        let (opponent_least, opponent_most) = on_board(self.opponent_hand);
        match self.cows.checked_sub(opponent_least) {
            Some(rest) => {
                mover_least.max(self.cows.saturating_sub(opponent_most))..=mover_most.min(rest)
            }
            None => RangeInclusive::new(1, 0),
        }
    }

    pub fn materials(self, rules: &Rules) -> impl Iterator<Item = Material> + use<> {
        self.movers(rules).map(move |mover| Material { mover, opponent: self.cows - mover })
    }

    /// The raw positions divided by the symmetries: the count up to symmetry, to within 1%.
    pub fn positions(self, rules: &Rules) -> u64 {
        let raw: u64 = self.materials(rules).map(|material| material.raw_positions(rules)).sum();
        raw.div_ceil(rules.geometry().symmetries.len() as u64)
    }

    /// The position at `bit` of the stage's planes, or `None` where there is none.
    pub fn position_at(self, rules: &Rules, bit: u64) -> Option<Position> {
        let (mover, opponent) = self.layer(rules).cows_at(bit)?;
        let position = |turn| -> Result<Position, PositionError> {
            let mut setup = Setup::new(mover, opponent, turn);
            setup.hands = [self.mover_hand, self.opponent_hand];
            if turn == Player::Black {
                setup.cows.reverse();
                setup.hands.reverse();
            }
            Position::new(*rules, setup)
        };
        let is_stored = self.movers(rules).contains(&mover.len());
        is_stored.then(|| position(Player::White).or_else(|_| position(Player::Black)).ok())?
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.cows, if self.cows == 1 { "cow" } else { "cows" })?;
        if self.is_moving() {
            Ok(())
        } else {
            write!(f, ", {},{} in hand", self.mover_hand, self.opponent_hand)
        }
    }
}

impl Material {
    /// The number of positions, with no symmetry taken out.
    pub fn raw_positions(self, rules: &Rules) -> u64 {
        let choose = |from: u8, taken: u8| {
            (0..u64::from(taken)).fold(1, |ways, i| ways * (u64::from(from) - i) / (i + 1))
        };
        let points = rules.board().points().len();
        choose(points, self.mover) * choose(points - self.mover, self.opponent)
    }
}
