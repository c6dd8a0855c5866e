//! The two *gaits*: a player who moves either slides or flies.

use super::Rows;

/// Something for the positions in which the mover slides, and for those in which the mover flies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ByGait<T> {
    pub sliding: T,
    pub flying: T,
}

impl ByGait<bool> {
    pub const BOTH: ByGait<bool> = ByGait { sliding: true, flying: true };
    pub const SLIDING: ByGait<bool> = ByGait { sliding: true, flying: false };

    pub fn any(self) -> bool {
        self.sliding || self.flying
    }

    /// Whether a player with `cows` cows moves by one of these gaits.
    #[inline(always)]
    pub fn include(self, rows: &Rows, cows: u32) -> bool {
        if rows.board.flies(cows) { self.flying } else { self.sliding }
    }
}
