//! Shots: who may be shot, and what the best shot is worth.
//!
//! These rows are seen from the player who is shot at, whose cows are the 1 bits.

use super::SolveError;
use super::links::{Action, Linker, Reader};
use super::rows::{Rows, Tile};
use crate::game::FEWEST_COWS;
use crate::index::Slots;
use crate::kernel::{Buffer, Kernel, Mills, Plane, Target, truth};

/// For each plane of the layer `below`, the best that a shot can reach from each position of this
/// layer. A shot that ends the game reaches every set, and the highest score.
pub(super) fn best_shots<const N: usize>(
    rows: &Rows,
    mut below: Option<[Plane; N]>,
) -> Result<[Plane; N], SolveError> {
    // No ply leads to an empty board, so these planes are never read.
    if rows.cows() == 0 {
        return rows.planes();
    }
    if rows.cows() <= rows.layer.below().row_shift() {
        let rows_below =
            below.iter_mut().flatten().flat_map(|plane| plane.chunks_mut(rows.row_words()));
        rows_below.for_each(|row| truth::fill_padding(row, rows.cows() - 1 + rows.cell.shift()));
    }
    let (mut shots, last_cows) =
        (rows.planes()?, rows.by_weight(|cows| cows + rows.stage.opponent_hand == FEWEST_COWS));
    let state = || {
        (
            Linker::new(rows, Action::Shot),
            Reader::new(rows, Action::Shot),
            Exceptions::protecting(rows),
        )
    };

    rows.for_each_tile(shots.each_mut(), state, |(linker, reader, protecting), tile, mut sets| {
        sets.iter_mut().for_each(|set| set.copy_from_slice(&last_cows[..tile.words()]));
        let Some(below) = &below else { return };
        let (links, protecting) = (linker.of(tile), protecting.of(tile));
        for (set, below) in sets.into_iter().zip(below) {
            reader.gather(Target::once(set), links, below, Mills::Outside, protecting);
        }
    });
    Ok(shots)
}

/// A tile that is 1 except at some colourings in which every opposing cow is in a mill.
pub(super) struct Exceptions<'a> {
    rows: &'a Rows,
    /// Bit k is set if having k cows on the board, all in mills, is an exception.
    herds: u32,
    table: Buffer,
    /// The cell of every union of mills in the current tile.
    unions: Vec<usize>,
}

impl<'a> Exceptions<'a> {
    /// Where a mill has a cow to shoot. Elsewhere a ply that closes one is as quiet as any other.
    pub fn with_victim(rows: &'a Rows) -> Exceptions<'a> {
        Exceptions::new(rows, false)
    }

    /// Where a cow's mill protects it.
    fn protecting(rows: &'a Rows) -> Exceptions<'a> {
        Exceptions::new(rows, true)
    }

    fn new(rows: &'a Rows, exposed: bool) -> Exceptions<'a> {
        let fewest = FEWEST_COWS.saturating_sub(rows.stage.opponent_hand);
        let possible = u32::from(fewest)..=rows.cows().into();
        let herds = possible
            .filter(|&cows| rows.board.exposed(cows) == exposed)
            .map(|cows| 1 << cows)
            .sum();
        let mut table = rows.tile_buffer();
        table.fill(u64::MAX);
        Exceptions { rows, herds, table, unions: Vec::new() }
    }

    pub fn of(&mut self, tile: &Tile) -> &[u64] {
        let rows = self.rows;
        if self.herds != 0 {
            let table = &mut self.table[..];
            self.unions.drain(..).for_each(|union| table[rows.cell.place(union).0] = u64::MAX);
            rows.kernel.enter(
                #[inline(always)]
                |kernel| {
                    for (index, &occupied) in rows.occupied[tile.rows.clone()].iter().enumerate() {
                        self.clear_exceptions(kernel, index << rows.layer.row_shift(), occupied);
                    }
                },
            );
        }
        &self.table
    }

    /// They are the unions of the row's mills, and so are few.
    #[inline(always)]
    fn clear_exceptions(&mut self, kernel: Kernel, row_start: usize, occupied: Slots) {
        let (table, unions, cell) = (&mut self.table[..], &mut self.unions, self.rows.cell);
        let first = unions.len();
        // Clearing each union as it is found keeps it from being listed twice.
        let mut add = |unions: &mut Vec<usize>, union: usize| {
            let (word, mask) = cell.place(union);
            if table[word] & mask != 0 {
                table[word] &= !mask;
                unions.push(union);
            }
        };
        add(unions, row_start);
        for mill in self.rows.board.mills(occupied) {
            let mill = kernel.extract(mill, occupied) as usize;
            for known in first..unions.len() {
                add(unions, unions[known] | mill);
            }
        }
        for &union in &unions[first..] {
            let (word, mask) = cell.place(union);
            table[word] |= mask * u64::from(!self.herds >> (union - row_start).count_ones() & 1);
        }
    }
}
