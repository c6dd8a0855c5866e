//! Fetching from a host, all at once, the blocks that single probes are about to read.

use super::bulk::Bulk;
use super::reads::Place;
use super::search;
use crate::game::{Outcome, Position};
use crate::probe::Tablebase;
use crate::store::{DepthBlock, ScoreBlock};

impl Tablebase {
    /// Brings the values of `positions` into the cache, with `plies_to_shot` where that `is_read`.
    /// It changes no answer, and leaves any error for the probes to meet.
    pub(crate) fn fetch_ahead(
        &self,
        positions: impl FnOnce() -> Vec<Position>,
        is_read: impl Fn(&Position) -> bool,
    ) {
        if !self.is_on_host() {
            return;
        }
        let bulk = Bulk { tables: self, threads: 1, stop: None };
        let positions = &positions();
        let outcomes = search::outcomes(bulk, positions);
        let has_depth = |&index: &usize| {
            outcomes[index].is_some_and(|it| it != Outcome::Draw)
                && positions[index].ending().is_none()
        };
        let mut decided = Place::sorted(positions, (0..positions.len()).filter(has_depth));
        bulk.read(&decided, |_: &ScoreBlock, _, _| ()).for_each(drop);
        decided.retain(|place| is_read(&positions[place.index]));
        bulk.read(&decided, |_: &DepthBlock, _, _| ()).for_each(drop);
    }
}
