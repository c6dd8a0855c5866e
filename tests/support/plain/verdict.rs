//! A value in three bytes, and how a position's follows from those of its successors.

use morabaraba::{Ending, Outcome, Plies, Ply, Value};

#[derive(Clone, Copy)]
pub struct Verdict {
    pub outcome: Outcome,
    /// The plies to the next shot, and to the end. They mean nothing in a draw.
    pub depths: [u8; 2],
}

impl Verdict {
    pub fn finished(ending: Ending) -> Verdict {
        Verdict { outcome: ending.outcome(), depths: [0, 0] }
    }

    /// The verdict on `ply` for the player who makes it, where `self` is that of its successor.
    pub fn before(self, ply: Ply) -> Verdict {
        if self.outcome == Outcome::Draw {
            return self;
        }
        let [to_shot, to_end] = self.depths;
        let to_shot = if changes_material(ply) { 0 } else { to_shot };
        Verdict { outcome: !self.outcome, depths: [to_shot, to_end].map(one_deeper) }
    }

    /// The verdict of a player who may choose either. Each depth is chosen on its own.
    pub fn best(self, other: Verdict) -> Verdict {
        if self.outcome != other.outcome {
            return if self.outcome > other.outcome { self } else { other };
        }
        let choose = if self.outcome == Outcome::Win { u8::min } else { u8::max };
        Verdict { depths: [0, 1].map(|i| choose(self.depths[i], other.depths[i])), ..self }
    }
}

impl From<Verdict> for Value {
    fn from(Verdict { outcome, depths }: Verdict) -> Value {
        let mut value = Value::from(outcome);
        if outcome != Outcome::Draw {
            [value.plies_to_shot, value.plies_to_end] = depths.map(|n| Some(Plies(n.into())));
        }
        value
    }
}

/// Whether `ply` places or shoots.
pub fn changes_material(ply: Ply) -> bool {
    ply.from.is_none() || ply.shot.is_some()
}

pub fn one_deeper(depth: u8) -> u8 {
    depth.checked_add(1).expect("games within this solver's reach last at most 255 plies")
}
