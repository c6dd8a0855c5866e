//! Reading a table file in place.

use std::fs::{File, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use memmap2::Mmap;

use super::header::{ENTRY_BYTES, HEADER_BYTES, Header, VERSION, block_checksum};
use super::{DepthBlock, Description, Folder, OutcomeBlock, ScoreBlock, TableError, TableId};
use crate::index::Layer;

/// A memory-mapped table whose header, block index and description have been checked.
/// Each block is checked when it is read.
pub(crate) struct Table {
    source: Source,
    bytes: Bytes,
    index: std::ops::Range<usize>,
    description: Description,
    layer: &'static Layer,
}

enum Bytes {
    Mapped(Mmap, Stamp),
    InBook(&'static [u8]),
}

/// A file's size, and when it was written.
#[derive(PartialEq)]
struct Stamp(u64, Option<SystemTime>);

impl From<Metadata> for Stamp {
    fn from(file: Metadata) -> Stamp {
        Stamp(file.len(), file.modified().ok())
    }
}

impl std::ops::Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Bytes::Mapped(bytes, _) => bytes,
            Bytes::InBook(bytes) => bytes,
        }
    }
}

/// What an error needs to say about a file.
struct Source {
    path: PathBuf,
    cure: String,
}

impl Source {
    fn damaged(&self, reason: impl Into<String>) -> TableError {
        TableError::Damaged {
            path: self.path.clone(),
            reason: reason.into(),
            cure: self.cure.clone(),
        }
    }
}

impl Table {
    pub(super) fn open(folder: &Folder, id: TableId) -> Result<Option<Table>, TableError> {
        let path = folder.path_of(id);
        let Some(bytes) = map(&path)? else { return Ok(None) };
        Table::check(folder, id, Source { path, cure: folder.cure(id) }, bytes).map(Some)
    }

    pub(super) fn in_book(
        folder: &Folder,
        id: TableId,
        bytes: &'static [u8],
    ) -> Result<Table, TableError> {
        let source = Source {
            path: format!("the opening book's {id}").into(),
            cure: "cargo install --force --locked --path CHECKOUT".to_owned(),
        };
        Table::check(folder, id, source, Bytes::InBook(bytes))
    }

    fn check(
        folder: &Folder,
        id: TableId,
        source: Source,
        bytes: Bytes,
    ) -> Result<Table, TableError> {
        let header = match Header::read(&bytes) {
            Some(header) => header,
            None if bytes.is_empty() => return Err(source.damaged("it is empty")),
            None => return Err(source.damaged("it does not start as a table does")),
        };
        let trailer_start = usize::try_from(header.trailer_start).unwrap_or(usize::MAX);
        let trailer =
            bytes.get(trailer_start..).ok_or_else(|| source.damaged("it is cut short"))?;
        // Every version keeps this checksum, so a flipped bit is never taken for a newer version.
        if header.sealed(trailer) != bytes[..HEADER_BYTES] {
            return Err(
                source.damaged("its header, block index and description fail their checksum")
            );
        }
        if header.version > VERSION {
            return Err(TableError::Newer { path: source.path, version: header.version });
        }

        let index_bytes = (header.blocks as usize).saturating_mul(ENTRY_BYTES);
        let description =
            trailer.get(index_bytes..).and_then(|json| serde_json::from_slice(json).ok());
        let description: Description =
            description.ok_or_else(|| source.damaged("its description is unreadable"))?;
        if description.rules != folder.name() {
            return Err(
                source.damaged(format!("it was solved for other rules, {:?}", description.rules))
            );
        }
        if description.table != id.to_string() {
            return Err(source.damaged(format!("it is another table, {:?}", description.table)));
        }
        let materials = description.counts.iter().map(|count| count.material());
        let counts_fit = materials.eq(id.stage.materials(folder.rules()))
            && description.counts.iter().all(|count| {
                count.wins.saturating_add(count.losses)
                    <= count.material().raw_positions(folder.rules())
            });
        if header.blocks as usize != folder.blocks(id) || !counts_fit {
            return Err(source.damaged("its blocks or counts do not fit its stage"));
        }
        Ok(Table {
            source,
            index: trailer_start..trailer_start + index_bytes,
            bytes,
            description,
            layer: id.stage.layer(folder.rules()),
        })
    }

    pub fn is_in_book(&self) -> bool {
        matches!(self.bytes, Bytes::InBook(_))
    }

    /// Whether its file has been overwritten or replaced since it was opened.
    pub fn is_stale(&self) -> bool {
        let Bytes::Mapped(_, stamp) = &self.bytes else { return false };
        self.source.path.metadata().is_ok_and(|now| Stamp::from(now) != *stamp)
    }

    pub fn layer(&self) -> &'static Layer {
        self.layer
    }

    pub fn description(&self) -> &Description {
        &self.description
    }

    pub fn blocks(&self) -> usize {
        self.index.len() / ENTRY_BYTES
    }

    pub fn outcome_block(&self, number: usize) -> Result<OutcomeBlock, TableError> {
        OutcomeBlock::decode(self.checked_block(number)?, self.layer())
            .ok_or_else(|| self.undecodable(number))
    }

    pub fn depth_block(&self, number: usize) -> Result<DepthBlock, TableError> {
        DepthBlock::decode(self.checked_block(number)?, self.layer())
            .ok_or_else(|| self.undecodable(number))
    }

    pub fn score_block(&self, number: usize) -> Result<ScoreBlock, TableError> {
        ScoreBlock::decode(self.checked_block(number)?, self.layer())
            .ok_or_else(|| self.undecodable(number))
    }

    /// Checks the checksum of every block.
    pub fn check_blocks(&self) -> Result<(), TableError> {
        (0..self.blocks()).try_for_each(|number| self.checked_block(number).map(drop))
    }

    /// An error that blames this file, for a fault that its checksums did not show. A solve looks
    /// only at those, and would leave the file alone.
    pub fn damaged(&self, reason: impl std::fmt::Display) -> TableError {
        self.source.damaged(format!("{reason}, although its checksums hold. Delete it first"))
    }

    fn undecodable(&self, number: usize) -> TableError {
        self.damaged(format!("block {number} does not decode"))
    }

    fn checked_block(&self, number: usize) -> Result<&[u8], TableError> {
        let (words, _) = self.bytes[self.index.clone()].as_chunks();
        let word = |at: usize| words.get(at).copied().map(u64::from_le_bytes);
        let checked = || {
            let start = if number == 0 { HEADER_BYTES as u64 } else { word(2 * number - 2)? };
            let block = self
                .bytes
                .get(usize::try_from(start).ok()?..usize::try_from(word(2 * number)?).ok()?)?;
            (block_checksum(number, block) == word(2 * number + 1)?).then_some(block)
        };
        checked().ok_or_else(|| self.source.damaged(format!("block {number} fails its checksum")))
    }
}

#[allow(unsafe_code)]
fn map(path: &Path) -> Result<Option<Bytes>, TableError> {
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        file => file.map_err(TableError::io("read", path))?,
    };
    let stamp = file.metadata().map_err(TableError::io("read", path))?.into();
    // SAFETY: a mapped file must not change. Tables are written under another name and renamed
    // into place, so not even a solve that replaces this one touches its bytes.
    let bytes = unsafe { Mmap::map(&file) }.map_err(TableError::io("read", path))?;
    Ok(Some(Bytes::Mapped(bytes, stamp)))
}
