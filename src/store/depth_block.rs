//! A block of depths, and its compression.

use super::{BLOCK_BITS, BLOCK_WORDS, zstd_frame};
use crate::game::{Outcome, Plies};

/// Depths of the positions that are not the usual win in 1 or loss in 2.
#[derive(Clone)]
pub(crate) struct DepthBlock {
    /// The positions that have a code.
    listed: Box<[u64]>,
    /// How many of them come before each word.
    ranks: Box<[u32]>,
    /// Their codes, in order.
    codes: Vec<u16>,
}

const ESCAPE: u8 = u8::MAX;

impl DepthBlock {
    pub fn new(listed: Box<[u64]>, codes: Vec<u16>) -> DepthBlock {
        let ranks = listed
            .iter()
            .scan(0, |seen, word| Some(std::mem::replace(seen, *seen + word.count_ones())));
        DepthBlock { ranks: ranks.collect(), listed, codes }
    }

    /// Wins are mostly odd and losses even. Their codes coincide, which saves a bit on each.
    pub fn code(outcome: Outcome, depth: Plies) -> u16 {
        depth.0 + u16::from(outcome == Outcome::Win)
    }

    /// Whether a block spells out this depth.
    pub fn lists(outcome: Outcome, depth: Plies) -> bool {
        DepthBlock::code(outcome, depth) != 2
    }

    pub fn get(&self, bit: usize, outcome: Outcome) -> Plies {
        let (word, mask) = (self.listed[bit / 64], 1 << (bit % 64));
        let before = self.ranks[bit / 64];
        let code = if word & mask == 0 {
            2
        } else {
            self.codes[(before + (word & (mask - 1)).count_ones()) as usize]
        };
        Plies(code.saturating_sub(u16::from(outcome == Outcome::Win)))
    }

    pub fn hash(&self) -> u128 {
        let mut hash = xxhash_rust::xxh3::Xxh3::new();
        hash.update(bytemuck::cast_slice(&self.listed));
        hash.update(bytemuck::cast_slice(&self.codes));
        hash.digest128()
    }

    #[cfg(feature = "solve")]
    pub fn encode(&self) -> super::Encoded {
        let mut short: Vec<u8> =
            self.codes.iter().map(|&code| code.min(ESCAPE.into()) as u8).collect();
        if short.contains(&ESCAPE) {
            let long = self.codes.iter().filter(|&&code| code >= ESCAPE.into());
            short.extend(long.flat_map(|code| code.to_le_bytes()));
        }
        let mut bytes = Vec::new();
        zstd_frame::compress(bytemuck::cast_slice(&self.listed), 1, &mut bytes);
        zstd_frame::compress(&short, 1, &mut bytes);
        super::Encoded { bytes, hash: self.hash() }
    }

    pub fn decode(bytes: &[u8]) -> Option<DepthBlock> {
        let mut listed: Box<[u64]> = vec![0; BLOCK_WORDS].into();
        let (length, rest) = zstd_frame::decompress(bytes, bytemuck::cast_slice_mut(&mut listed))?;
        let count = listed.iter().map(|word| word.count_ones() as usize).sum();
        let mut raw = vec![0; 3 * count];
        let (raw_length, _) = zstd_frame::decompress(rest, &mut raw)?;
        let (short, long) = raw[..raw_length].split_at_checked(count)?;
        let mut long = long.as_chunks().0.iter().copied().map(u16::from_le_bytes);
        let codes =
            short.iter().map(|&code| if code == ESCAPE { long.next() } else { Some(code.into()) });
        (length == BLOCK_BITS / 8).then_some(DepthBlock::new(listed, codes.collect::<Option<_>>()?))
    }
}
