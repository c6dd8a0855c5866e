//! A link's last pass, and the solver's inner loop: order the low variables, mask, and accumulate.

use bytemuck::{cast_slice, cast_slice_mut};

use super::constants::{SWAPS, byte_shuffle};
use super::lookahead::Lookahead;
use super::simd::Simd;
use super::trade::{Exchange, trade};
use super::truth::next_within;
use super::walk::{Flip, Walk, literal};
use super::{Buffer, Gather, Link, Mills, Route, Target};
use crate::index::Cell;

/// A thread's working memory for gathers.
pub(crate) struct Scratch {
    /// The row between the passes of a route that has several.
    traded: Buffer,
    masks: Buffer,
}

impl Scratch {
    /// Six mills have at most twelve variables above the nine of the widest vector.
    const MOST_MASK_SHIFT: u8 = 12 + 9;

    /// For links whose longer row has `1 << row_shift` bits.
    pub fn new(row_shift: u8) -> Scratch {
        let masks = Buffer::new(row_shift.min(Scratch::MOST_MASK_SHIFT));
        Scratch { traded: Buffer::new(row_shift), masks }
    }
}

#[inline(always)]
pub(super) fn run<S: Simd>(
    simd: S,
    targets: &mut [Target<'_>],
    gather: &Gather<'_>,
    scratch: &mut Scratch,
) {
    let Some(first) = gather.sources.first() else { return };
    let sets = gather.sources.iter().zip(targets).map(|(source, target)| Set {
        source: cast_slice(source),
        best: cast_slice_mut(target.best),
        second_best: target.second_best.as_deref_mut().map(cast_slice_mut),
    });
    let mut stream = Stream {
        simd,
        sets: &mut sets.collect::<Vec<_>>(),
        source_length: first.row_words() >> (S::VARIABLES - 6),
        target_length: 1 << gather.row_shift >> S::VARIABLES,
        wanted: gather.mills,
        counting: cast_slice(gather.counting),
        traded: cast_slice_mut(&mut scratch.traded),
        masks: cast_slice_mut(&mut scratch.masks),
        flips: [Flip::default(); 32],
    };
    // Only a link with a mill can put its pivot inside one, and those come first.
    let with_mills = gather.links.partition_point(|link| link.mill_count > 0);
    let links =
        if gather.mills == Mills::Inside { &gather.links[..with_mills] } else { gather.links };
    for index in 0..with_mills {
        stream.follow::<true>(gather.cell, &links[index..]);
    }
    for index in with_mills..links.len() {
        stream.follow::<false>(gather.cell, &links[index..]);
    }
}

/// A source plane and its target.
struct Set<'a, V> {
    source: &'a [V],
    best: &'a mut [V],
    second_best: Option<&'a mut [V]>,
}

struct Stream<'a, 's, S: Simd> {
    simd: S,
    sets: &'s mut [Set<'a, S::Vector>],
    /// The vectors in a row.
    source_length: usize,
    target_length: usize,
    wanted: Mills,
    counting: &'s [S::Vector],
    traded: &'s mut [S::Vector],
    masks: &'s mut [S::Vector],
    flips: [Flip; 32],
}

impl<S: Simd> Stream<'_, '_, S> {
    /// Follows the first of `links`, in the loop that is compiled for its cell and its ordering.
    #[inline(always)]
    fn follow<const HAS_MILLS: bool>(&mut self, cell: Cell, links: &[Link]) {
        // The bits within a wider cell stay in place, so it never needs a swap.
        match (cell, links[0].route.ordering) {
            (Cell::Bit, 0) => self.accumulate::<1, 0, HAS_MILLS>(links),
            (Cell::Bit, 1) => self.accumulate::<1, 1, HAS_MILLS>(links),
            (Cell::Bit, 2) => self.accumulate::<1, 2, HAS_MILLS>(links),
            (Cell::Bit, 3) => self.accumulate::<1, 3, HAS_MILLS>(links),
            (Cell::Bit, _) => self.accumulate::<1, 4, HAS_MILLS>(links),
            (Cell::Byte, _) => self.accumulate::<8, 1, HAS_MILLS>(links),
            (Cell::Short, _) => self.accumulate::<16, 1, HAS_MILLS>(links),
        }
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn accumulate<const CELL_BITS: u8, const ORDERING: usize, const HAS_MILLS: bool>(
        &mut self,
        links: &[Link],
    ) {
        let Stream { simd, source_length, target_length, .. } = *self;
        let link = &links[0];
        let route = &link.route;
        let length = source_length.max(target_length);
        let walk = Walk::new::<S, HAS_MILLS>(simd, link, length, self.wanted, &mut self.flips);
        if HAS_MILLS {
            walk.fill_masks(simd, link, self.masks);
        }
        let order = LowOrder::<S, ORDERING>::new(simd, route);
        let exchange = Exchange::new(simd, route.last_rising.into());
        let outside_mills = match self.wanted {
            Mills::Outside => literal::<S>(link, route.pivot.in_target),
            Mills::Inside => simd.splat(0),
        };
        let row_start = usize::from(link.target) * target_length;
        let written = row_start..row_start + target_length;
        assert!(walk.written < target_length * size_of::<S::Vector>());
        let counting = self.counting[written.clone()].as_ptr();
        let masks = self.masks.as_ptr();
        let reading = route.reading;

        for set in &mut *self.sets {
            let mut lookahead = Lookahead::new(set.source, source_length, links);
            let mut row = &set.source[link.source as usize * source_length..][..source_length];
            if route.has_early_passes() {
                let traded = &mut self.traded[..length];
                early_passes(simd, route, row, traded, links, set.source);
                row = traded;
            }
            assert!(walk.read() < size_of_val(row));
            let best = set.best[written.clone()].as_mut_ptr();
            let second_best = set.second_best.as_mut().map(|it| it[written.clone()].as_mut_ptr());

            let (mut from, mut to, mut mask, mut count) = (0, walk.first_write, 0, 0_u32);
            loop {
                lookahead.step();
                // SAFETY: no offset has a bit outside `walk.read()` or `walk.written`, which are
                // in bounds as asserted, or outside the masks that `fill_masks` has written.
                unsafe {
                    let first = row.as_ptr().byte_add(walk.first_read).byte_add(from);
                    let second = first.byte_add(walk.read_step);
                    let mut pair = [*first, *second];
                    if reading == Route::EXCHANGE {
                        pair = exchange.apply(pair[0], pair[1]);
                    } else if reading == Route::MERGE {
                        lookahead.step();
                        pair[0] = exchange.apply(pair[0], *first.byte_add(walk.merge_step))[0];
                        pair[1] = exchange.apply(pair[1], *second.byte_add(walk.merge_step))[0];
                    }
                    let offsets = [to, to + walk.write_step];
                    let mut admitted = [outside_mills; 2];
                    if HAS_MILLS {
                        for (index, mask) in [mask, mask + walk.mask_step].into_iter().enumerate() {
                            let counting = *counting.byte_add(offsets[index]);
                            let in_mill = simd.and(*masks.byte_add(mask), counting);
                            admitted[index] = simd.xor(outside_mills, in_mill);
                        }
                    }
                    // Both are read before either is written: with one vector to do, they are the same.
                    let before = [*best.byte_add(offsets[0]), *best.byte_add(offsets[1])];
                    let reached = [
                        simd.and(order.apply(pair[0]), admitted[0]),
                        simd.and(order.apply(pair[1]), admitted[1]),
                    ];
                    let after = [
                        max::<S, CELL_BITS>(simd, before[0], reached[0]),
                        max::<S, CELL_BITS>(simd, before[1], reached[1]),
                    ];
                    *best.byte_add(offsets[0]) = after[0];
                    *best.byte_add(offsets[1]) = after[1];
                    if let Some(second_best) = second_best {
                        for index in 0..2 {
                            let lesser =
                                simd.xor(simd.xor(before[index], reached[index]), after[index]);
                            let second_best = second_best.byte_add(offsets[index]);
                            *second_best = max::<S, CELL_BITS>(simd, *second_best, lesser);
                        }
                    }
                }
                from = next_within(from, walk.free);
                if from == 0 {
                    break;
                }
                count += 1;
                let flip = &self.flips[count.trailing_zeros() as usize % 32];
                to ^= flip.target;
                mask ^= flip.mask;
            }
        }
    }
}

/// The greater of each pair of cells.
#[inline(always)]
fn max<S: Simd, const CELL_BITS: u8>(simd: S, a: S::Vector, b: S::Vector) -> S::Vector {
    match CELL_BITS {
        1 => simd.or(a, b),
        8 => simd.max_bytes(a, b),
        _ => simd.max_shorts(a, b),
    }
}

/// Few routes have early passes, so these stay out of the loops that are compiled many times.
#[inline(always)]
fn early_passes<S: Simd>(
    simd: S,
    route: &Route,
    row: &[S::Vector],
    traded: &mut [S::Vector],
    links: &[Link],
    source: &[S::Vector],
) {
    simd.enter(
        #[inline(always)]
        || trade(simd, route, row, traded, &mut Lookahead::new(source, row.len(), links)),
    );
}

/// Puts a vector's variables in order, as [`Route::ordering`] says.
struct LowOrder<S: Simd, const ORDERING: usize> {
    simd: S,
    /// The bits that move up, and how far.
    swaps: [(S::Vector, S::Vector); 3],
    shuffle: S::Shuffle,
}

impl<S: Simd, const ORDERING: usize> LowOrder<S, ORDERING> {
    const SWAPS: usize = ORDERING.saturating_sub(1);

    #[inline(always)]
    fn new(simd: S, route: &Route) -> Self {
        let mut swaps = [(simd.splat(0), simd.splat(0)); 3];
        for (swap, pair) in swaps[..Self::SWAPS].iter_mut().zip(route.swaps) {
            let (mask, distance) = SWAPS[usize::from(pair % 32)];
            *swap = (simd.splat(mask), simd.splat(distance));
        }
        LowOrder { simd, swaps, shuffle: byte_shuffle(simd, route.bytes) }
    }

    #[inline(always)]
    fn apply(&self, mut vector: S::Vector) -> S::Vector {
        let simd = self.simd;
        for &(mask, bits) in &self.swaps[..Self::SWAPS] {
            let differing = simd.and(simd.xor(simd.shift_down(vector, bits), vector), mask);
            vector = simd.xor(simd.xor(vector, differing), simd.shift_up(differing, bits));
        }
        if ORDERING == 0 { vector } else { simd.shuffle_bytes(vector, self.shuffle) }
    }
}
