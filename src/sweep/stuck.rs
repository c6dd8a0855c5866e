//! The positions that are lost before any other: the mover is blocked, or can only lose by a
//! shot or a placement.

use arrayvec::ArrayVec;

use super::linker::{mill_pairs, variable_of};
use super::victims::Exceptions;
use super::{Marks, Rows};
use crate::game::FullBoard;
use crate::index::{Slots, members};
use crate::kernel::{Buffer, MillPairs, truth};

/// Which plies a stuck position lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lacking {
    AnyPly,
    /// A slide or flight that shoots nothing.
    QuietPly,
}

/// One thread's means of finding the positions that lack such a ply. A flyer always has a quiet one.
pub(crate) struct Stuck<'a> {
    rows: &'a Rows,
    lacking: Lacking,
    sliders: Buffer,
    with_victim: Exceptions<'a>,
}

impl<'a> Stuck<'a> {
    pub fn new(rows: &'a Rows, lacking: Lacking) -> Stuck<'a> {
        let movers = rows.stage.movers(&rows.rules);
        let sliders =
            rows.by_weight(|cows| movers.contains(&cows) && !rows.board.flies(cows.into()));
        Stuck { rows, lacking, sliders, with_victim: Exceptions::with_victim(rows) }
    }

    pub fn mark(&mut self, chunk: usize, marks: &mut Marks) {
        let Stuck { rows, lacking, .. } = *self;
        let is_full = rows.cows() == rows.rules.board().points().len();
        let is_drawn = is_full && rows.rules.options().full_board == FullBoard::Draw;
        if is_drawn || lacking == Lacking::AnyPly && rows.stage.mover_hand > 0 {
            return;
        }
        let sliders = &self.sliders[..];
        for tile in rows.tiles_of(chunk) {
            let with_victim = self.with_victim.of(&tile).chunks(rows.row_words());
            let starts = tile.in_chunk.clone().step_by(rows.row_words());
            rows.kernel.enter(
                #[inline(always)]
                |_| {
                    for ((row, start), with_victim) in tile.rows.zip(starts).zip(with_victim) {
                        visit_stuck(
                            rows,
                            lacking,
                            rows.occupied[row],
                            with_victim,
                            #[inline(always)]
                            |index, stuck| {
                                if stuck & sliders[index] != 0 {
                                    marks.add_word(start + index, stuck & sliders[index]);
                                }
                            },
                        );
                    }
                },
            );
        }
    }
}

/// Visits the words of a row that can hold a colouring without such a slide, with those colourings.
#[inline(always)]
fn visit_stuck(
    rows: &Rows,
    lacking: Lacking,
    occupied: Slots,
    with_victim: &[u64],
    mut visit: impl FnMut(usize, u64),
) {
    // A free cow has a slide that counts whatever the colours. The other slides may shoot.
    let (board, empty) = (&rows.board, rows.board.empty(occupied));
    let mut free = 0;
    for ends in board.slides(occupied, empty) {
        let may_shoot =
            lacking == Lacking::QuietPly && board.completes_mill(occupied & !ends, ends & empty);
        free |= if may_shoot { 0 } else { ends & occupied };
    }
    let mut closing = ArrayVec::<_, 40>::new();
    for ends in board.slides(occupied & !free, empty) {
        let pairs: MillPairs = mill_pairs(rows, occupied, occupied & !ends, ends & empty).collect();
        closing.push((variable_of(ends & occupied, occupied), pairs));
    }

    // No free cow may be the mover's, which leaves few words.
    let free = rows.kernel.extract(free, occupied);
    let last_word = (1 << rows.cows().saturating_sub(6)) - 1;
    let padding = 64 - (1 << rows.cows().min(6));
    let free_within = members(free % 64).fold(0, |any, cow| any | truth::word(cow));
    let mut index = 0;
    loop {
        let movers = |cow: u8| truth::word_at(cow.into(), index);
        let mut stuck = !free_within;
        for (cow, pairs) in &closing {
            let closes = pairs.iter().fold(0, |any, &[a, b]| any | movers(a) & movers(b));
            stuck &=
                !movers(*cow) | closes & with_victim[last_word - index].reverse_bits() >> padding;
        }
        visit(index, stuck);
        index = truth::next_within(index, last_word & !(free as usize >> 6));
        if index == 0 {
            return;
        }
    }
}
