//! Memory for truth tables, aligned for the widest vector.

use std::io;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, PoisonError};

use memmap2::MmapMut;

/// Memory for planes. A dropped plane's goes back to its pool, since fresh pages cost more than a
/// sweep over them does, above all in a virtual machine.
#[derive(Clone)]
pub(crate) struct PlanePool {
    spare: Arc<Mutex<Vec<MmapMut>>>,
    capacity: usize,
}

impl PlanePool {
    /// A pool for planes of up to `bits` bits. Pages that no plane reaches take no memory.
    pub fn new(bits: u64) -> PlanePool {
        PlanePool { spare: Arc::default(), capacity: (bits / 8) as usize }
    }

    /// `rows` rows of `1 << row_shift` bits each, with arbitrary contents.
    pub fn take(&self, rows: usize, row_shift: u8) -> io::Result<Plane> {
        let spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let memory = spare.map_or_else(|| MmapMut::map_anon(self.capacity), Ok)?;
        // Sweeps jump between rows, and with small pages nearly every jump would miss the TLB.
        // It is only a hint, so a refusal is no error.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        let row_words = 1 << (row_shift - 6);
        Ok(Plane {
            memory: Some(memory),
            bytes: rows * row_words * 8,
            row_words,
            pool: self.clone(),
        })
    }
}

/// Equally long rows, one after another. It derefs to their words.
pub(crate) struct Plane {
    /// Taken only by `drop`.
    memory: Option<MmapMut>,
    bytes: usize,
    row_words: usize,
    pool: PlanePool,
}

impl Plane {
    /// A plane of zeros with memory of its own.
    pub fn new(rows: usize, row_shift: u8) -> io::Result<Plane> {
        PlanePool::new((rows as u64) << row_shift).take(rows, row_shift)
    }

    #[inline(always)]
    pub fn row_words(&self) -> usize {
        self.row_words
    }
}

impl Drop for Plane {
    fn drop(&mut self) {
        self.pool.spare.lock().unwrap_or_else(PoisonError::into_inner).extend(self.memory.take());
    }
}

impl Deref for Plane {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        self.memory.as_ref().map_or(&[], |memory| bytemuck::cast_slice(&memory[..self.bytes]))
    }
}

impl DerefMut for Plane {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        self.memory
            .as_mut()
            .map_or(&mut [], |memory| bytemuck::cast_slice_mut(&mut memory[..self.bytes]))
    }
}

/// Room for a row or a few. It derefs to its words, which start out zero.
pub(crate) struct Buffer {
    padded: Vec<u64>,
    start: usize,
}

impl Buffer {
    const PADDING: usize = 7;

    /// Room for `1 << shift` bits.
    pub fn new(shift: u8) -> Buffer {
        let padded = vec![0; (1 << (shift - 6)) + Buffer::PADDING];
        Buffer { start: padded.as_ptr().align_offset(64), padded }
    }
}

impl Deref for Buffer {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.padded[self.start..][..self.padded.len() - Buffer::PADDING]
    }
}

impl DerefMut for Buffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        let words = self.padded.len() - Buffer::PADDING;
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
