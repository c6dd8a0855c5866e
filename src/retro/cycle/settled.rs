//! The levels of one outcome, and the plane that gathers them.

use crate::game::Plies;
use crate::kernel::Plane;
use crate::retro::{Journal, Level};
use crate::store::TableError;
use crate::sweep::{Census, Rows, parallel};

/// A level flips its positions' bits in the plane: out of `not won`, or into `lost`.
///
/// That can wait until the plane is read. The long tail of short levels never reads `lost`, so
/// that plane is then left alone, and may as well be on disk.
pub(super) struct Settled {
    pub plane: Plane,
    /// By rising depth.
    pub levels: Vec<Level>,
    /// The levels that are not in the plane yet, as indices of `levels`.
    waiting: Vec<usize>,
}

impl Settled {
    pub fn new(plane: Plane) -> Settled {
        Settled { plane, levels: Vec::new(), waiting: Vec::new() }
    }

    pub fn push(&mut self, level: Level, is_in_plane: bool) {
        if !is_in_plane && !level.is_empty() {
            self.waiting.push(self.levels.len());
        }
        self.levels.push(level);
    }

    pub fn level(&self, depth: Plies) -> Option<&Level> {
        self.levels.iter().rfind(|level| level.depth == depth)
    }

    /// The level that is one ply shallower than `depth`.
    pub fn before(&self, depth: Plies) -> &Level {
        self.level(Plies(depth.0 - 1)).expect("levels are found in order")
    }

    pub fn count_in_latest(&mut self, more: Census) {
        if let Some(latest) = self.levels.last_mut() {
            latest.census = latest.census.plus(more);
        }
    }

    /// Puts every level that is shallower than `depth` into the plane.
    pub fn catch_up(
        &mut self,
        depth: Plies,
        rows: &Rows,
        journal: &Journal,
    ) -> Result<(), TableError> {
        let due = self.waiting.partition_point(|&index| self.levels[index].depth < depth);
        let levels: Vec<&Level> = self.waiting.drain(..due).map(|it| &self.levels[it]).collect();
        if levels.is_empty() {
            return Ok(());
        }
        let chunks = self.plane.chunks_mut(rows.chunk_words()).enumerate();
        parallel::try_for_each(chunks, Vec::new, |buffer, (chunk, words)| {
            for level in &levels {
                for offset in level.offsets(chunk, journal, buffer)?.into_iter().flatten() {
                    words[offset as usize / 64] ^= 1 << (offset % 64);
                }
            }
            Ok(())
        })
        .map(drop)
    }
}
