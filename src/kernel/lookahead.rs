//! Fetching rows before they are read, since a link can lead anywhere in a plane.

use super::simd::prefetch;
use super::truth::next_within;
use super::{Link, LinkList};

const LINE_BYTES: usize = 64;
/// A row up to this long is fetched at once, and several links ahead.
const SHORT_ROW_BYTES: usize = 512;
const SHORT_ROWS_AHEAD: usize = 6;
const LINKS_AHEAD: usize = 48;

/// Walks the part of the next link's row that will be read, a cache line at each step.
#[derive(Clone, Copy)]
pub(super) struct Lookahead {
    row: *const u8,
    offset: usize,
    free: usize,
}

impl Lookahead {
    /// The link whose row to fetch while the first of `links` is read, from rows of `row_bytes`.
    #[inline(always)]
    pub fn later_link(links: &[Link], row_bytes: usize) -> &Link {
        prefetch(links.as_ptr().wrapping_add(LINKS_AHEAD));
        let ahead = if row_bytes <= SHORT_ROW_BYTES { SHORT_ROWS_AHEAD } else { 1 };
        links.get(ahead).unwrap_or(&links[0])
    }

    #[inline(always)]
    pub fn new<V>(source: &[V], row_bytes: usize, list: LinkList<'_>, later: &Link) -> Lookahead {
        let row = source.as_ptr().cast::<u8>().wrapping_add(later.source as usize * row_bytes);
        // The first step fetches the first line.
        let mut offset = LINE_BYTES;
        while offset < row_bytes && row_bytes <= SHORT_ROW_BYTES {
            prefetch(row.wrapping_add(offset));
            offset += LINE_BYTES;
        }
        // The half in which the pivot is 1 is never read.
        let unread = 1_usize.wrapping_shl(list.route(later).source_pivot.into()) >> 3;
        Lookahead { row, offset: 0, free: (row_bytes - LINE_BYTES) & !unread }
    }

    #[inline(always)]
    pub fn step(&mut self) {
        prefetch(self.row.wrapping_add(self.offset));
        self.offset = next_within(self.offset, self.free);
    }
}
