//! A plane: one truth table for each row of a layer.

use std::ops::{Deref, DerefMut};

use super::Pages;

/// Equally long rows, one after another. It derefs to their words.
pub(crate) struct Plane {
    pub pages: Pages,
    row_words: usize,
}

impl Plane {
    /// `pages` hold rows of `1 << row_shift` bits.
    pub fn new(pages: Pages, row_shift: u8) -> Plane {
        Plane { pages, row_words: 1 << (row_shift - 6) }
    }

    #[inline(always)]
    pub fn row_words(&self) -> usize {
        self.row_words
    }
}

impl Deref for Plane {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        bytemuck::cast_slice(&self.pages)
    }
}

impl DerefMut for Plane {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.pages)
    }
}
