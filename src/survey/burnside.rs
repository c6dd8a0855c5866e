//! Counts up to symmetry, by Burnside's lemma: the classes are as many as the positions that a
//! symmetry leaves unchanged, averaged over the symmetries.

use rayon::prelude::*;

use super::scan::Row;
use crate::game::{MOST_COWS, Rules};
use crate::index::{Material, SlotMap, Slots, SymmetryId, extract};
use crate::store::{BLOCK_BITS, Count, Table, TableError};

const SIDE: usize = MOST_COWS as usize + 1;

/// The number of positions up to symmetry, for every material on one board.
pub(super) struct Classes([[u64; SIDE]; SIDE]);

impl Classes {
    pub fn new(rules: &Rules) -> Classes {
        let map = SlotMap::of(rules.board());
        let mut sums = [[0; SIDE]; SIDE];
        for symmetry in map.symmetries() {
            // An unchanged position leaves each cycle empty, or gives it whole to one player.
            let mut ways = [[0; SIDE]; SIDE];
            ways[0][0] = 1;
            for length in cycles(map, symmetry, map.all()).map(|it| it.count_ones() as usize) {
                ways = std::array::from_fn(|mover| {
                    std::array::from_fn(|opponent| {
                        ways[mover][opponent]
                            + mover.checked_sub(length).map_or(0, |rest| ways[rest][opponent])
                            + opponent.checked_sub(length).map_or(0, |rest| ways[mover][rest])
                    })
                });
            }
            sums.iter_mut().flatten().zip(ways.iter().flatten()).for_each(|(sum, it)| *sum += it);
        }
        Classes(sums.map(|row| row.map(|sum: u64| sum / map.symmetries().len() as u64)))
    }

    pub fn of(&self, material: Material) -> u64 {
        self.0[usize::from(material.mover)][usize::from(material.opponent)]
    }
}

/// Raw positions by the number of the mover's cows, and then by outcome.
type Tallies = [[u64; 3]; 32];

/// The counts of a table of outcomes, with wins and losses up to symmetry.
///
/// The identity's term is the raw count, so only the few symmetric positions are read.
pub(super) fn counts_up_to_symmetry(table: &Table) -> Result<Vec<Count>, TableError> {
    let layer = table.layer();
    let rows_together = (BLOCK_BITS >> layer.row_shift()).max(1);
    let add = |mut sum: Tallies, more: Tallies| {
        sum.iter_mut().flatten().zip(more.iter().flatten()).for_each(|(sum, more)| *sum += more);
        Ok(sum)
    };
    let unchanged = (0..layer.rows())
        .into_par_iter()
        .step_by(rows_together)
        .map(|first| unchanged_in(table, first..layer.rows().min(first + rows_together)))
        .try_reduce(Tallies::default, add)?;
    let symmetries = layer.slot_map().symmetries().len() as u64;
    let count = |raw: &Count| {
        let [losses, _, wins] = unchanged[usize::from(raw.mover)];
        Count {
            wins: (raw.wins + wins) / symmetries,
            losses: (raw.losses + losses) / symmetries,
            ..raw.without_depths()
        }
    };
    Ok(table.description().counts.iter().map(count).collect())
}

/// Counts each position once for every symmetry but the identity that leaves it unchanged.
/// The rows start a block.
fn unchanged_in(table: &Table, rows: std::ops::Range<usize>) -> Result<Tallies, TableError> {
    let layer = table.layer();
    let mut tallies = Tallies::default();
    let block_of = |row: usize| ((row as u64) << layer.row_shift()).div_ceil(BLOCK_BITS as u64);
    let mut blocks = Vec::new();
    for (place, row) in rows.clone().map(|number| Row::new(layer, number)).enumerate() {
        for symmetry in row.self_symmetries() {
            if blocks.is_empty() {
                let numbers = block_of(rows.start) as usize..block_of(rows.end) as usize;
                blocks = numbers.map(|it| table.outcome_block(it)).collect::<Result<_, _>>()?;
            }
            let mut colourings = vec![0];
            for cycle in cycles(layer.slot_map(), symmetry, row.occupied) {
                let cows = extract(cycle, row.occupied);
                let without = colourings.len();
                colourings.extend_from_within(..);
                colourings[without..].iter_mut().for_each(|colouring| *colouring |= cows);
            }
            for colouring in colourings {
                let bit = place << layer.row_shift() | colouring as usize;
                let outcome = blocks[bit / BLOCK_BITS].get(bit % BLOCK_BITS);
                tallies[colouring.count_ones() as usize][outcome as usize] += row.images();
            }
        }
    }
    Ok(tallies)
}

/// The cycles in which `symmetry` moves a set of slots that it keeps.
fn cycles(map: &SlotMap, symmetry: SymmetryId, mut slots: Slots) -> impl Iterator<Item = Slots> {
    std::iter::from_fn(move || {
        let mut cycle = Some(slots & slots.wrapping_neg()).filter(|&lowest| lowest != 0)?;
        while map.image(symmetry, cycle) != cycle {
            cycle |= map.image(symmetry, cycle);
        }
        slots &= !cycle;
        Some(cycle)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Preset;

    #[test]
    fn twelve_men_has_the_counts_of_takeda_and_hoki() {
        let classes = Classes::new(&Preset::TwelveMen.into());
        let counts = [4, 6, 8].map(|cows| classes.of(Material { mover: cows, opponent: cows }));
        assert_eq!(counts, [3_225_597, 156_229_360, 591_726_690]);
    }
}
