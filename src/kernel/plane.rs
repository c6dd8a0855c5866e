//! Memory for truth tables, aligned for the widest vector.

use std::io;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;

use memmap2::MmapMut;

/// Equally long rows, one after another. It derefs to their words, which start out zero.
pub(crate) struct Plane {
    memory: MmapMut,
    row_words: usize,
}

impl Plane {
    /// `rows` rows of `1 << row_shift` bits each.
    pub fn new(rows: usize, row_shift: u8) -> io::Result<Plane> {
        let row_words = 1 << (row_shift - 6);
        let memory = MmapMut::map_anon(rows * row_words * 8)?;
        // Sweeps jump between rows, and with small pages nearly every jump would miss the TLB.
        // It is only a hint, so a refusal is no error.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Plane { memory, row_words })
    }

    #[inline(always)]
    pub fn row_words(&self) -> usize {
        self.row_words
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u64] {
        &self[row * self.row_words..][..self.row_words]
    }

    #[inline(always)]
    pub fn contains(&self, bit: u64) -> bool {
        self[(bit / 64) as usize] >> (bit % 64) & 1 == 1
    }
}

impl Deref for Plane {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        bytemuck::cast_slice(&self.memory)
    }
}

impl DerefMut for Plane {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }
}

/// Room for one row. It derefs to its words, which start out zero.
pub(crate) struct RowBuffer {
    padded: Vec<u64>,
    start: usize,
}

impl RowBuffer {
    const PADDING: usize = 7;

    /// A row of `1 << row_shift` bits.
    pub fn new(row_shift: u8) -> RowBuffer {
        let padded = vec![0; (1 << (row_shift - 6)) + RowBuffer::PADDING];
        RowBuffer { start: padded.as_ptr().align_offset(64), padded }
    }
}

impl Deref for RowBuffer {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.padded[self.start..][..self.padded.len() - RowBuffer::PADDING]
    }
}

impl DerefMut for RowBuffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        let words = self.padded.len() - RowBuffer::PADDING;
        &mut self.padded[self.start..][..words]
    }
}

/// Lets several threads set bits anywhere in `words`.
#[allow(unsafe_code)]
pub(crate) fn as_atomic(words: &mut [u64]) -> &[AtomicU64] {
    assert!(words.as_ptr().cast::<AtomicU64>().is_aligned());
    // SAFETY: an `AtomicU64` is laid out as a `u64`, the alignment is checked above, and the
    // exclusive borrow rules out any other access while the result lives.
    unsafe { &*(std::ptr::from_mut(words) as *const [AtomicU64]) }
}
