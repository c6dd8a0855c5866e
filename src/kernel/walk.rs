//! The order in which a link's last pass visits its vectors, and the mask of each.

use super::constants::LITERALS;
use super::simd::Simd;
use super::truth::next_within;
use super::{Mills, Route};

/// What changes from one turn of the loop to the next, as bits to flip in two offsets.
#[derive(Clone, Copy, Default)]
pub(super) struct Flip {
    pub target: u32,
    pub mask: u32,
}

/// Offsets in bytes. Each turn of the loop writes two vectors, a *step* apart.
///
/// The source is read in order. Counting up flips an index's bits as far as its lowest set one, so
/// the offset in the target follows from one [`Flip`] for each count of trailing zeros.
#[derive(Default)]
pub(super) struct Walk {
    /// The bits that count through the source, from `first_read`.
    pub free: usize,
    pub first_read: usize,
    pub first_write: usize,
    /// Every bit that an offset in the target can have.
    pub written: usize,
    pub mask_step: usize,
    pub flips: [Flip; 32],
}

impl Walk {
    /// Plans every vector of a link without mills, whose longer row has `row_bytes`.
    #[inline(always)]
    pub fn plan<S: Simd>(&mut self, route: &Route, row_bytes: usize) {
        self.free =
            (row_bytes - size_of::<S::Vector>()) & !(route.skipped.bytes() | route.pairing.bytes());
        self.first_read = 0;
        self.first_write = offset::<S>(route.target_pivot) & colour_bits(route);
        let mut flipped = 0;
        let destinations = &route.destinations[..self.free.count_ones() as usize];
        for (flip, destination) in self.flips.iter_mut().zip(destinations) {
            flipped |= destination.bytes();
            flip.target = flipped as u32;
        }
        self.written = self.first_write | route.write_step.bytes() | flipped;
    }

    /// The same for a link with mills. It fills the start of `masks` with the colourings that put
    /// the pivot in one: a vector for each choice of the high variables that matter.
    #[inline(always)]
    pub fn plan_with_mills<S: Simd>(
        &mut self,
        simd: S,
        route: &Route,
        mills: &[[u8; 2]],
        row_bytes: usize,
        wanted: Mills,
        masks: &mut [S::Vector],
    ) {
        let size = size_of::<S::Vector>();
        let write_step = route.write_step.bytes();
        let colour = colour_bits(route);

        // A mill needs both its cows. So where every mill has some cow, and only closed mills are
        // wanted, the vectors in which that cow has the other colour can be left out.
        let mut in_any = 0;
        let mut in_all = if wanted == Mills::Inside { !write_step } else { 0 };
        for &[a, b] in mills {
            in_any |= offset::<S>(a) | offset::<S>(b);
            in_all &= offset::<S>(a) | offset::<S>(b);
        }
        let fixed = in_all | offset::<S>(route.target_pivot);
        let milled = in_any & !fixed;
        let mask_at = |target: usize| size as u32 * simd.extract(target as u32, milled as u32);

        let all = (row_bytes - size) & !(route.skipped.bytes() | route.pairing.bytes());
        let mut rest = all;
        let mut flipped = 0;
        let mut count = 0;
        self.free = 0;
        for destination in &route.destinations[..all.count_ones() as usize] {
            let place = rest & rest.wrapping_neg();
            rest ^= place;
            let is_free = destination.bytes() & fixed == 0;
            self.free |= if is_free { place } else { 0 };
            flipped |= destination.bytes() & !fixed;
            self.flips[count % 32] = Flip { target: flipped as u32, mask: mask_at(flipped) };
            count += usize::from(is_free);
        }
        self.first_read = (all ^ self.free) & colour;
        self.first_write = fixed & colour;
        self.written = self.first_write | write_step | flipped;
        self.mask_step = mask_at(write_step) as usize;

        let masks = &mut masks[..1 << milled.count_ones()];
        let pivot = literal::<S>(route, route.target_pivot);
        for (number, &[a, b]) in mills.iter().enumerate() {
            let high = (offset::<S>(a) | offset::<S>(b)) & milled;
            let within = simd.and(simd.and(literal::<S>(route, a), literal::<S>(route, b)), pivot);
            let mut choice = 0;
            for mask in masks.iter_mut() {
                let before = if number == 0 { simd.splat(0) } else { *mask };
                *mask =
                    if (choice ^ colour) & high == 0 { simd.or(before, within) } else { before };
                choice = next_within(choice, milled);
            }
        }
    }
}

/// The distance in bytes between two vectors that differ in `variable`, or 0 if that is low.
#[inline(always)]
pub(super) fn offset<S: Simd>(variable: u8) -> usize {
    (1_usize.wrapping_shl(variable.into()) >> 3) & !(size_of::<S::Vector>() - 1)
}

/// All ones if the route's colour is 1.
#[inline(always)]
pub(super) fn colour_bits(route: &Route) -> usize {
    usize::from(route.colour).wrapping_neg()
}

/// The colourings of a vector in which a low `variable` has the route's colour. All, for a high one.
#[inline(always)]
pub(super) fn literal<S: Simd>(route: &Route, variable: u8) -> S::Vector {
    let is_low = usize::from(variable) < S::VARIABLES;
    let variable = if is_low { variable.into() } else { LITERALS.len() - 1 };
    LITERALS[variable][usize::from(route.colour & 1)].load::<S>()
}
