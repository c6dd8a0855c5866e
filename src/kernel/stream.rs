//! A link's last pass, and the solver's inner loop: order the low variables, mask, and accumulate.

use super::link::MOST_MILLS;
use super::lookahead::Lookahead;
use super::simd::Simd;
use super::trade::{Exchange, byte_shuffle};
use super::truth::{self, LITERALS, next_within, stride};
use super::{Link, Mills};
use crate::index::Cell;

pub(super) struct Stream<'a, S: Simd> {
    pub simd: S,
    pub link: &'a Link,
    pub source: &'a [S::Vector],
    pub lookahead: Lookahead,
    pub mills: Mills,
    pub counting: &'a [S::Vector],
}

impl<S: Simd> Stream<'_, S> {
    /// Picks the loop that is compiled for the cell, and the link's numbers of swaps and mills.
    #[inline(always)]
    pub fn run(self, cell: Cell, once: &mut [S::Vector], twice: Option<&mut [S::Vector]>) {
        // The bits within a wider cell stay in place, so it never needs a swap.
        match (cell, self.link.swap_count) {
            (Cell::Bit, 0) => self.with_mills::<1, 0>(once, twice),
            (Cell::Bit, 1) => self.with_mills::<1, 1>(once, twice),
            (Cell::Bit, 2) => self.with_mills::<1, 2>(once, twice),
            (Cell::Bit, _) => self.with_mills::<1, 3>(once, twice),
            (Cell::Byte, _) => self.with_mills::<8, 0>(once, None),
            (Cell::Short, _) => self.with_mills::<16, 0>(once, None),
        }
    }

    #[inline(always)]
    fn with_mills<const CELL_BITS: u8, const SWAPS: usize>(
        self,
        once: &mut [S::Vector],
        twice: Option<&mut [S::Vector]>,
    ) {
        match self.link.mill_count {
            0 => self.accumulate::<CELL_BITS, SWAPS, 0>(once, twice),
            1 => self.accumulate::<CELL_BITS, SWAPS, 1>(once, twice),
            2 => self.accumulate::<CELL_BITS, SWAPS, 2>(once, twice),
            _ => self.accumulate::<CELL_BITS, SWAPS, MOST_MILLS>(once, twice),
        }
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn accumulate<const CELL_BITS: u8, const SWAPS: usize, const MILLS: usize>(
        mut self,
        once: &mut [S::Vector],
        twice: Option<&mut [S::Vector]>,
    ) {
        let Stream { simd, link, source, counting, .. } = self;
        let order = LowOrder::<S, SWAPS>::new(simd, link);
        let mask = Mask::<S, MILLS>::new(simd, link, self.mills);

        // Vectors are read in order, two at a time. Counting up flips the index's bits as far as
        // its lowest set one, and so flips their destinations.
        let free = (source.len().max(once.len()) - 1) & !stride::<S>(link.pivot.after_trade);
        let destinations = &link.destinations[..free.count_ones() as usize];
        let (pairing, write_step) =
            (free & 1 << link.pairing, destinations.first().map_or(0, |place| 1 << place));
        // Where the pivot is 1 the source is never used, and may not exist: read the other half.
        let read_step = if link.late_rising.is_some() {
            pairing & !stride::<S>(link.pivot.in_source)
        } else {
            pairing
        };
        let exchange = Exchange::new(simd, link.late_rising.unwrap_or(0).into());
        assert!((free ^ pairing | read_step) < source.len());
        let (mut flips, mut flipped) = ([0_u32; 32], 0);
        for (flip, place) in flips.iter_mut().zip(destinations.iter().skip(1)) {
            flipped |= 1 << place;
            *flip = flipped;
        }
        let (mut from, mut to) =
            (0, if link.colour { stride::<S>(link.pivot.in_target) } else { 0 });
        assert!((to | write_step | flipped as usize) < once.len() && counting.len() == once.len());
        assert!(twice.as_ref().is_none_or(|twice| twice.len() == once.len()));
        let (source, counting) = (source.as_ptr(), counting.as_ptr());
        let (once, twice) = (once.as_mut_ptr(), twice.map(<[_]>::as_mut_ptr));

        let mut count = 0_u32;
        loop {
            self.lookahead.step();
            let (from_next, to_next) = (from | read_step, to | write_step);
            // SAFETY: no index has a bit outside those that are asserted to be in bounds.
            unsafe {
                let mut pair = [*source.add(from), *source.add(from_next)];
                if link.late_rising.is_some() {
                    pair = exchange.apply(pair[0], pair[1]);
                }
                let first = simd.and(order.apply(pair[0]), mask.at(to, *counting.add(to)));
                let second =
                    simd.and(order.apply(pair[1]), mask.at(to_next, *counting.add(to_next)));
                // Both are read before either is written: with one vector to do, they are the same.
                for (to, before, reached) in
                    [(to, *once.add(to), first), (to_next, *once.add(to_next), second)]
                {
                    *once.add(to) = match CELL_BITS {
                        1 => simd.or(before, reached),
                        8 => simd.max_bytes(before, reached),
                        _ => simd.max_shorts(before, reached),
                    };
                    if let Some(twice) = twice {
                        *twice.add(to) = simd.or(*twice.add(to), simd.and(before, reached));
                    }
                }
            }
            from = next_within(from, free ^ pairing);
            if from == 0 {
                return;
            }
            count += 1;
            to ^= flips[count.trailing_zeros() as usize % 32] as usize;
        }
    }
}

/// Puts a vector's variables in order.
struct LowOrder<S: Simd, const SWAPS: usize> {
    simd: S,
    /// The bits that move up, and how far.
    swaps: [(S::Vector, S::Vector); SWAPS],
    shuffle: S::Shuffle,
}

impl<S: Simd, const SWAPS: usize> LowOrder<S, SWAPS> {
    #[inline(always)]
    fn new(simd: S, link: &Link) -> Self {
        let mut swaps = [(simd.splat(0), simd.splat(0)); SWAPS];
        for (swap, pair) in swaps.iter_mut().zip(link.swaps) {
            let (mask, distance) = truth::SWAPS[usize::from(pair % 32)];
            *swap = (simd.splat(mask), simd.splat(distance));
        }
        LowOrder { simd, swaps, shuffle: byte_shuffle(simd, &link.bytes) }
    }

    #[inline(always)]
    fn apply(&self, mut vector: S::Vector) -> S::Vector {
        let simd = self.simd;
        for (mask, bits) in self.swaps {
            let differing = simd.and(simd.xor(simd.shift_down(vector, bits), vector), mask);
            vector = simd.xor(simd.xor(vector, differing), simd.shift_up(differing, bits));
        }
        simd.shuffle_bytes(vector, self.shuffle)
    }
}

/// The colourings that a link writes.
struct Mask<S: Simd, const MILLS: usize> {
    simd: S,
    /// What is written where the pivot is in no mill.
    otherwise: S::Vector,
    /// A mill is an AND of literals: some bits of the vector's index, and a mask within it.
    mills: [(usize, [S::Vector; 2]); MILLS],
    /// Turns an index's bits to 0 where the cow has the pivot's colour.
    colour: usize,
}

impl<S: Simd, const MILLS: usize> Mask<S, MILLS> {
    #[inline(always)]
    fn new(simd: S, link: &Link, wanted: Mills) -> Self {
        let literal = |variable: u8| {
            let is_low = usize::from(variable) < S::VARIABLES;
            LITERALS[if is_low { variable.into() } else { LITERALS.len() - 1 }]
                [usize::from(link.colour)]
            .load::<S>()
        };
        let (zero, pivot) = (simd.splat(0), literal(link.pivot.in_target));
        let mut mills = [(0, [zero; 2]); MILLS];
        // Spare places repeat the last mill.
        for (index, mill) in mills.iter_mut().enumerate() {
            let [a, b] = link.mills[index.min(usize::from(link.mill_count) - 1)];
            *mill = (
                stride::<S>(a) | stride::<S>(b),
                [zero, simd.and(simd.and(literal(a), literal(b)), pivot)],
            );
        }
        let otherwise = if wanted == Mills::Outside { pivot } else { zero };
        Mask { simd, otherwise, mills, colour: if link.colour { usize::MAX } else { 0 } }
    }

    #[inline(always)]
    fn at(&self, index: usize, counting: S::Vector) -> S::Vector {
        let simd = self.simd;
        let mut in_mill = simd.splat(0);
        for (high, low) in &self.mills {
            in_mill = simd.or(in_mill, low[usize::from((index ^ self.colour) & high == 0)]);
        }
        simd.xor(self.otherwise, simd.and(in_mill, counting))
    }
}
