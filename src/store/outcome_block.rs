//! A block of outcomes, and its compression.

use super::{BLOCK_WORDS, zstd_frame};
use crate::game::Outcome;

/// The won plane's words, then the lost plane's.
#[derive(Clone)]
pub(crate) struct OutcomeBlock(Box<[u64]>);

impl OutcomeBlock {
    /// A block of draws.
    pub fn new() -> OutcomeBlock {
        OutcomeBlock(vec![0; 2 * BLOCK_WORDS].into())
    }

    pub fn planes(&self) -> (&[u64], &[u64]) {
        self.0.split_at(BLOCK_WORDS)
    }

    pub fn planes_mut(&mut self) -> (&mut [u64], &mut [u64]) {
        self.0.split_at_mut(BLOCK_WORDS)
    }

    #[inline]
    pub fn get(&self, bit: usize) -> Outcome {
        let is_set = |plane: &[u64]| plane[bit / 64] >> (bit % 64) & 1 == 1;
        let (won, lost) = self.planes();
        [Outcome::Loss, Outcome::Draw, Outcome::Win]
            [1 + usize::from(is_set(won)) - usize::from(is_set(lost))]
    }

    pub fn hash(&self) -> u128 {
        xxhash_rust::xxh3::xxh3_128(bytemuck::cast_slice(&self.0))
    }

    #[cfg(feature = "solve")]
    pub fn encode(&self) -> super::Encoded {
        let mut bytes = Vec::new();
        zstd_frame::compress(bytemuck::cast_slice(&self.0), 1, &mut bytes);
        super::Encoded { bytes, hash: self.hash() }
    }

    pub fn decode(bytes: &[u8]) -> Option<OutcomeBlock> {
        let mut block = OutcomeBlock::new();
        let (length, _) = zstd_frame::decompress(bytes, bytemuck::cast_slice_mut(&mut block.0))?;
        (length == 16 * BLOCK_WORDS).then_some(block)
    }
}
