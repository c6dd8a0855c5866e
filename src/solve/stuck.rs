//! The positions that are lost before any other: the mover is blocked, or can only shoot and lose.

use arrayvec::ArrayVec;

use super::links::{mills, variable_of};
use super::marks::Marks;
use super::rows::Rows;
use super::shots::Exceptions;
use crate::game::FullBoard;
use crate::index::{Stage, members};
use crate::kernel::{Plane, truth};

/// Which plies a stuck position lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lacking {
    AnyPly,
    QuietPly,
}

/// Marks the positions in `wanted` that lack such a ply. A flyer always has a quiet one.
pub(super) fn mark_stuck(rows: &Rows, lacking: Lacking, wanted: &Plane, marks: &mut Marks) {
    let is_full = rows.cows() == rows.rules.board().points().len();
    if is_full && rows.rules.options().full_board == FullBoard::Draw {
        return;
    }
    let movers = Stage::moving(rows.cows()).movers(&rows.rules);
    let sliders = rows.by_weight(|cows| movers.contains(&cows) && !rows.board.flies(cows.into()));
    let last_word = (1 << (rows.cows() - 6)) - 1;

    marks.add_by_row(
        rows,
        || Exceptions::with_victim(rows, 0),
        #[inline(always)]
        |with_victim, row, words| {
            let occupied = rows.occupied[row];
            // The cows with a slide that counts whatever the colours, and the slides that may shoot.
            let (mut free, mut closing) = (0_u32, ArrayVec::<_, 40>::new());
            for (from, to) in rows.board.slides(occupied) {
                let (cow, staying) = (variable_of(1 << from, occupied), occupied & !(1 << from));
                if lacking == Lacking::QuietPly && rows.board.completes_mill(staying, to) {
                    closing.push((cow, mills(rows, occupied, staying, to)));
                } else {
                    free |= 1 << cow;
                }
            }
            closing.retain(|(cow, _)| free >> *cow & 1 == 0);
            let with_victim = if closing.is_empty() { &[] } else { with_victim.of(row) };
            let free_within = members(free % 64).fold(0, |any, cow| any | truth::word(cow));

            // Only the words in which no free cow is the mover's need a look.
            let (others, mut index, mut found) = (last_word & !(free as usize >> 6), 0, 0);
            loop {
                let movers = |cow: u8| truth::word_at(cow.into(), index);
                let mut stuck = sliders[index] & !free_within;
                for (cow, pairs) in &closing {
                    let closes = pairs.iter().fold(0, |any, &[a, b]| any | movers(a) & movers(b));
                    stuck &= !movers(*cow) | closes & with_victim[last_word - index].reverse_bits();
                }
                if stuck != 0 {
                    stuck &= wanted.row(row)[index];
                    words[index] |= stuck;
                    found |= stuck;
                }
                index = index.wrapping_sub(others) & others;
                if index == 0 {
                    return found != 0;
                }
            }
        },
    );
}
