//! Permuting the variables within one vector.

use super::Route;
use super::constants::{SWAPS, byte_shuffle};
use super::simd::Simd;

/// Puts a vector's variables in order, as [`Route::ordering`] says.
pub(super) struct LowOrder<S: Simd, const ORDERING: usize> {
    simd: S,
    /// The bits that move up, and how far.
    swaps: [(S::Vector, S::Vector); 3],
    shuffle: S::Shuffle,
}

impl<S: Simd, const ORDERING: usize> LowOrder<S, ORDERING> {
    const SWAPS: usize = ORDERING.saturating_sub(1);

    #[inline(always)]
    pub fn new(simd: S, route: &Route) -> Self {
        let mut swaps = [(simd.splat(0), simd.splat(0)); 3];
        for (swap, pair) in swaps[..Self::SWAPS].iter_mut().zip(route.swaps) {
            let (mask, distance) = SWAPS[usize::from(pair % 32)];
            *swap = (simd.splat(mask), simd.splat(distance));
        }
        LowOrder { simd, swaps, shuffle: byte_shuffle(simd, route.bytes) }
    }

    #[inline(always)]
    pub fn apply(&self, mut vector: S::Vector) -> S::Vector {
        let simd = self.simd;
        for &(mask, bits) in &self.swaps[..Self::SWAPS] {
            let differing = simd.and(simd.xor(simd.shift_down(vector, bits), vector), mask);
            vector = simd.xor(simd.xor(vector, differing), simd.shift_up(differing, bits));
        }
        if ORDERING == 0 { vector } else { simd.shuffle_bytes(vector, self.shuffle) }
    }
}
