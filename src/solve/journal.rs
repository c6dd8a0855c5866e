//! The positions that each level settles: the next level's frontier, and in the end the depths.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::census::Census;
use crate::game::{Outcome, Plies};
use crate::kernel::Plane;
use crate::store::TableError;

/// Longer lists go to a scratch file, so that memory does not depend on the game's depths.
const LONGEST_IN_MEMORY: usize = 1024;
/// Stands for a gap that does not fit a byte. The whole offset follows.
const FAR: u8 = u8::MAX;

/// Which level settled each position of a layer.
pub(super) struct Depths {
    pub levels: Vec<Level>,
    /// The wins in 3 and losses in 4. Like the wins in 1 and losses in 2, they are too many to list.
    pub second: Option<Plane>,
}

/// The positions of one outcome and depth.
pub(super) struct Level {
    pub outcome: Outcome,
    pub depth: Plies,
    pub census: Census,
    /// One list for each chunk, unless the depth is one of the most common.
    pub lists: Option<Vec<List>>,
}

impl Level {
    pub fn of_chunks(outcome: Outcome, depth: Plies, chunks: Vec<(Census, List)>) -> Level {
        let census =
            chunks.iter().fold(Census::default(), |total, (census, _)| total.plus(*census));
        Level {
            outcome,
            depth,
            census,
            lists: Some(chunks.into_iter().map(|(_, list)| list).collect()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.census.total() == 0
    }
}

/// Rising offsets in a chunk, as the gaps between them.
pub(super) enum List {
    InMemory(Box<[u8]>),
    OnDisk { start: u64, length: usize },
}

impl Default for List {
    fn default() -> List {
        List::InMemory(Box::default())
    }
}

/// A scratch file without a name, which the operating system removes however the process ends.
pub(super) struct Journal {
    file: Mutex<File>,
    folder: PathBuf,
}

impl Journal {
    pub fn create(folder: &Path) -> Result<Journal, TableError> {
        let file = tempfile::tempfile_in(folder)
            .map_err(TableError::io("write a scratch file in", folder))?;
        Ok(Journal { file: Mutex::new(file), folder: folder.to_owned() })
    }

    pub fn write(&self, offsets: &[u32], bytes: &mut Vec<u8>) -> Result<List, TableError> {
        if bytes.len() < 5 * offsets.len() {
            bytes.resize(5 * offsets.len(), 0);
        }
        let (mut length, mut previous) = (0, 0);
        for &offset in offsets {
            let gap = (offset - previous).min(FAR.into()) as u8;
            let entry = &mut bytes[length..][..5];
            entry[0] = gap;
            entry[1..].copy_from_slice(&offset.to_le_bytes());
            length += if gap == FAR { 4 } else { 1 };
            previous = offset;
        }
        if length <= LONGEST_IN_MEMORY {
            return Ok(List::InMemory(bytes[..length].into()));
        }
        self.with_file("write a scratch file in", |file| {
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(&bytes[..length])?;
            Ok(List::OnDisk { start, length })
        })
    }

    /// Calls `visit` with each offset of the list.
    #[inline(always)]
    pub fn read(
        &self,
        list: &List,
        buffer: &mut Vec<u8>,
        mut visit: impl FnMut(u32),
    ) -> Result<(), TableError> {
        let mut bytes = match *list {
            List::InMemory(ref bytes) => &bytes[..],
            List::OnDisk { start, length } => {
                buffer.resize(length, 0);
                self.with_file("read a scratch file in", |file| {
                    file.seek(SeekFrom::Start(start))?;
                    file.read_exact(buffer)
                })?;
                buffer
            }
        };
        let mut offset = 0;
        loop {
            (offset, bytes) = match *bytes {
                [FAR, a, b, c, ref rest @ ..] => (u32::from_le_bytes([a, b, c, 0]), rest),
                [gap, ref rest @ ..] => (offset + u32::from(gap), rest),
                [] => return Ok(()),
            };
            visit(offset);
        }
    }

    fn with_file<T>(
        &self,
        action: &'static str,
        work: impl FnOnce(&mut File) -> io::Result<T>,
    ) -> Result<T, TableError> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut file).map_err(TableError::io(action, &self.folder))
    }
}
