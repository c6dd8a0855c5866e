//! A stage's outcomes in memory.

use crate::kernel::Plane;

/// The outcomes as two nested sets. `Pre` of either gives the complement of the other:
/// a win has a ply into `lost`, and a loss has no ply into `not_won`.
///
/// Bits that are no position are set as draws are.
pub(super) struct Outcomes {
    pub lost: Plane,
    pub not_won: Plane,
}

impl Outcomes {
    pub fn planes(&self) -> [&Plane; 2] {
        [&self.lost, &self.not_won]
    }

    pub fn into_planes(self) -> [Plane; 2] {
        [self.lost, self.not_won]
    }
}
