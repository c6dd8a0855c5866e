//! The newly found positions of one chunk, cheap to go through however few they are.

use bitvec::prelude::*;

use super::{Cows, Rows, Tile};
use crate::index::members;
use crate::kernel::{Buffer, Kernel};

const LINE_WORDS: usize = 8;
/// How many lines ahead to prefetch.
const AHEAD: usize = 12;
/// About how many offsets are listed at a time.
const RUN: usize = 2048;

/// A cache line of a plane.
type Line = [u64; LINE_WORDS];

/// One thread's marks. They are taken, and so cleared, before the thread goes on to another chunk.
pub(crate) struct Marks {
    words: Buffer,
    /// One bit for each line of `words`, set if it may hold a mark.
    lines: BitVec<u64>,
    offsets: Vec<u32>,
}

impl Marks {
    pub fn new(rows: &Rows) -> Marks {
        let words = Buffer::new(rows.chunk_shift());
        Marks { lines: bitvec![u64, Lsb0; 0; words.len() / LINE_WORDS], words, offsets: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.as_raw_slice().iter().all(|&lines| lines == 0)
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline(always)]
    pub fn add_word(&mut self, word: usize, bits: u64) {
        self.words[word] |= bits;
        self.lines.as_raw_mut_slice()[word / LINE_WORDS / 64] |= 1 << (word / LINE_WORDS % 64);
    }

    #[inline(always)]
    pub fn add(&mut self, offset: u32) {
        self.add_word(offset as usize / 64, 1 << (offset % 64));
    }

    /// Adds every copy of a position: a row that a symmetry maps to itself holds several.
    #[inline(always)]
    pub fn add_copies(&mut self, rows: &Rows, kernel: Kernel, chunk: usize, offset: u32) {
        self.add(offset);
        let map = rows.layer.slot_map();
        let bit = (chunk as u64) << rows.chunk_shift() | u64::from(offset);
        let row = (bit >> rows.row_shift()) as usize;
        if usize::from(rows.images[row]) < map.symmetries().len() {
            let occupied = rows.occupied[row];
            let mover = Cows::at(rows, kernel, bit).mover;
            let row_start = offset >> rows.row_shift() << rows.row_shift();
            for symmetry in map.symmetries().filter(|&it| map.image(it, occupied) == occupied) {
                self.add(row_start | kernel.extract(map.image(symmetry, mover), occupied));
            }
        }
    }

    /// The marks of a tile, to be changed at will.
    pub fn of_tile(&mut self, tile: &Tile) -> &mut [u64] {
        self.lines[tile.in_chunk.start / LINE_WORDS..tile.in_chunk.end / LINE_WORDS].fill(true);
        &mut self.words[tile.in_chunk.clone()]
    }

    /// Keeps the marks for which `keeps` gives a 1, from the same words of each of `sets`. A set
    /// that is shorter than the chunk repeats.
    #[inline(always)]
    pub fn retain<const N: usize>(
        &mut self,
        kernel: Kernel,
        sets: [&[u64]; N],
        keeps: impl Fn([u64; N]) -> u64,
    ) {
        let sets: [&[Line]; N] = sets.map(|set| set.as_chunks().0);
        let wraps = sets.map(|set| set.len().next_power_of_two() - 1);
        let marks: &mut [Line] = self.words.as_chunks_mut().0;
        let mut lines = std::mem::take(&mut self.offsets);
        let groups = self.lines.as_raw_mut_slice();
        list_lines(groups, &mut lines);
        groups.fill(0);
        for (index, &line) in lines.iter().enumerate() {
            let line = line as usize;
            let ahead = lines.get(index + AHEAD).map_or(line, |&ahead| ahead as usize);
            let mut theirs = [[0; LINE_WORDS]; N];
            for set in 0..N {
                kernel.prefetch(sets[set], 512 * ahead as u64);
                theirs[set] = sets[set][line & wraps[set]];
            }
            let mut any = 0;
            for (word, marks) in marks[line].iter_mut().enumerate() {
                *marks &= keeps(std::array::from_fn(|set| theirs[set][word]));
                any |= *marks;
            }
            groups[line / 64] |= u64::from(any != 0) << (line % 64);
        }
        self.offsets = lines;
    }

    /// Calls `visit` with the offsets of the marks, a rising run at a time, and with their words.
    #[inline(always)]
    pub fn for_each_run(&mut self, mut visit: impl FnMut(&[u32], &mut [u64])) {
        let words = &mut self.words[..];
        self.offsets.clear();
        let groups = self.lines.as_raw_slice();
        for (group, &lines) in groups.iter().enumerate() {
            for line in members(lines) {
                list_bits(words, (64 * group + line) * LINE_WORDS, &mut self.offsets);
            }
            if self.offsets.len() >= RUN || group + 1 == groups.len() {
                visit(&self.offsets, words);
                self.offsets.clear();
            }
        }
    }

    /// Clears the marks, and flips their bits in each of `planes`, which start at this chunk.
    #[inline(always)]
    pub fn take_into(&mut self, planes: &mut [&mut [u64]]) {
        let marks: &mut [Line] = self.words.as_chunks_mut().0;
        for (group, lines) in self.lines.as_raw_mut_slice().iter_mut().enumerate() {
            for line in members(std::mem::take(lines)).map(|line| 64 * group + line) {
                let new = std::mem::take(&mut marks[line]);
                for plane in planes.iter_mut() {
                    let old: &mut Line = &mut plane.as_chunks_mut().0[line];
                    *old = std::array::from_fn(|word| old[word] ^ new[word]);
                }
            }
        }
    }
}

#[inline(always)]
fn list_lines(groups: &[u64], lines: &mut Vec<u32>) {
    lines.clear();
    for (group, &marked) in groups.iter().enumerate() {
        lines.extend(members(marked).map(|line| (64 * group + line) as u32));
    }
}

/// Appends the offset of each set bit in the line that starts at word `start`.
#[inline(always)]
fn list_bits(words: &[u64], start: usize, offsets: &mut Vec<u32>) {
    let line = &words[start..][..LINE_WORDS];
    let filled =
        (0..LINE_WORDS).fold(0_u8, |filled, index| filled | u8::from(line[index] != 0) << index);
    for index in members(filled) {
        let mut word = line[index % LINE_WORDS];
        let first = 64 * (start + index) as u32;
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
