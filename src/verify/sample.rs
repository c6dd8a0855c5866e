//! Choosing the positions to check.

use std::ops::Range;

use super::numbering::Numbering;
use crate::game::Rules;
use crate::index::Stage;

/// Positions are sampled in runs of neighbours, whose successors lie in the same few blocks, so a
/// run decodes each of those blocks only once.
const LONGEST_RUN: u64 = 2048;
/// The fewest runs in a table, so that even a small sample looks at a few parts of it.
const FEWEST_RUNS: u64 = 4;

/// How many positions to check.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Coverage {
    Full,
    Sample {
        /// The positions to check, in all tables together.
        positions: u64,
        /// The fewest positions to check in each placing ply.
        each_ply: u64,
        seed: u64,
    },
}

/// The positions to check in one table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    pub stage: Stage,
    pub positions: u64,
    /// The number of positions that the table holds.
    pub out_of: u64,
    seed: u64,
}

impl Coverage {
    /// A share for each of `stages`. A mistake tends to spoil one table, whatever its size, so
    /// the shares are equal.
    pub fn shares(self, rules: &Rules, stages: &[Stage]) -> Vec<Share> {
        let (positions, each_ply, seed) = match self {
            Coverage::Full => (u64::MAX, 0, 0),
            Coverage::Sample { positions, each_ply, seed } => (positions, each_ply, seed),
        };
        let mut seeds = fastrand::Rng::with_seed(seed);
        let least = |&stage| {
            let out_of = Numbering::new(rules, stage).positions();
            Share { stage, positions: out_of.min(1), out_of, seed: seeds.u64(..) }
        };
        let mut shares: Vec<Share> = stages.iter().map(least).collect();
        spread(positions, &mut shares);
        let plies = shares.chunk_by_mut(|a, b| a.stage.hands() == b.stage.hands());
        plies.filter(|ply| !ply[0].stage.is_moving()).for_each(|ply| spread(each_ply, ply));
        shares
    }
}

/// Raises `shares` to equal parts of `positions`. What a small table cannot take goes to the rest.
fn spread(mut positions: u64, shares: &mut [Share]) {
    let mut by_size: Vec<&mut Share> = shares.iter_mut().collect();
    by_size.sort_by_key(|share| share.out_of);
    for (left, share) in (1..=by_size.len() as u64).rev().zip(by_size) {
        let part = positions.div_ceil(left).min(share.out_of);
        share.positions = share.positions.max(part);
        positions -= part;
    }
}

impl Share {
    pub(super) fn runs(&self) -> u64 {
        self.positions.div_ceil(LONGEST_RUN).max(FEWEST_RUNS).min(self.positions)
    }

    /// The numbers of one run's positions. The positions left out are split into equal gaps, and
    /// each run starts at random within a gap of its own: so runs rise, and never overlap.
    pub(super) fn run(&self, run: u64) -> Range<u64> {
        let part = |whole: u64, parts: u64| {
            (u128::from(whole) * u128::from(parts) / u128::from(self.runs())) as u64
        };
        let left_out = self.out_of - self.positions;
        let gap = part(left_out, run)..=part(left_out, run + 1);
        let skipped = fastrand::Rng::with_seed(self.seed.wrapping_add(run)).u64(gap);
        skipped + part(self.positions, run)..skipped + part(self.positions, run + 1)
    }
}
