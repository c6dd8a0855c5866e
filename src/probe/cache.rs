//! A bounded cache of decoded blocks, shared between threads.

use std::sync::{Mutex, PoisonError};

/// The blocks in one set. With fewer, blocks evict each other even in a nearly empty cache, and a
/// miss costs as much as hundreds of hits.
const WAYS: usize = 8;

/// The blocks that share a hash. A new one starts at the front, and a hit moves one a place forward.
struct Set<B> {
    keys: [u64; WAYS],
    blocks: [Option<B>; WAYS],
}

pub(super) struct BlockCache<B> {
    sets: Box<[Mutex<Set<B>>]>,
}

impl<B> BlockCache<B> {
    /// A cache for about `blocks` blocks, and for one full set at least.
    pub fn new(blocks: usize) -> BlockCache<B> {
        let empty = |_| Mutex::new(Set { keys: [0; WAYS], blocks: [const { None }; WAYS] });
        BlockCache { sets: (0..(blocks / WAYS).max(1)).map(empty).collect() }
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
        let Set { keys, blocks } = &mut *set.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(way) = keys.iter().position(|&held| held == key)
            && let Some(block) = &blocks[way]
        {
            let value = read(block);
            keys.swap(way, way.saturating_sub(1));
            blocks.swap(way, way.saturating_sub(1));
            return Ok(value);
        }
        let block = load()?;
        keys.rotate_right(1);
        blocks.rotate_right(1);
        keys[0] = key;
        Ok(read(blocks[0].insert(block)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cache_that_is_an_eighth_full_loads_each_block_once() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20 {
            let keys: Vec<u64> = (0..500).map(|_| rng.u64(..)).chain([0]).collect();
            let cache = BlockCache::new(4096);
            let mut loads = 0;
            for key in keys.repeat(3) {
                let load = || {
                    loads += 1;
                    Ok::<u64, ()>(key)
                };
                assert_eq!(cache.read(key, load, |&block| block), Ok(key));
            }
            assert_eq!(loads, keys.len());
        }
    }
}
