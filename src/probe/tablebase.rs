//! The outcome and depths of one position.

use std::path::Path;

use super::cache::BlockCache;
use super::shelf::Shelf;
use crate::game::{Outcome, Plies, Position, Rules, Value};
use crate::index::Stage;
use crate::store::{BLOCK_BITS, Content, DepthBlock, Folder, OutcomeBlock, Table, TableError};

/// A stored placing ply, or the moving phase, is never further away than this in a whole game.
pub(crate) const SEARCH_PLIES: u8 = 2;

/// The opening book holds the positions after up to this many placements.
pub(crate) const BOOK_PLIES: u8 = 8;

const DEFAULT_CACHE_BYTES: usize = 256 << 20;

/// The tables of one rule set. It can be shared between threads.
///
/// `Ok(None)` always means *unknown*: the table is missing, or the position has other rules.
pub struct Tablebase {
    shelf: Shelf,
    outcomes: BlockCache<OutcomeBlock>,
    depths: BlockCache<DepthBlock>,
}

impl Tablebase {
    /// The tables for `rules` in a database folder, with a cache of up to 256 MiB.
    ///
    /// Files are opened when first needed, so the folder may be empty, or still being solved.
    pub fn new(folder: impl AsRef<Path>, rules: Rules) -> Tablebase {
        Tablebase::with_cache(folder, rules, DEFAULT_CACHE_BYTES)
    }

    /// As [`Tablebase::new`], keeping about `bytes` of decoded blocks at most.
    pub fn with_cache(folder: impl AsRef<Path>, rules: Rules, bytes: usize) -> Tablebase {
        // A block of outcomes takes 2 bits a position, and one of depths 17 at worst.
        let eighth = bytes.min(1 << 40) / 8;
        Tablebase {
            shelf: Shelf::new(Folder::new(folder.as_ref(), rules)),
            outcomes: BlockCache::new(6 * eighth / (2 * BLOCK_BITS / 8)),
            depths: BlockCache::new(2 * eighth / (17 * BLOCK_BITS / 8)),
        }
    }

    /// The rules that the tables answer for.
    pub fn rules(&self) -> &Rules {
        self.folder().rules()
    }

    pub(crate) fn folder(&self) -> &Folder {
        self.shelf.folder()
    }

    /// The outcome for the player to move.
    pub fn outcome(&self, position: &Position) -> Result<Option<Outcome>, TableError> {
        if !self.answers_for(position) {
            return Ok(position.ending().map(|ending| ending.outcome()));
        }
        self.search(position, SEARCH_PLIES, Outcome::Loss, Outcome::Win)
    }

    /// The outcome for the player to move, with the depths that have been computed.
    pub fn value(&self, position: &Position) -> Result<Option<Value>, TableError> {
        let Some(outcome) = self.outcome(position)? else { return Ok(None) };
        let mut value = Value::from(outcome);
        if outcome == Outcome::Draw {
            return Ok(Some(value));
        }
        if position.ending().is_some() {
            (value.plies_to_shot, value.plies_to_end) = (Some(Plies(0)), Some(Plies(0)));
        } else if let Some(table) = self.table(position, Content::PliesToShot)? {
            let (key, block, bit) = self.address(position);
            let depth = |depths: &DepthBlock| depths.get(bit, outcome);
            value.plies_to_shot =
                Some(self.depths.read(key, || table.depth_block(block), depth)?);
        }
        Ok(Some(value))
    }

    fn answers_for(&self, position: &Position) -> bool {
        let (ours, theirs) = (self.rules(), position.rules());
        ours.board() == theirs.board() && ours.options() == theirs.options()
    }

    /// The table of the position's own stage.
    pub(crate) fn table(
        &self,
        position: &Position,
        content: Content,
    ) -> Result<Option<&Table>, TableError> {
        if !self.answers_for(position) {
            return Ok(None);
        }
        self.shelf.table(content.of(Stage::of(position)))
    }

    /// The position's block as a key for the cache and by its number, and its bit in the block.
    #[inline]
    fn address(&self, position: &Position) -> (u64, usize, usize) {
        let (stage, turn) = (Stage::of(position), position.turn());
        let bit = stage.layer(self.rules()).bit(position.cows(turn), position.cows(!turn));
        let block = bit / BLOCK_BITS as u64;
        let table = u32::from_le_bytes([stage.mover_hand, stage.opponent_hand, stage.cows, 0]);
        (u64::from(table) << 32 | block, block as usize, bit as usize % BLOCK_BITS)
    }

    /// The outcome as its stage's own table holds it, without any search.
    #[inline]
    pub(crate) fn stored_outcome(
        &self,
        position: &Position,
    ) -> Result<Option<Outcome>, TableError> {
        let Some(table) = self.table(position, Content::Outcomes)? else { return Ok(None) };
        let (key, block, bit) = self.address(position);
        self.outcomes
            .read(key, || table.outcome_block(block), |outcomes| outcomes.get(bit))
            .map(Some)
    }

    /// Alpha-beta search of up to `plies` placements, down to a stage that is stored. An outcome
    /// outside the window is only a bound.
    fn search(
        &self,
        position: &Position,
        plies: u8,
        floor: Outcome,
        ceiling: Outcome,
    ) -> Result<Option<Outcome>, TableError> {
        if let Some(ending) = position.ending() {
            return Ok(Some(ending.outcome()));
        }
        if let Some(outcome) = self.stored_outcome(position)? {
            return Ok(Some(outcome));
        }
        if !self.has_table_within(Stage::of(position), plies)? {
            return Ok(None);
        }
        // Shots first: they most often end the search.
        let mut choices = position.plies();
        choices.sort_by_key(|ply| ply.shot.is_none());
        let (mut best, mut complete) = (Outcome::Loss, true);
        for ply in choices {
            match self.search(&position.after(ply), plies - 1, !ceiling, !floor.max(best))? {
                Some(reply) if !reply >= ceiling => return Ok(Some(!reply)),
                Some(reply) => best = best.max(!reply),
                None => complete = false,
            }
        }
        Ok(complete.then_some(best))
    }

    /// Whether up to `plies` placements can lead from `stage` to one that is stored.
    fn has_table_within(&self, stage: Stage, plies: u8) -> Result<bool, TableError> {
        if plies == 0 || stage.mover_hand == 0 {
            return Ok(false);
        }
        for next in [false, true].map(|shoots| stage.after_placement(shoots)) {
            if self.shelf.table(Content::Outcomes.of(next))?.is_some()
                || self.has_table_within(next, plies - 1)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl std::fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tablebase").field("folder", self.folder()).finish_non_exhaustive()
    }
}
