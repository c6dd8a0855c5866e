//! Streaming linked rows into an accumulator. See [`super::link`] for the method.

use bytemuck::{cast_slice, cast_slice_mut};

use super::link::{ByteOrder, MOST_MILLS};
use super::simd::{Simd, prefetch};
use super::truth::{self, LITERALS};
use super::{Link, Plane};
use crate::index::members;

/// What [`Kernel::gather`](super::Kernel::gather) reads.
#[derive(Clone, Copy)]
pub(crate) struct Gather<'a> {
    pub source: &'a Plane,
    pub links: &'a [Link],
    /// Links that a later call will read, and whose rows are worth fetching now.
    pub upcoming: &'a [Link],
    pub mills: Mills,
    /// A truth table over the target: where a mill counts. Elsewhere it is as good as none.
    pub counting: &'a [u64],
}

/// Which colourings a link writes: those that put its pivot in a mill, or the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mills {
    Inside,
    Outside,
}

impl Mills {
    #[inline(always)]
    pub(super) fn admits(self, link: &Link) -> bool {
        self == Mills::Outside || link.mill_count > 0
    }
}

/// `scratch` has as many variables as the links' wirings.
#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, target: &mut [u64], gather: &Gather<'_>, scratch: &mut [u64]) {
    let target: &mut [S::Vector] = cast_slice_mut(target);
    let scratch: &mut [S::Vector] = cast_slice_mut(scratch);
    let admitted = |link: &&Link| gather.mills.admits(link);
    let row_of =
        |link: &Link| cast_slice::<u64, S::Vector>(gather.source.row(link.source as usize));

    // Short rows are fetched a whole target ahead, and long ones a link ahead as vectors stream by.
    if gather.source.row_words() <= 64 {
        for link in gather.upcoming.iter().filter(admitted) {
            gather
                .source
                .row(link.source as usize)
                .chunks(8)
                .for_each(|line| prefetch(line.as_ptr()));
        }
    }
    let mut links = gather.links.iter().filter(admitted).peekable();
    while let Some(link) = links.next() {
        let next = links.peek().copied().or(gather.upcoming.first()).unwrap_or(link);
        let lookahead = Lookahead::new::<S>(row_of(next), next, link, scratch.len());
        let (source, read_mask) = trade(simd, link, row_of(link), scratch);
        let stream = Stream { simd, link, source, read_mask, lookahead, gather };
        match link.swap_count {
            0 => stream.with_swaps::<0>(target),
            1 => stream.with_swaps::<1>(target),
            2 => stream.with_swaps::<2>(target),
            _ => stream.with_swaps::<3>(target),
        }
    }
}

/// A variable's bit in a vector's index, or 0 if it is low.
#[inline(always)]
fn stride<S: Simd>(variable: u8) -> usize {
    1 << variable >> S::VARIABLES
}

/// The least index above `index` with no bit outside `free`; 0 after the last.
#[inline(always)]
fn next_within(index: usize, free: usize) -> usize {
    index.wrapping_sub(free) & free
}

/// Does the passes that come before the last. Returns the vectors, and a mask for their indices.
#[inline(always)]
fn trade<'a, S: Simd>(
    simd: S,
    link: &Link,
    row: &'a [S::Vector],
    scratch: &'a mut [S::Vector],
) -> (&'a [S::Vector], usize) {
    // Where the pivot is 1 the source is never used, and may not exist: read the other half.
    let row_mask = (row.len() - 1) & !stride::<S>(link.pivot[0]);
    if link.rising == 0 && link.approach.is_none() {
        return (row, row_mask);
    }
    let all = scratch.len() - 1;
    let needed = all & !stride::<S>(link.pivot[1]);
    let mut from = Some((row, row_mask));
    for (low, high) in members(link.rising).zip(members(link.falling)) {
        let (step, pairs) = (1 << high, (needed | link.falling as usize) & !(1 << high));
        let first = from.take();
        if low >= 6 {
            exchange(
                first,
                scratch,
                step,
                pairs,
                #[inline(always)]
                |a, b| simd.exchange_words(a, b, low),
            );
        } else {
            let (mask, bits) = (simd.splat(!truth::word(low)), simd.splat(1 << low));
            exchange(
                first,
                scratch,
                step,
                pairs,
                #[inline(always)]
                |a, b| {
                    let differing = simd.and(simd.xor(simd.shift_down(a, bits), b), mask);
                    [simd.xor(a, simd.shift_up(differing, bits)), simd.xor(b, differing)]
                },
            );
        }
    }
    if let Some(order) = &link.approach {
        let (shuffle, mut index) = (byte_shuffle(simd, order), 0);
        loop {
            let vector = from.map_or(scratch[index], |(row, mask)| row[index & mask]);
            scratch[index] = simd.shuffle_bytes(vector, shuffle);
            index = next_within(index, needed);
            if index == 0 {
                break;
            }
        }
    }
    (scratch, all)
}

/// Applies `trade` to pairs of vectors `step` apart, from a row or else in place.
#[inline(always)]
fn exchange<V: Copy>(
    from: Option<(&[V], usize)>,
    scratch: &mut [V],
    step: usize,
    pairs: usize,
    trade: impl Fn(V, V) -> [V; 2],
) {
    let (all, mut index) = (scratch.len() - 1, 0);
    loop {
        let (first, second) = (index & all, (index | step) & all);
        [scratch[first], scratch[second]] = match from {
            Some((row, mask)) => trade(row[first & mask], row[second & mask]),
            None => trade(scratch[first], scratch[second]),
        };
        index = next_within(index, pairs);
        if index == 0 {
            break;
        }
    }
}

#[inline(always)]
fn byte_shuffle<S: Simd>(simd: S, order: &ByteOrder) -> S::Shuffle {
    let mut sources = simd.splat(0);
    for (variable, &bit) in (3..S::VARIABLES).zip(order) {
        let bit = simd.splat(0x0101_0101_0101_0101 * u64::from(bit));
        sources = simd.or(sources, simd.and(LITERALS[variable][1].load::<S>(), bit));
    }
    simd.shuffle(sources)
}

/// Walks the part of the next link's row that will be read, prefetching it.
#[derive(Clone, Copy)]
struct Lookahead {
    row: *const u8,
    offset: usize,
    free: usize,
}

impl Lookahead {
    #[inline(always)]
    fn new<S: Simd>(row: &[S::Vector], next: &Link, _link: &Link, _vectors: usize) -> Lookahead {
        let free = (size_of_val(row) - 1) & !(1 << next.pivot[0] >> 3) & !63;
        Lookahead { row: row.as_ptr().cast(), offset: 0, free }
    }

    #[inline(always)]
    fn step(&mut self) {
        prefetch(self.row.wrapping_add(self.offset));
        self.offset = next_within(self.offset, self.free);
    }
}

/// The last pass: order the low variables, mask, and OR into the target.
struct Stream<'a, S: Simd> {
    simd: S,
    link: &'a Link,
    source: &'a [S::Vector],
    read_mask: usize,
    lookahead: Lookahead,
    gather: &'a Gather<'a>,
}

impl<S: Simd> Stream<'_, S> {
    #[inline(always)]
    fn with_swaps<const SWAPS: usize>(self, target: &mut [S::Vector]) {
        match self.link.mill_count {
            0 => self.run::<SWAPS, 0>(target),
            1 => self.run::<SWAPS, 1>(target),
            2 => self.run::<SWAPS, 2>(target),
            _ => self.run::<SWAPS, MOST_MILLS>(target),
        }
    }

    #[inline(always)]
    fn run<const SWAPS: usize, const MILLS: usize>(mut self, target: &mut [S::Vector]) {
        let Stream { simd, link, .. } = self;
        let (zero, last) = (simd.splat(0), target.len() - 1);
        let counting = &cast_slice::<u64, S::Vector>(self.gather.counting)[..=last];
        let literal = |variable: u8| {
            let variable = usize::from(variable);
            LITERALS[if variable < S::VARIABLES { variable } else { 9 }][usize::from(link.colour)]
                .load::<S>()
        };

        let mut swaps = [(zero, zero); SWAPS];
        for (swap, pair) in swaps.iter_mut().zip(link.swaps) {
            let (lower, upper) = (usize::from(pair & 15), usize::from(pair >> 4));
            let mask = truth::word(lower) & !truth::word(upper);
            *swap = (simd.splat(mask), simd.splat((1 << upper) - (1 << lower)));
        }
        let shuffle = byte_shuffle(simd, &link.bytes);

        // A mill is the AND of two literals: a test of the vector's index, and a mask within it.
        let mut mills = [(0, [zero; 2]); MILLS];
        for (mill, &[a, b]) in mills.iter_mut().zip(&link.mills[..link.mill_count.into()]) {
            *mill = (stride::<S>(a) | stride::<S>(b), [zero, simd.and(literal(a), literal(b))]);
        }
        let pivot = literal(link.pivot[2]);
        let outside = if self.gather.mills == Mills::Outside { pivot } else { zero };
        let wrong_colour = if link.colour { usize::MAX } else { 0 };

        // Counting up flips the bits as far as the lowest set one, and so their destinations.
        let vectors =
            (self.source.len().max(target.len())) >> usize::from(stride::<S>(link.pivot[2]) != 0);
        let (mut flips, mut flipped) = ([0_u32; 32], 0);
        for (flip, destination) in
            flips.iter_mut().zip(&link.destinations[..vectors.ilog2() as usize])
        {
            flipped |= 1 << destination;
            *flip = flipped;
        }

        let free = self.read_mask & !stride::<S>(link.pivot[1]);
        let (mut from, mut to) = (0, stride::<S>(link.pivot[2]) & wrong_colour);
        for count in 1..vectors + 1 {
            self.lookahead.step();
            let mut vector = self.source[from];
            for (mask, bits) in swaps {
                let differing = simd.and(simd.xor(simd.shift_down(vector, bits), vector), mask);
                vector = simd.xor(simd.xor(vector, differing), simd.shift_up(differing, bits));
            }
            vector = simd.shuffle_bytes(vector, shuffle);

            let mut mask = outside;
            if MILLS > 0 {
                let mut in_mill = zero;
                for (high, low) in &mills {
                    in_mill = simd.or(in_mill, low[usize::from((to ^ wrong_colour) & high == 0)]);
                }
                mask = simd.xor(mask, simd.and(simd.and(in_mill, pivot), counting[to & last]));
            }
            target[to & last] = simd.or(target[to & last], simd.and(vector, mask));

            from = next_within(from, free);
            to ^= flips[(count as u32).trailing_zeros() as usize % 32] as usize;
        }
    }
}
