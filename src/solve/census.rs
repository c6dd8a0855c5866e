//! Counting raw positions by material.

use rayon::prelude::*;

use super::rows::Rows;
use crate::kernel::{Plane, truth};

/// Raw positions, by the number of the mover's cows on the board.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Census([u64; 32]);

impl Census {
    /// Counts the bits of a whole plane that differ from those of `background`.
    pub fn of_plane(rows: &Rows, plane: &Plane, background: u64) -> Census {
        let count = |(chunk, words)| {
            rows.kernel.enter(
                #[inline(always)]
                |_| Census::of_chunk(rows, chunk, words, background),
            )
        };
        plane
            .par_chunks(rows.chunk_words())
            .enumerate()
            .map(count)
            .reduce(Census::default, Census::plus)
    }

    #[inline(always)]
    pub fn of_chunk(rows: &Rows, chunk: usize, words: &[u64], background: u64) -> Census {
        // Sixteen vectors with the same number of set bits in their index go to the same counters.
        let mut census = Census::default();
        for (words, &images) in
            words.chunks(rows.row_words()).zip(&rows.images[rows.first_row_of(chunk)..])
        {
            for (index, line) in words.as_chunks::<8>().0.iter().enumerate() {
                if line.iter().fold(0, |any, word| any | word ^ background) == 0 {
                    continue;
                }
                let mut within = [0; 10];
                for (place, word) in line.iter().enumerate() {
                    for (weight, bits) in truth::WEIGHTS.iter().enumerate() {
                        within[place.count_ones() as usize + weight] +=
                            ((word ^ background) & bits).count_ones();
                    }
                }
                for (count, found) in census.0[index.count_ones() as usize..].iter_mut().zip(within)
                {
                    *count += u64::from(found * u32::from(images));
                }
            }
        }
        census
    }

    /// Counts the positions at these offsets in a chunk.
    #[inline(always)]
    pub fn of_offsets(rows: &Rows, chunk: usize, offsets: &[u32]) -> Census {
        let (images, shift) = (&rows.images[rows.first_row_of(chunk)..], rows.layer.row_shift());
        let mut census = Census::default();
        for &offset in offsets {
            census.0[(offset % (1 << shift)).count_ones() as usize % 32] +=
                u64::from(images[offset as usize >> shift]);
        }
        census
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
