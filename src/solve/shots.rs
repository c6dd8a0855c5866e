//! Shots: who may be shot, and what the best shot is worth.
//!
//! These rows are seen from the player who is shot at, whose cows are the 1 bits.

use super::SolveError;
use super::links::{Action, Linker, Reader};
use super::planes::Outcomes;
use super::rows::{Rows, Tile, update};
use crate::game::FEWEST_COWS;
use crate::index::Slots;
use crate::kernel::{Buffer, Mills, Target, truth};

/// The positions of a layer in which some shot leads into each of the sets `below`. A shot that
/// ends the game leads into both.
pub(super) fn best_shots(
    rows: &Rows,
    victim_hand: u8,
    mut below: Option<&mut Outcomes>,
) -> Result<Outcomes, SolveError> {
    let is_padded = rows.cows() <= rows.layer.below().row_shift();
    for plane in below.iter_mut().filter(|_| is_padded).flat_map(|below| below.planes_mut()) {
        plane
            .chunks_mut(rows.row_words())
            .for_each(|row| truth::fill_padding(row, rows.cows() - 1));
    }
    let (below, mut shots) =
        (below.as_deref(), Outcomes { lost: rows.plane()?, not_won: rows.plane()? });
    let last_cows = rows.by_weight(|cows| cows + victim_hand == FEWEST_COWS);
    let state = || {
        (
            Linker::new(rows, Action::Shot),
            Reader::new(rows, Action::Shot),
            Exceptions::protecting(rows, victim_hand),
        )
    };

    rows.for_each_tile(
        shots.planes_mut(),
        state,
        #[inline(always)]
        |(linker, reader, protecting), tile, mut sets| {
            sets.iter_mut().for_each(|set| update(set, [&last_cows], |_, [ends]| ends));
            let Some(below) = below else { return };
            let (links, protecting) = (linker.of(tile), protecting.of(tile));
            for (set, below) in sets.into_iter().zip(below.planes()) {
                reader.gather(Target::once(set), links, below, Mills::Outside, protecting);
            }
        },
    );
    Ok(shots)
}

/// A tile that is 1 except at some colourings in which every opposing cow is in a mill.
pub(super) struct Exceptions<'a> {
    rows: &'a Rows,
    /// Bit k is set if having k cows on the board, all in mills, is an exception.
    herds: u32,
    table: Buffer,
    /// The bit of every union of mills in the current tile.
    unions: Vec<usize>,
}

impl<'a> Exceptions<'a> {
    /// Where a mill has a cow to shoot. Elsewhere a ply that closes one is as quiet as any other.
    pub fn with_victim(rows: &'a Rows, victim_hand: u8) -> Exceptions<'a> {
        Exceptions::new(rows, victim_hand, false)
    }

    /// Where a cow's mill protects it.
    fn protecting(rows: &'a Rows, victim_hand: u8) -> Exceptions<'a> {
        Exceptions::new(rows, victim_hand, true)
    }

    fn new(rows: &'a Rows, hand: u8, exposed: bool) -> Exceptions<'a> {
        let possible = u32::from(FEWEST_COWS.saturating_sub(hand))..=rows.cows().into();
        let herds = possible
            .filter(|&cows| rows.board.exposed(cows, hand) == exposed)
            .map(|cows| 1 << cows)
            .sum();
        let mut table = rows.tile_buffer();
        table.fill(u64::MAX);
        Exceptions { rows, herds, table, unions: Vec::new() }
    }

    #[inline(always)]
    pub fn of(&mut self, tile: &Tile) -> &[u64] {
        if self.herds != 0 {
            let table = &mut self.table[..];
            self.unions.drain(..).for_each(|bit| table[bit / 64] = u64::MAX);
            for (index, &occupied) in self.rows.occupied[tile.rows.clone()].iter().enumerate() {
                self.clear_exceptions(index << self.rows.layer.row_shift(), occupied);
            }
        }
        &self.table
    }

    /// They are the unions of the row's mills, and so are few.
    #[inline(always)]
    fn clear_exceptions(&mut self, row_start: usize, occupied: Slots) {
        let (table, unions) = (&mut self.table[..], &mut self.unions);
        let first = unions.len();
        // Clearing each union as it is found keeps it from being listed twice.
        unions.push(row_start);
        table[row_start / 64] &= !1;
        for mill in self.rows.board.mills(occupied) {
            let mill = self.rows.kernel.extract(mill, occupied) as usize;
            for known in first..unions.len() {
                let union = unions[known] | mill;
                if table[union / 64] >> (union % 64) & 1 == 1 {
                    table[union / 64] &= !(1 << (union % 64));
                    unions.push(union);
                }
            }
        }
        for &union in &unions[first..] {
            table[union / 64] |=
                u64::from(!self.herds >> (union - row_start).count_ones() & 1) << (union % 64);
        }
    }
}
