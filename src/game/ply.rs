//! A player's whole turn.

use std::fmt;

use super::Point;

/// One player's whole turn, its shot included. It displays as `d6`, `d6-d5` or `g7-g4xd1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ply {
    /// Where the cow stood, or `None` if it comes from the hand.
    pub from: Option<Point>,
    /// Where the cow goes.
    pub to: Point,
    /// The opposing cow that is shot.
    pub shot: Option<Point>,
}

impl Ply {
    /// Whether it shoots or places, and so ends the count of `plies_to_shot`.
    pub(crate) const fn is_irreversible(self) -> bool {
        self.shot.is_some() || self.from.is_none()
    }
}

impl fmt::Display for Ply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let from = self.from.map(|from| format!("{from}-")).unwrap_or_default();
        let shot = self.shot.map(|shot| format!("x{shot}")).unwrap_or_default();
        f.pad(&format!("{from}{}{shot}", self.to))
    }
}

/// A slide or a flight, without its shot. The return ban forbids one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// Where the cow stands.
    pub from: Point,
    /// Where it would go.
    pub to: Point,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.from, self.to)
    }
}
