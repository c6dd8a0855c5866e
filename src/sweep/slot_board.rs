//! The rules of movement and of mills, in slots, for the player to move.

use crate::game::{AllInMills, Point, PointSet, Rules};
use crate::index::{Hands, SlotMap, Slots, members};

/// Pads a list of sets to a length that vectorises. No set of cows includes it.
const NEVER: Slots = Slots::MAX;

#[derive(Clone)]
pub(crate) struct SlotBoard {
    all: Slots,
    /// The two ends of each edge.
    edges: [Slots; 64],
    /// For each third of a set of slots, the edges that touch it.
    touching: Box<[[u64; 512]; 3]>,
    mills: [Slots; 24],
    /// For each mill through a slot, its two other slots.
    partners: [[Slots; 8]; 32],
    all_in_mills: AllInMills,
    opponent_hand: u8,
    /// The number of the mover's cows on the board at which the mover flies.
    pub flyers: Option<u8>,
}

impl SlotBoard {
    pub fn new(rules: &Rules, hands: Hands) -> SlotBoard {
        let (geometry, map) = (rules.geometry(), SlotMap::of(rules.board()));
        let mut board = SlotBoard {
            all: map.all(),
            edges: [0; 64],
            touching: Box::new([[0; 512]; 3]),
            mills: [NEVER; 24],
            partners: [[NEVER; 8]; 32],
            all_in_mills: rules.options().all_in_mills,
            opponent_hand: hands.opponent,
            flyers: hands.flyers(rules),
        };
        for (kept, &mill) in board.mills.iter_mut().zip(&geometry.mills) {
            *kept = map.slots(mill);
        }
        let mut neighbours = [0; 32];
        let slot_of = |point: Point| map.slots(PointSet::EMPTY.with(point)).ilog2() as usize;
        for point in geometry.points.iter() {
            let slot = slot_of(point);
            neighbours[slot] = map.slots(geometry.neighbours(point));
            let through = geometry.mills.iter().filter(|mill| mill.contains(point));
            for (kept, mill) in board.partners[slot].iter_mut().zip(through) {
                *kept = map.slots(mill.without(point));
            }
        }
        board.list_edges(&neighbours);
        board
    }

    fn list_edges(&mut self, neighbours: &[Slots]) {
        let upwards = |slot: usize| {
            members(neighbours[slot] >> slot << slot).map(move |other| 1 << slot | 1 << other)
        };
        for (kept, edge) in self.edges.iter_mut().zip(members(self.all).flat_map(upwards)) {
            *kept = edge;
        }
        for slot in members(self.all) {
            let edges: u64 =
                (0..64).map(|edge| u64::from(self.edges[edge] >> slot & 1) << edge).sum();
            let (table, step) = (&mut self.touching[slot / 9], 1 << (slot % 9));
            (0..step).for_each(|others| table[step + others] = table[others] | edges);
        }
    }

    /// The edges from one of `cows` to one of the `empty` slots, as their two ends. One flat loop
    /// mispredicts once, where a loop over each cow's neighbours would do so for every cow.
    #[inline(always)]
    pub fn slides(&self, cows: Slots, empty: Slots) -> impl Iterator<Item = Slots> {
        members(self.edges_between(cows, empty)).map(|number| self.edge(number))
    }

    /// The same edges as a set of their numbers.
    #[inline(always)]
    pub fn edges_between(&self, cows: Slots, empty: Slots) -> u64 {
        self.edges_touching(cows) & self.edges_touching(empty)
    }

    #[inline(always)]
    fn edges_touching(&self, slots: Slots) -> u64 {
        let [low, middle, high] = &*self.touching;
        let slots = slots as usize;
        low[slots & 511] | middle[slots >> 9 & 511] | high[slots >> 18 & 511]
    }

    /// The two ends of an edge.
    #[inline(always)]
    pub fn edge(&self, number: usize) -> Slots {
        self.edges[number % 64]
    }

    #[inline(always)]
    pub fn empty(&self, occupied: Slots) -> Slots {
        self.all & !occupied
    }

    /// Whether the mover flies with this many cows on the board.
    #[inline(always)]
    pub fn flies(&self, cows: u32) -> bool {
        self.flyers == Some(cows as u8)
    }

    /// The pairs among `cows` that make a mill with `slot`, a set of one.
    #[inline(always)]
    pub fn partners(&self, cows: Slots, slot: Slots) -> impl Iterator<Item = Slots> {
        included(&self.partners[slot.trailing_zeros() as usize % 32], cows)
    }

    #[inline(always)]
    pub fn completes_mill(&self, cows: Slots, slot: Slots) -> bool {
        self.partners[slot.trailing_zeros() as usize % 32]
            .iter()
            .fold(false, |found, &pair| found | (pair & !cows == 0))
    }

    /// The mills that `cows` fill.
    #[inline(always)]
    pub fn mills(&self, cows: Slots) -> impl Iterator<Item = Slots> {
        included(&self.mills, cows)
    }

    /// Those of `cows` that stand in a mill.
    #[inline(always)]
    pub fn in_mills(&self, cows: Slots) -> Slots {
        self.mills.iter().fold(0, |all, &mill| all | if mill & !cows == 0 { mill } else { 0 })
    }

    /// Whether an opponent with `cows` on the board, all in mills, can be shot.
    #[inline(always)]
    pub fn exposed(&self, cows: u32) -> bool {
        cows > 0 && self.all_in_mills.exposes(cows as u8 + self.opponent_hand)
    }

    /// Whether a mill can shoot one of the opponent's `cows`.
    #[inline(always)]
    pub fn has_victim(&self, cows: Slots) -> bool {
        self.exposed(cows.count_ones()) || self.in_mills(cows) != cows
    }
}

/// Those of `sets` that lie within `cows`. All are tested at once, to spare the branch predictor.
#[inline(always)]
fn included<const N: usize>(sets: &[Slots; N], cows: Slots) -> impl Iterator<Item = Slots> {
    let mut found = 0_u32;
    for (index, set) in sets.iter().enumerate() {
        found |= u32::from(set & !cows == 0) << index;
    }
    members(found).map(|index| sets[index])
}
