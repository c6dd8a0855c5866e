//! Walking through a table a word at a time, instead of probing each position.

use crate::game::Outcome;
use crate::index::{Layer, SlotMap, Slots, SymmetryId, deposit, members};
use crate::store::{BLOCK_WORDS, OutcomeBlock};

/// Entry n marks each bit of a word whose position, from 0 to 63, has n ones in binary.
const BY_WEIGHT: [u64; 7] = {
    let mut masks = [0; 7];
    let mut bit = 0_u32;
    while bit < u64::BITS {
        masks[bit.count_ones() as usize] |= 1 << bit;
        bit += 1;
    }
    masks
};

/// A row, and the symmetries that map it to itself.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub occupied: Slots,
    map: &'static SlotMap,
    /// A bit for each symmetry that maps the row to itself, except the identity. Nearly every row
    /// has none.
    self_symmetries: u16,
}

impl Row {
    pub fn new(layer: &Layer, number: usize) -> Row {
        let map = layer.slot_map();
        let occupied = layer.occupied(number);
        let self_symmetries =
            map.symmetries().skip(1).filter(|&it| map.image(it, occupied) == occupied);
        Row {
            occupied,
            map,
            self_symmetries: self_symmetries.fold(0, |set, symmetry| set | 1 << symmetry),
        }
    }

    pub fn self_symmetries(self) -> impl Iterator<Item = SymmetryId> {
        members(self.self_symmetries).map(|symmetry| symmetry as SymmetryId)
    }

    /// How many raw positions each of the row's bits stands for.
    pub fn images(self) -> u64 {
        self.map.symmetries().len() as u64 / u64::from(self.self_symmetries.count_ones() + 1)
    }

    fn is_first_copy(self, colouring: u32) -> bool {
        let mover = deposit(colouring, self.occupied);
        self.self_symmetries().all(|symmetry| self.map.image(symmetry, mover) >= mover)
    }
}

/// Up to 64 neighbouring colourings of one row.
#[derive(Clone, Copy)]
pub(super) struct Word {
    /// The word's index in its block.
    pub index: usize,
    pub row: Row,
    /// The colouring of the word's lowest bit. The other bits hold the colourings that follow it.
    colouring: u32,
    /// The bits that are not padding.
    used: u64,
}

impl Word {
    /// The words of a block that hold colourings.
    pub fn all_in(layer: &'static Layer, block: usize) -> impl Iterator<Item = Word> {
        let row_words = 1 << (layer.row_shift() - 6);
        let colourings = 1_usize << layer.cows();
        let used = u64::MAX >> 64_usize.saturating_sub(colourings);
        let start = block * BLOCK_WORDS;
        let end = (start + BLOCK_WORDS).min(layer.rows() * row_words);
        (start / row_words..end.div_ceil(row_words)).flat_map(move |number| {
            let row = Row::new(layer, number);
            let first = number * row_words;
            (first.max(start)..(first + colourings.div_ceil(64)).min(end)).map(move |word| Word {
                index: word - start,
                row,
                colouring: 64 * (word - first) as u32,
                used,
            })
        })
    }

    /// The bits at which the player to move has this many cows.
    pub fn with_movers(self, movers: u8) -> u64 {
        let missing = u32::from(movers).wrapping_sub(self.colouring.count_ones());
        BY_WEIGHT.get(missing as usize).map_or(0, |bits| bits & self.used)
    }

    /// Drops from `bits` each position that the row also holds, as a symmetric copy, at a lower
    /// bit.
    pub fn first_copies(self, bits: u64) -> u64 {
        if self.row.self_symmetries == 0 {
            return bits;
        }
        bits_where(bits, |bit| self.row.is_first_copy(self.colouring | bit as u32))
    }
}

/// The bits of one word of a block that hold `outcome`. Padding counts as drawn.
pub(super) fn with_outcome(block: &OutcomeBlock, word: usize, outcome: Outcome) -> u64 {
    let (won, lost) = block.planes();
    match outcome {
        Outcome::Win => won[word],
        Outcome::Draw => !(won[word] | lost[word]),
        Outcome::Loss => lost[word],
    }
}

pub(super) fn bits_where(bits: u64, holds: impl Fn(usize) -> bool) -> u64 {
    members(bits).fold(0, |kept, bit| kept | u64::from(holds(bit)) << bit)
}
