//! Fetching rows before they are read, since a link can lead anywhere in a plane.

use super::Link;
use super::simd::prefetch;
use super::truth::next_within;

const LINE_BYTES: usize = 64;
/// A row up to this long is fetched at once, and several links ahead.
const SHORT_ROW_BYTES: usize = 512;
const SHORT_ROWS_AHEAD: usize = 6;
const LINKS_AHEAD: usize = 24;

/// Walks the part of the next link's row that will be read, a cache line at each step.
pub(super) struct Lookahead {
    row: *const u8,
    offset: usize,
    free: usize,
}

impl Lookahead {
    /// `links` starts with the one that is about to be read, from rows of `length` vectors.
    #[inline(always)]
    pub fn new<V>(source: &[V], length: usize, links: &[Link]) -> Lookahead {
        prefetch(links.as_ptr().wrapping_add(LINKS_AHEAD));
        let row_bytes = length * size_of::<V>();
        let is_short = row_bytes <= SHORT_ROW_BYTES;
        let later = &links[(if is_short { SHORT_ROWS_AHEAD } else { 1 }).min(links.len() - 1)];
        let row = source.as_ptr().wrapping_add(later.source as usize * length).cast::<u8>();
        if is_short {
            let mut offset = 0;
            while offset < row_bytes {
                prefetch(row.wrapping_add(offset));
                offset += LINE_BYTES;
            }
        }
        // The half in which the pivot is 1 is never read.
        let free = (row_bytes - LINE_BYTES) & !(1 << later.route.pivot.in_source >> 3);
        Lookahead { row, offset: 0, free }
    }

    #[inline(always)]
    pub fn step(&mut self) {
        prefetch(self.row.wrapping_add(self.offset));
        self.offset = next_within(self.offset, self.free);
    }
}
