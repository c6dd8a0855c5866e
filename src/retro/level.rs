//! A level: the positions of one outcome and depth.

use super::journal::{Journal, List, Offsets};
use crate::game::{Outcome, Plies};
use crate::kernel::Plane;
use crate::store::TableError;
use crate::sweep::Census;

pub(crate) struct Level {
    pub outcome: Outcome,
    pub depth: Plies,
    pub census: Census,
    /// By rising chunk. The most common depths are too many to list, and have `None`.
    pub(super) lists: Option<Vec<List>>,
}

/// The part of a level that one thread has found.
#[derive(Clone, Default)]
pub(super) struct Share {
    pub census: Census,
    pub lists: Vec<List>,
}

impl Level {
    pub(super) fn of_shares(outcome: Outcome, depth: Plies, shares: &[Share]) -> Level {
        let lists: Vec<&[List]> = shares.iter().map(|share| &share.lists[..]).collect();
        let mut lists = lists.concat();
        lists.sort_unstable_by_key(|list| list.chunk);
        let census = shares.iter().map(|share| share.census).sum();
        Level { outcome, depth, census, lists: Some(lists) }
    }

    pub fn is_empty(&self) -> bool {
        self.census.total() == 0
    }

    /// The offsets of its positions in a chunk, if it lists any there.
    pub fn offsets<'b>(
        &self,
        chunk: usize,
        journal: &Journal,
        buffer: &'b mut Vec<u8>,
    ) -> Result<Option<Offsets<'b>>, TableError> {
        let lists = self.lists.as_deref().unwrap_or_default();
        let found = lists.binary_search_by_key(&(chunk as u32), |list| list.chunk).ok();
        found.map(|index| journal.read(&lists[index], buffer)).transpose()
    }
}

/// Which level settled each position of a stage.
pub(crate) struct Depths {
    pub levels: Vec<Level>,
    /// The wins in 3 and losses in 4, if there are any. With the wins in 1 and losses in 2, they
    /// are the levels without lists.
    pub second: Option<Plane>,
}
