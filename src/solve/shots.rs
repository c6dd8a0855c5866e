//! Shots: who may be shot, and what the best shot is worth.
//!
//! These rows are seen from the player who is shot at, whose cows are the 1 bits.

use super::links::Links;
use super::rows::{Rows, update};
use crate::game::FEWEST_COWS;
use crate::index::Slots;
use crate::kernel::{Kernel, Mills, Plane, RowBuffer, truth};

/// A truth table that is 1 except at some colourings in which every opposing cow is in a mill.
pub(super) struct Exceptions<'a> {
    rows: &'a Rows,
    /// Bit k is set if having k cows on the board, all in mills, is an exception.
    herds: u32,
    table: RowBuffer,
    /// Every union of the current row's mills.
    unions: Vec<u32>,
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
        let mut table = rows.buffer();
        table.fill(u64::MAX);
        Exceptions { rows, herds, table, unions: Vec::new() }
    }

    #[inline(always)]
    pub fn of(&mut self, row: usize) -> &[u64] {
        if self.herds != 0 {
            self.rebuild(self.rows.kernel, self.rows.occupied[row]);
        }
        &self.table
    }

    #[inline(always)]
    fn rebuild(&mut self, kernel: Kernel, occupied: Slots) {
        let (table, unions) = (&mut self.table[..], &mut self.unions);
        unions.drain(..).for_each(|union| table[union as usize / 64] = u64::MAX);
        // Clearing each union as it is found keeps it from being listed twice.
        unions.push(0);
        table[0] &= !1;
        for mill in self.rows.board.mills(occupied) {
            let mill = kernel.extract(mill, occupied);
            for known in 0..unions.len() {
                let union = unions[known] | mill;
                let (word, bit) = (&mut table[union as usize / 64], 1 << (union % 64));
                if *word & bit != 0 {
                    *word &= !bit;
                    unions.push(union);
                }
            }
        }
        for &union in unions.iter() {
            table[union as usize / 64] |=
                u64::from(!self.herds >> union.count_ones() & 1) << (union % 64);
        }
    }
}

/// The shots of one layer.
pub(super) struct Shots<'a> {
    rows: &'a Rows,
    links: Links,
    victim_hand: u8,
}

impl<'a> Shots<'a> {
    pub fn new(rows: &'a Rows, victim_hand: u8) -> Shots<'a> {
        Shots { rows, links: Links::shots(rows), victim_hand }
    }

    /// Fills `shots` with the positions in which some shot leads into `below`, or ends the game.
    /// Every set that is gathered includes the lost positions, and a finished game is one.
    pub fn leading_into(&self, mut below: Option<Plane>, shots: &mut Plane) -> Option<Plane> {
        let rows = self.rows;
        if let Some(below) =
            below.as_mut().filter(|_| rows.cows() <= rows.layer.below().row_shift())
        {
            let row_words = below.row_words();
            below.chunks_mut(row_words).for_each(|row| truth::fill_padding(row, rows.cows() - 1));
        }
        let last_cows = rows.by_weight(|cows| cows + self.victim_hand == FEWEST_COWS);
        let state = || (Exceptions::protecting(rows, self.victim_hand), rows.buffer());
        rows.for_each(
            shots,
            state,
            #[inline(always)]
            |(protecting, scratch), row, words| {
                update(words, [&last_cows], |_, [ends]| ends);
                if let Some(below) = &below {
                    rows.kernel.gather(
                        words,
                        &self.links.of(row, below, Mills::Outside, protecting.of(row)),
                        scratch,
                    );
                }
            },
        );
        below
    }

    pub fn into_lifts(self) -> Links {
        self.links.into_lifts()
    }
}
