//! A thread's working memory, aligned for the widest vector.

use std::alloc::{Layout, handle_alloc_error};
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use memmap2::MmapMut;

/// Space for a row or a few. It derefs to its words, which start out zero.
pub(crate) enum Buffer {
    Small(Vec<Line>),
    /// The allocator would keep a large one after it is dropped, outside any budget.
    Large(MmapMut),
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line([u64; 8]);

impl Buffer {
    const LEAST_LARGE_BYTES: usize = 1 << 20;

    /// Space for `1 << shift` bits, which must be 512 or more.
    pub fn new(shift: u8) -> Buffer {
        let bytes = 1 << (shift - 3);
        if bytes < Buffer::LEAST_LARGE_BYTES {
            return Buffer::Small(vec![Line::zeroed(); bytes / size_of::<Line>()]);
        }
        let refused =
            |_| handle_alloc_error(Layout::array::<u8>(bytes).unwrap_or(Layout::new::<u8>()));
        Buffer::Large(MmapMut::map_anon(bytes).unwrap_or_else(refused))
    }
}

impl Deref for Buffer {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        match self {
            Buffer::Small(lines) => bytemuck::cast_slice(lines),
            Buffer::Large(bytes) => bytemuck::cast_slice(bytes),
        }
    }
}

impl DerefMut for Buffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        match self {
            Buffer::Small(lines) => bytemuck::cast_slice_mut(lines),
            Buffer::Large(bytes) => bytemuck::cast_slice_mut(bytes),
        }
    }
}
