//! A uniform sample: count the matches, draw their ranks, and read only the blocks that hold those.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{Search, Visitor};
use crate::store::TableError;

impl Search {
    /// Lists `size` of the matches, or all if they are fewer. Every such set is equally likely.
    pub fn sample(&self, size: u64, seed: u64, visit: impl Visitor) -> Result<(), TableError> {
        let candidates = self.candidates();
        let counts = self.counts(&candidates)?;
        let drawn = draw(size, counts.iter().sum(), &mut Rng::with_seed(seed));

        let mut chosen = Vec::new();
        let mut first_ranks = Vec::new();
        let mut first = 0;
        for (candidate, count) in candidates.into_iter().zip(counts) {
            if drawn.range(first..first + count).next().is_some() {
                chosen.push(candidate);
                first_ranks.push(first);
            }
            first += count;
        }
        let mut rest = drawn.into_iter().peekable();
        let is_drawn =
            |candidate: usize, rank| rest.next_if_eq(&(first_ranks[candidate] + rank)).is_some();
        self.list_some(&chosen, is_drawn, visit)
    }
}

/// Floyd's algorithm: distinct numbers below `total`, with one random number for each.
fn draw(size: u64, total: u64, rng: &mut Rng) -> BTreeSet<u64> {
    let mut drawn = BTreeSet::new();
    for top in total.saturating_sub(size)..total {
        if !drawn.insert(rng.u64(..=top)) {
            drawn.insert(top);
        }
    }
    drawn
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn every_set_is_drawn_equally_often() {
        let mut times = BTreeMap::new();
        for seed in 0..20_000 {
            *times.entry(draw(3, 6, &mut Rng::with_seed(seed))).or_insert(0) += 1;
        }
        // Each of the 20 sets is expected 1,000 times, with a standard deviation of 31.
        assert_eq!(times.len(), 20);
        assert!(times.values().all(|times| (870..1130).contains(times)), "{times:?}");
    }
}
