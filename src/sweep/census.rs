//! Counting raw positions by material.

use super::Rows;
use crate::game::MOST_SYMMETRIES;

/// Raw positions, by the number of the mover's cows on the board.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census([u64; 32]);

impl Census {
    /// Counts the bits of a chunk that differ from those of `background`.
    pub fn of_chunk(rows: &Rows, chunk: usize, words: &[u64], background: u64) -> Census {
        rows.kernel.enter(
            #[inline(always)]
            |_| Census::tally(rows, chunk, words, background),
        )
    }

    #[inline(always)]
    fn tally(rows: &Rows, chunk: usize, words: &[u64], background: u64) -> Census {
        // One tally for each number of images that a row can have, and each weight of a line's number.
        let mut census = Census::default();
        let weights = usize::from(rows.layer.row_shift()) - 8;
        let mut tallies = vec![Tally::EMPTY; MOST_SYMMETRIES * weights];
        for (words, &images) in
            words.chunks(rows.row_words()).zip(&rows.images[rows.first_row_of(chunk)..])
        {
            let tallies = &mut tallies[usize::from(images - 1) * weights..];
            for (index, line) in words.as_chunks().0.iter().enumerate() {
                let weight = index.count_ones() as usize;
                tallies[weight].add(line, background);
                if tallies[weight].lines == Tally::MOST_LINES {
                    tallies[weight].empty_into(&mut census.0[weight..], images.into());
                }
            }
        }
        for (index, tally) in tallies.iter_mut().enumerate().filter(|(_, tally)| tally.lines > 0) {
            tally.empty_into(&mut census.0[index % weights..], (1 + index / weights) as u64);
        }
        census
    }

    /// Counts the position at `offset` in a chunk whose rows have these `images`.
    #[inline(always)]
    pub fn add(&mut self, images: &[u8], row_shift: u8, offset: u32) {
        let movers = (offset % (1 << row_shift)).count_ones() as usize;
        self.0[movers % 32] += u64::from(images[offset as usize >> row_shift]);
    }

    pub fn plus(self, other: Census) -> Census {
        Census(std::array::from_fn(|movers| self.0[movers] + other.0[movers]))
    }

    pub fn with_movers(&self, movers: u8) -> u64 {
        self.0[usize::from(movers)]
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}

impl std::iter::Sum for Census {
    fn sum<I: Iterator<Item = Census>>(parts: I) -> Census {
        parts.fold(Census::default(), Census::plus)
    }
}

/// The set bits of several cache lines, added up in byte-wide counters that vectorise.
#[derive(Clone, Copy)]
struct Tally {
    /// For each weight of a bit's number within its byte, a counter for each byte of a line.
    counters: [[u64; 8]; 4],
    lines: u8,
}

impl Tally {
    const EMPTY: Tally = Tally { counters: [[0; 8]; 4], lines: 0 };
    /// A line adds up to three to a counter.
    const MOST_LINES: u8 = u8::MAX / 3;

    #[inline(always)]
    fn add(&mut self, line: &[u64; 8], background: u64) {
        for (index, word) in line.iter().enumerate() {
            for bit in 0..8_usize {
                self.counters[bit.count_ones() as usize][index] +=
                    (word ^ background) >> bit & 0x0101_0101_0101_0101;
            }
        }
        self.lines += 1;
    }

    #[inline(always)]
    fn empty_into(&mut self, counts: &mut [u64], images: u64) {
        for (weight, counters) in self.counters.iter().enumerate() {
            for (byte, &count) in bytemuck::bytes_of(counters).iter().enumerate() {
                counts[weight + byte.count_ones() as usize] += images * u64::from(count);
            }
        }
        *self = Tally::EMPTY;
    }
}
