//! The positions that are lost before any other: the mover is blocked, or can only lose by a
//! shot or a placement.

use std::ops::Range;

use super::linker::{mill_pairs, variable_of};
use super::victims::Exceptions;
use super::{Cows, Marks, Rows};
use crate::index::{Slots, members};
use crate::kernel::{Buffer, MillPair, truth};

/// Which plies a stuck position lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lacking {
    AnyPly,
    /// A slide or flight that shoots nothing.
    QuietPly,
}

/// One thread's means of finding the positions that lack such a ply.
pub(crate) struct Stuck<'a> {
    rows: &'a Rows,
    lacking: Lacking,
    /// On a full board, a flyer is as stuck as a slider.
    sliders: Buffer,
    with_victim: Exceptions<'a>,
    closing: Closing,
}

/// The slides of one row that may close a mill.
#[derive(Default)]
struct Closing {
    /// Each one's cow, and where its mills are in `pairs`.
    slides: Vec<(u8, Range<usize>)>,
    pairs: Vec<MillPair>,
}

impl<'a> Stuck<'a> {
    pub fn new(rows: &'a Rows, lacking: Lacking) -> Stuck<'a> {
        let movers = rows.stage.movers(&rows.rules);
        let is_full = rows.stage.is_full(&rows.rules);
        let slides = |cows: u8| is_full || !rows.board.flies(cows.into());
        let sliders = rows.by_weight(|cows| movers.contains(&cows) && slides(cows));
        let with_victim = Exceptions::with_victim(rows);
        Stuck { rows, lacking, sliders, with_victim, closing: Closing::default() }
    }

    pub fn mark(&mut self, chunk: usize, marks: &mut Marks) {
        let Stuck { rows, lacking, .. } = *self;
        let Rows { rules, stage, .. } = rows;
        let can_place = stage.after_placement(rules).is_some();
        if stage.is_all_drawn(rules) || lacking == Lacking::AnyPly && can_place {
            return;
        }
        if lacking == Lacking::QuietPly {
            mark_flyers(rows, chunk, marks);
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
                            &mut self.closing,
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

/// Marks the flyers whose every flight shoots. That takes a board with few empty points.
fn mark_flyers(rows: &Rows, chunk: usize, marks: &mut Marks) {
    let (Some(flyers), board) = (rows.flyers(), &rows.board) else { return };
    let first_row = rows.first_row_of(chunk);
    for row in rows.tiles_of(chunk).flat_map(|tile| tile.rows) {
        let occupied = rows.occupied[row];
        let mut empty = members(board.empty(occupied)).map(|slot| 1 << slot);
        let can_all_close = empty.clone().all(|to| board.completes_mill(occupied, to));
        let Some(to) = empty.next().filter(|_| can_all_close) else { continue };
        for pair in board.partners(occupied, to) {
            // The other two cows, which are the same one for a herd of three.
            let others = || members(occupied & !pair).map(|slot| 1 << slot);
            for mover in others().flat_map(|a| others().map(move |b| pair | a | b)) {
                let cows = Cows { mover, opponent: occupied & !mover };
                let is_quiet = |ends: Slots| !board.completes_mill(mover & !ends, ends & !mover);
                if flyers.contains(&(mover.count_ones() as u8))
                    && board.has_victim(cows.opponent)
                    && cows.find_move(rows, mover, mover, is_quiet).is_none()
                {
                    let row_start = ((row - first_row) as u32) << rows.row_shift();
                    marks.add(row_start | rows.kernel.extract(mover, occupied));
                }
            }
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
    closing: &mut Closing,
    mut visit: impl FnMut(usize, u64),
) {
    // A free cow has a slide that counts whatever the colours. The other slides may shoot.
    let board = &rows.board;
    let empty = rows.board.empty(occupied);
    let mut free = 0;
    for ends in board.slides(occupied, empty) {
        let may_shoot =
            lacking == Lacking::QuietPly && board.completes_mill(occupied & !ends, ends & empty);
        free |= if may_shoot { 0 } else { ends & occupied };
    }
    let Closing { slides, pairs } = closing;
    slides.clear();
    pairs.clear();
    for ends in board.slides(occupied & !free, empty) {
        let first = pairs.len();
        for pair in mill_pairs(rows, occupied, occupied & !ends, ends & empty) {
            pairs.push(pair);
        }
        slides.push((variable_of(ends & occupied, occupied), first..pairs.len()));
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
        for (cow, mills) in &*slides {
            let closes =
                pairs[mills.clone()].iter().fold(0, |any, &[a, b]| any | movers(a) & movers(b));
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
