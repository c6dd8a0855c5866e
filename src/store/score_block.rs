//! A block of outcomes with their `plies_to_end`, and its compression.

use super::{BLOCK_BITS, Score, zstd_frame};
use crate::game::{Outcome, Plies};
use crate::index::Layer;

/// A [`Score`] for each position. It is wide only if some score needs that.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum ScoreBlock {
    Narrow(Vec<u8>),
    Wide(Vec<u16>),
}

impl ScoreBlock {
    /// A short block is padded with draws.
    #[cfg(feature = "solve")]
    pub fn new<S: Score>(scores: &[S]) -> ScoreBlock {
        fn padded<S: Score, T: Score>(scores: &[S]) -> Vec<T> {
            let mut block = vec![T::DRAW; BLOCK_BITS];
            resize(scores, &mut block);
            block
        }
        let fits_a_byte = |score: &S| score.value().1 <= Some(u8::LONGEST);
        if S::CELL == u8::CELL || scores.iter().all(fits_a_byte) {
            ScoreBlock::Narrow(padded(scores))
        } else {
            ScoreBlock::Wide(padded(scores))
        }
    }

    /// Fills `scores`, whose type must have room for them, from the start of the block.
    #[cfg(feature = "solve")]
    pub fn copy_to<S: Score>(&self, scores: &mut [S]) {
        match self {
            ScoreBlock::Narrow(ours) => resize(ours, scores),
            ScoreBlock::Wide(ours) => resize(ours, scores),
        }
    }

    pub fn get(&self, bit: usize) -> (Outcome, Option<Plies>) {
        match self {
            ScoreBlock::Narrow(scores) => scores[bit].value(),
            ScoreBlock::Wide(scores) => scores[bit].value(),
        }
    }

    fn bytes(&self) -> &[u8] {
        match self {
            ScoreBlock::Narrow(scores) => scores,
            ScoreBlock::Wide(scores) => bytemuck::cast_slice(scores),
        }
    }

    pub fn hash(&self) -> u128 {
        xxhash_rust::xxh3::xxh3_128(self.bytes())
    }

    #[cfg(feature = "solve")]
    pub fn encode(&self, _layer: &Layer) -> super::Encoded {
        let mut bytes = Vec::new();
        zstd_frame::compress(self.bytes(), &mut bytes);
        super::Encoded { bytes, hash: self.hash() }
    }

    pub fn decode(bytes: &[u8], _layer: &Layer) -> Option<ScoreBlock> {
        let mut raw = vec![0; BLOCK_BITS];
        zstd_frame::decompress(bytes, &mut raw)?;
        Some(ScoreBlock::Narrow(raw))
    }
}

/// Copies as many scores as both slices have.
#[cfg(feature = "solve")]
fn resize<S: Score, T: Score>(from: &[S], to: &mut [T]) {
    let length = from.len().min(to.len());
    if S::CELL == T::CELL {
        to[..length].copy_from_slice(bytemuck::cast_slice(&from[..length]));
    } else {
        to.iter_mut().zip(from).for_each(|(to, from)| *to = from.resized());
    }
}
