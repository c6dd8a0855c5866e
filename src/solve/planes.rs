//! A stage's outcomes in memory.

use super::SolveError;
use crate::index::Layer;
use crate::kernel::Plane;

/// The outcomes as two nested sets. `Pre` of either gives the complement of the other:
/// a win has a ply into `lost`, and a loss has no ply into `not_won`.
///
/// Bits that are no position are set as draws are.
pub(super) struct Outcomes {
    pub lost: Plane,
    pub not_won: Plane,
}

pub(super) fn empty_plane(layer: &Layer) -> Result<Plane, SolveError> {
    Plane::new(layer.rows(), layer.row_shift()).map_err(SolveError::Allocation)
}
