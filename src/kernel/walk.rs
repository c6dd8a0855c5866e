//! The order in which a link's last pass visits its vectors, and the mask of each.

use super::constants::LITERALS;
use super::simd::{Simd, stride};
use super::truth::next_within;
use super::{Link, Mills, Route};
use crate::index::members;

/// What changes from one turn of the loop to the next, as bits to flip in two offsets.
#[derive(Clone, Copy, Default)]
pub(super) struct Flip {
    pub target: usize,
    pub mask: usize,
}

/// Offsets in bytes. Each turn of the loop writes two vectors, a *step* apart.
///
/// The source is read in order. Counting up flips an index's bits as far as its lowest set one, so
/// the offset in the target follows from one [`Flip`] for each count of trailing zeros.
pub(super) struct Walk {
    /// The bits that count through the source, from `first_read`.
    pub free: usize,
    pub first_read: usize,
    pub read_step: usize,
    /// The distance between two vectors that merge into one.
    pub merge_step: usize,
    pub first_write: usize,
    pub write_step: usize,
    /// Every bit that an offset in the target can have.
    pub written: usize,
    /// The bits of an offset in the target that the mills depend on. They number the masks.
    milled: usize,
    pub mask_step: usize,
}

impl Walk {
    /// The longer of the link's two rows has `length` vectors.
    #[inline(always)]
    pub fn new<S: Simd, const HAS_MILLS: bool>(
        simd: S,
        link: &Link,
        length: usize,
        wanted: Mills,
        flips: &mut [Flip; 32],
    ) -> Walk {
        let route = &link.route;
        let size = size_of::<S::Vector>();
        let offset = |variable: u8| size * stride::<S>(variable);
        let destination = |place: usize| size << route.destinations[place.min(21)];
        let colour = usize::from(route.colour).wrapping_neg();

        let places = (length - 1) & !stride::<S>(route.pivot.after_trades);
        let pairing = places & 1 << route.pairing;
        let write_step = if pairing == 0 { 0 } else { destination(route.pairing.into()) };

        // A mill needs both its cows. So where every mill has some cow, and only closed mills are
        // wanted, the vectors in which that cow has the other colour can be left out.
        let (mut in_any, mut in_all) = (0, 0);
        if HAS_MILLS {
            in_all = if wanted == Mills::Inside { !write_step } else { 0 };
            for &[a, b] in link.mills() {
                in_any |= offset(a) | offset(b);
                in_all &= offset(a) | offset(b);
            }
        }
        let fixed = in_all | offset(route.pivot.in_target);
        let milled = in_any & !fixed;
        let mask_at = |target: usize| size * simd.extract(target as u32, milled as u32) as usize;

        let (mut free, mut flipped, mut count) = (0, 0, 0);
        for place in members((places ^ pairing) as u64) {
            let target = destination(place);
            if !HAS_MILLS || target & fixed == 0 {
                free |= size << place;
                flipped |= target;
                let mask = if HAS_MILLS { mask_at(flipped) } else { 0 };
                flips[count % 32] = Flip { target: flipped, mask };
                count += 1;
            }
        }

        let first_write = fixed & colour;
        // Where the pivot is 1 the source is never used, and may not exist: read the other half.
        let unread =
            if route.reading == Route::EXCHANGE { offset(route.pivot.in_source) } else { 0 };
        let is_merged = route.reading == Route::MERGE;
        Walk {
            free,
            first_read: ((size * (places ^ pairing)) ^ free) & colour,
            read_step: (size * pairing) & !unread,
            merge_step: if is_merged { offset(route.pivot.after_trades) } else { 0 },
            first_write,
            write_step,
            written: first_write | write_step | flipped,
            milled,
            mask_step: if HAS_MILLS { mask_at(write_step) } else { 0 },
        }
    }

    /// Every bit that an offset in the source can have.
    #[inline(always)]
    pub fn read(&self) -> usize {
        self.free | self.first_read | self.read_step | self.merge_step
    }

    /// Fills the start of `masks` with the colourings that put the link's pivot in a mill: one
    /// vector for each choice of the high variables that matter.
    #[inline(always)]
    pub fn fill_masks<S: Simd>(&self, simd: S, link: &Link, masks: &mut [S::Vector]) {
        let colour = usize::from(link.route.colour).wrapping_neg();
        let pivot = literal::<S>(link, link.route.pivot.in_target);
        let masks = &mut masks[..1 << self.milled.count_ones()];
        let mut choice = 0;
        for mask in masks {
            let others = (self.first_write | choice) ^ colour;
            *mask = simd.splat(0);
            for &[a, b] in link.mills() {
                let high = size_of::<S::Vector>() * (stride::<S>(a) | stride::<S>(b));
                let within =
                    simd.and(simd.and(literal::<S>(link, a), literal::<S>(link, b)), pivot);
                let has_high = simd.splat(u64::from(others & high == 0).wrapping_neg());
                *mask = simd.or(*mask, simd.and(within, has_high));
            }
            choice = next_within(choice, self.milled);
        }
    }
}

/// The colourings of a vector in which a low `variable` has the link's colour. All, for a high one.
#[inline(always)]
pub(super) fn literal<S: Simd>(link: &Link, variable: u8) -> S::Vector {
    let is_low = usize::from(variable) < S::VARIABLES;
    let variable = if is_low { variable.into() } else { LITERALS.len() - 1 };
    LITERALS[variable][usize::from(link.route.colour & 1)].load::<S>()
}
