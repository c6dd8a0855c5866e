//! The least image of a set of slots, and its rank, from tables small enough to stay in cache.
//!
//! No symmetry mixes the top slots with those below. So the least image of a set has the least
//! possible *top*, and then the least *bottom* under the symmetries that keep that top.

use std::collections::HashMap;

use super::{SlotMap, Slots, SymmetryId};
use crate::game::{Board, PerBoard};

/// A top's symmetry class, and the symmetry that maps it to the least top of that class.
#[derive(Clone, Copy)]
pub(super) struct TopEntry {
    pub class: u16,
    pub symmetry: SymmetryId,
    /// Which [`Bottoms`] go with the class.
    pub bottoms: u8,
}

/// The symmetry, of one group, that maps a bottom to its least image.
#[derive(Clone, Copy, Default)]
pub(super) struct BottomEntry {
    /// The least bottom's rank among those with as many slots.
    pub rank: u16,
    pub symmetry: SymmetryId,
    /// How many symmetries of the group map the least bottom to itself.
    pub self_symmetries: u8,
}

/// The bottoms under one group of symmetries.
pub(super) struct Bottoms {
    pub entries: Vec<BottomEntry>,
    /// The least bottoms, by their number of slots.
    least: Vec<Vec<Slots>>,
}

impl Bottoms {
    fn new(map: &SlotMap, group: &[SymmetryId], slots: u32) -> Bottoms {
        let mut entries = vec![BottomEntry::default(); 1 << slots];
        let mut least = vec![Vec::new(); slots as usize + 1];
        for bottom in 0..1 << slots {
            let images = || group.iter().map(|&symmetry| (map.image(symmetry, bottom), symmetry));
            let (image, symmetry) = images().min().expect("a group holds the identity");
            entries[bottom as usize] = if image < bottom {
                BottomEntry { symmetry, ..entries[image as usize] }
            } else {
                let peers = &mut least[bottom.count_ones() as usize];
                peers.push(bottom);
                let self_symmetries = images().filter(|&(image, _)| image == bottom).count() as u8;
                BottomEntry { rank: peers.len() as u16 - 1, symmetry, self_symmetries }
            };
        }
        Bottoms { entries, least }
    }
}

/// The symmetry classes of a board's sets of slots.
pub(super) struct Classes {
    pub bottom_slots: u32,
    pub tops: Vec<TopEntry>,
    pub bottoms: Vec<Bottoms>,
    /// The least top of each class, in rising order, and shifted up past the bottom's slots.
    pub least_tops: Vec<Slots>,
}

impl Classes {
    pub fn of(board: Board) -> &'static Classes {
        static BUILT: PerBoard<Classes> = PerBoard::new();
        BUILT.get_or_init(board.number(), || Classes::new(SlotMap::of(board)))
    }

    fn new(map: &SlotMap) -> Classes {
        let bottom_slots = map.bottom_slots;
        let inverse = |symmetry| map.symmetries().find(|&other| map.compose(symmetry, other) == 0);
        let inverses: Vec<SymmetryId> = map.symmetries().filter_map(inverse).collect();
        let mut tops = vec![None; 1 + (map.all() >> bottom_slots) as usize];
        let mut bottoms = Vec::new();
        let mut least_tops = Vec::new();
        let mut groups = HashMap::new();
        for index in 0..tops.len() {
            if tops[index].is_some() {
                continue;
            }
            let top = (index as Slots) << bottom_slots;
            let group: Vec<_> = map.symmetries().filter(|&it| map.image(it, top) == top).collect();
            let group_id = *groups.entry(group).or_insert_with_key(|group| {
                bottoms.push(Bottoms::new(map, group, bottom_slots));
                bottoms.len() as u8 - 1
            });
            for (forth, &symmetry) in map.symmetries().zip(&inverses) {
                let entry =
                    TopEntry { class: least_tops.len() as u16, symmetry, bottoms: group_id };
                tops[(map.image(forth, top) >> bottom_slots) as usize].get_or_insert(entry);
            }
            least_tops.push(top);
        }
        Classes { bottom_slots, tops: tops.into_iter().flatten().collect(), bottoms, least_tops }
    }

    /// The bottoms that complete a least top to a row of `cows` slots, in rising order.
    pub fn completions(&self, top: Slots, cows: u8) -> &[Slots] {
        let entry = self.tops[(top >> self.bottom_slots) as usize];
        let missing = u32::from(cows).checked_sub(top.count_ones());
        let least = &self.bottoms[usize::from(entry.bottoms)].least;
        missing.and_then(|missing| least.get(missing as usize)).map_or(&[], Vec::as_slice)
    }
}
