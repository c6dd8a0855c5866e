//! Short lists of sets of slots, such as a board's mills.

use crate::index::{Slots, members};

/// Pads a list to a length that vectorises. No set of cows includes it.
const NEVER: Slots = Slots::MAX;

/// Up to 64 sets. The first `N` are tested at once, to spare the branch predictor, and few boards
/// have more.
#[derive(Clone)]
pub(super) struct SlotSets<const N: usize> {
    first: [Slots; N],
    rest: Box<[Slots]>,
}

impl<const N: usize> SlotSets<N> {
    pub fn new(mut sets: impl Iterator<Item = Slots>) -> SlotSets<N> {
        SlotSets { first: [(); N].map(|()| sets.next().unwrap_or(NEVER)), rest: sets.collect() }
    }

    /// Those that lie within `cows`.
    #[inline(always)]
    pub fn within(&self, cows: Slots) -> impl Iterator<Item = Slots> {
        let mut first = 0_u32;
        for (index, set) in self.first.iter().enumerate() {
            first |= u32::from(set & !cows == 0) << index;
        }
        let rest = if self.rest.is_empty() { 0 } else { self.rest_within(cows) };
        members(u64::from(first) | rest << N).map(
            #[inline(always)]
            |index| *self.first.get(index).unwrap_or_else(|| &self.rest[index - N]),
        )
    }

    #[inline(always)]
    pub fn has_any_within(&self, cows: Slots) -> bool {
        self.first.iter().fold(false, |found, &set| found | (set & !cows == 0))
            | (!self.rest.is_empty() && self.rest_within(cows) != 0)
    }

    /// The union of those that lie within `cows`.
    #[inline(always)]
    pub fn union_within(&self, cows: Slots) -> Slots {
        let first = union_within(&self.first, cows);
        if self.rest.is_empty() { first } else { first | self.union_of_rest(cows) }
    }

    #[cold]
    fn rest_within(&self, cows: Slots) -> u64 {
        self.rest.iter().rfold(0, |found, set| found << 1 | u64::from(set & !cows == 0))
    }

    #[cold]
    fn union_of_rest(&self, cows: Slots) -> Slots {
        union_within(&self.rest, cows)
    }
}

#[inline(always)]
fn union_within(sets: &[Slots], cows: Slots) -> Slots {
    sets.iter().fold(0, |all, &set| all | if set & !cows == 0 { set } else { 0 })
}
