//! A bounded cache of decoded blocks, shared between threads.

use std::sync::{Mutex, PoisonError};

const WAYS: usize = 4;

/// The blocks that share a hash, most recently used first.
type Set<B> = [Option<(u64, B)>; WAYS];

pub(super) struct BlockCache<B> {
    sets: Box<[Mutex<Set<B>>]>,
}

impl<B> BlockCache<B> {
    /// Room for `blocks` blocks, but a few at least.
    pub fn new(blocks: usize) -> BlockCache<B> {
        BlockCache {
            sets: (0..(blocks / WAYS).max(1)).map(|_| Mutex::new([const { None }; WAYS])).collect(),
        }
    }

    /// Reads the block with this key, loading it first if it is not here.
    #[inline]
    pub fn read<T, E>(
        &self,
        key: u64,
        load: impl FnOnce() -> Result<B, E>,
        read: impl FnOnce(&B) -> T,
    ) -> Result<T, E> {
        let hash = key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        let set = &self.sets[((hash * self.sets.len() as u64) >> 32) as usize];
        let mut set = set.lock().unwrap_or_else(PoisonError::into_inner);
        let found = set.iter().position(|way| matches!(way, Some((held, _)) if *held == key));
        let way = found.unwrap_or(WAYS - 1);
        let block = match set[way].take().filter(|_| found.is_some()) {
            Some((_, block)) => block,
            None => load()?,
        };
        set[..=way].rotate_right(1);
        Ok(read(&set[0].insert((key, block)).1))
    }
}
