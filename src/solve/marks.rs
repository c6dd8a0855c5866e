//! A plane of newly found positions, cheap to go through however few they are.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bitvec::prelude::*;
use rayon::prelude::*;

use super::SolveError;
use super::rows::{Rows, Tile};
use crate::index::members;
use crate::kernel::{Kernel, Plane, as_atomic};

pub(super) const LINE_WORDS: usize = 8;
const LINE_BITS: u64 = 64 * LINE_WORDS as u64;

pub(super) struct Marks {
    plane: Plane,
    /// One bit for each cache line of the plane, set if it may hold a mark.
    lines: BitVec<u64>,
    chunk_words: usize,
}

/// The marks of one chunk of rows.
pub(super) struct ChunkMarks<'a> {
    pub chunk: usize,
    pub words: &'a mut [u64],
    lines: &'a mut [u64],
}

/// Marks that any thread can set.
pub(super) struct SharedMarks<'a> {
    words: &'a [AtomicU64],
    lines: &'a [AtomicU64],
}

impl Marks {
    pub fn new(rows: &Rows) -> Result<Marks, SolveError> {
        let plane = rows.plane_of(0)?;
        let lines = bitvec![u64, Lsb0; 0; plane.len() / LINE_WORDS];
        Ok(Marks { plane, lines, chunk_words: rows.chunk_words() })
    }

    pub fn chunks(&mut self) -> impl IndexedParallelIterator<Item = ChunkMarks<'_>> {
        let lines =
            self.lines.as_raw_mut_slice().par_chunks_mut(self.chunk_words / LINE_WORDS / 64);
        let chunks = self.plane.par_chunks_mut(self.chunk_words).zip(lines).enumerate();
        chunks.map(|(chunk, (words, lines))| ChunkMarks { chunk, words, lines })
    }

    pub fn plane(&self) -> &Plane {
        &self.plane
    }

    /// Clears the marks at these colourings of every row.
    pub fn clear(&mut self, colourings: &[u64]) {
        self.chunks().for_each_init(Vec::new, |lines, marks| {
            marks.list_lines(lines);
            for word in lines.iter().flat_map(|&start| start..start + LINE_WORDS) {
                marks.words[word] &= !colourings[word % colourings.len()];
            }
        });
    }

    pub fn shared(&mut self) -> SharedMarks<'_> {
        SharedMarks {
            words: as_atomic(&mut self.plane),
            lines: as_atomic(self.lines.as_raw_mut_slice()),
        }
    }

    /// Lets `work` add marks to each tile, given a thread's own `state`. It says whether it may
    /// have added any.
    pub fn add_by_tile<S>(
        &mut self,
        rows: &Rows,
        state: impl Fn() -> S + Send + Sync,
        work: impl Fn(&mut S, &Tile, &mut [u64]) -> bool + Sync,
    ) {
        self.chunks().for_each_init(state, |state, ChunkMarks { chunk, words, lines }| {
            for ((tile, words), lines) in rows
                .tiles(chunk, words)
                .zip(lines.chunks_mut(rows.tile(0).words().div_ceil(64 * LINE_WORDS)))
            {
                if work(state, &tile, words) {
                    rows.kernel.enter(
                        #[inline(always)]
                        |_| note_lines(words, lines),
                    );
                }
            }
        });
    }
}

/// Sets the bit of each line that holds a mark.
#[inline(always)]
fn note_lines(words: &[u64], lines: &mut [u64]) {
    for (group, marked) in words.as_chunks::<LINE_WORDS>().0.chunks(64).zip(lines) {
        for (index, line) in group.iter().enumerate() {
            *marked |= u64::from(line.iter().fold(0, |any, word| any | word) != 0) << index;
        }
    }
}

impl ChunkMarks<'_> {
    /// Marks `bits` of a word.
    #[inline(always)]
    pub fn add(&mut self, word: usize, bits: u64) {
        self.words[word] |= bits;
        self.lines[word / LINE_WORDS / 64] |= u64::from(bits != 0) << (word / LINE_WORDS % 64);
    }

    /// Lists the first word of each line that may hold a mark.
    #[inline(always)]
    pub fn list_lines(&self, starts: &mut Vec<usize>) {
        starts.clear();
        for (index, &lines) in self.lines.iter().enumerate() {
            starts.extend(members(lines).map(|line| (64 * index + line) * LINE_WORDS));
        }
    }

    /// Records that every marked line has been cleared.
    pub fn forget_lines(&mut self) {
        self.lines.fill(0);
    }
}

impl SharedMarks<'_> {
    #[inline(always)]
    pub fn prefetch(&self, kernel: Kernel, bit: u64) {
        kernel.prefetch(self.words, bit);
        kernel.prefetch(self.lines, bit / LINE_BITS);
    }

    #[inline(always)]
    pub fn mark(&self, bit: u64) {
        for (words, bit) in [(self.words, bit), (self.lines, bit / LINE_BITS)] {
            let (word, mask) = (&words[(bit / 64) as usize], 1 << (bit % 64));
            if word.load(Relaxed) & mask == 0 {
                word.fetch_or(mask, Relaxed);
            }
        }
    }
}

/// Appends the offset of each set bit in the line that starts at word `start`.
#[inline(always)]
pub(super) fn list_bits(words: &[u64], start: usize, offsets: &mut Vec<u32>) {
    let line = &words[start..][..LINE_WORDS];
    let filled =
        (0..LINE_WORDS).fold(0_u8, |filled, index| filled | u8::from(line[index] != 0) << index);
    for index in members(filled) {
        let (mut word, first) = (line[index % LINE_WORDS], 64 * (start + index) as u32);
        // Writing four at a time, whatever the word holds, saves mispredicting the last.
        let end = offsets.len() + word.count_ones() as usize;
        while word != 0 {
            offsets.extend_from_slice(&[(); 4].map(|()| {
                let offset = first + word.trailing_zeros();
                word &= word.wrapping_sub(1);
                offset
            }));
        }
        offsets.truncate(end);
    }
}
