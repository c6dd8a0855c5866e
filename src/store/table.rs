//! Opening a table file, checking it, and reading its blocks.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[cfg(feature = "solve")]
use super::OutcomeBlock;
use super::codec::plane_of_movers;
use super::cure::{self, Remains};
use super::header::{ENTRY_BYTES, HEADER_BYTES, Header, VERSION, block_checksum};
use super::read_at::{MappedFile, ReadAt};
use super::{
    DepthBlock, Description, Folder, OutcomeLookup, ScoreBlock, TableError, TableId, TableInfo,
    book, hint, unsolvable,
};
#[cfg(feature = "solve")]
use crate::game::Rules;
use crate::index::{Layer, Stage};

/// A table whose header, block index and description have been checked.
/// Each block is checked when it is read.
pub(crate) struct Table {
    file: TableFile,
    /// The offset of the block index in the file.
    index_start: u64,
    blocks: usize,
    #[cfg_attr(not(feature = "solve"), expect(dead_code, reason = "a probe only checks it"))]
    description: Description,
    layer: &'static Layer,
    serial: u64,
    /// Where it is read for a game with fewer cows: the mover's cows in that game's materials.
    narrowed: Option<RangeInclusive<u8>>,
}

/// A file's bytes, and what an error needs to say about the file.
struct TableFile {
    bytes: Box<dyn ReadAt>,
    is_in_book: bool,
    path: PathBuf,
    folder: Folder,
    id: TableId,
}

impl TableFile {
    fn read_at(&self, offset: u64, length: u64) -> Result<Cow<'_, [u8]>, TableError> {
        self.bytes.read_at(offset, length).map_err(TableError::io("read", &self.path))
    }

    fn damaged(&self, reason: impl Into<String>) -> TableError {
        self.fault(reason.into(), Remains::InPlace)
    }

    fn fault(&self, reason: String, remains: Remains) -> TableError {
        TableError::Damaged {
            path: self.path.clone(),
            table: TableInfo::new(self.folder.rules(), self.id),
            reason,
            cure: if self.is_in_book {
                hint::REINSTALL_COMMAND.to_owned()
            } else {
                cure::command(&self.folder, self.id, remains)
            },
        }
    }
}

impl Folder {
    /// Opens a table and checks its header, or gives `None` if there is no such file.
    pub fn open(&self, id: TableId) -> Result<Option<Table>, TableError> {
        if !self.can_hold(id.stage) {
            return Ok(None);
        }
        let path = self.path_of(id);
        let Some(bytes) = MappedFile::open(&path).map_err(TableError::io("read", &path))? else {
            return Ok(None);
        };
        let file =
            TableFile { bytes: Box::new(bytes), is_in_book: false, path, folder: self.clone(), id };
        Table::check(self, id, file).map(Some)
    }

    /// Opens the opening book's copy of a table, or gives `None` if the book has none.
    pub fn open_in_book(&self, id: TableId) -> Result<Option<Table>, TableError> {
        if !self.can_hold(id.stage) {
            return Ok(None);
        }
        let Some(bytes) = book::find(self.name(), &id.to_string()) else { return Ok(None) };
        let file = TableFile {
            bytes: Box::new(bytes),
            is_in_book: true,
            path: format!("the opening book's {id}").into(),
            folder: self.clone(),
            id,
        };
        Table::check(self, id, file).map(Some)
    }

    pub(super) fn can_hold(&self, stage: Stage) -> bool {
        unsolvable(self.rules(), stage.hands()).is_none() && !stage.movers(self.rules()).is_empty()
    }
}

impl Table {
    fn check(folder: &Folder, id: TableId, file: TableFile) -> Result<Table, TableError> {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let size = file.bytes.size();
        let header_bytes = file.read_at(0, size.min(HEADER_BYTES as u64))?;
        let header = match Header::read(&header_bytes) {
            Some(header) => header,
            None if size == 0 => return Err(file.damaged("it is empty")),
            None => return Err(file.damaged("it does not start as a table does")),
        };
        let Some(trailer_bytes) = size.checked_sub(header.trailer_start) else {
            return Err(file.damaged("it is cut short"));
        };
        let trailer = file.read_at(header.trailer_start, trailer_bytes)?;
        // Every version keeps this checksum, so a flipped bit is never taken for a newer version.
        if header.sealed(&trailer) != *header_bytes {
            return Err(file.damaged("its header, block index and description fail their checksum"));
        }
        if header.version > VERSION {
            let table = TableInfo::new(folder.rules(), id);
            return Err(TableError::Newer { path: file.path, table, version: header.version });
        }

        let index_bytes = (header.blocks as usize).saturating_mul(ENTRY_BYTES);
        let description =
            trailer.get(index_bytes..).and_then(|json| serde_json::from_slice(json).ok());
        let description: Description =
            description.ok_or_else(|| file.damaged("its description is unreadable"))?;
        if description.rules != folder.name() {
            return Err(
                file.damaged(format!("it was solved for other rules, {:?}", description.rules))
            );
        }
        if description.table != id.to_string() {
            return Err(file.damaged(format!("it is another table, {:?}", description.table)));
        }
        let materials = description.counts.iter().map(|count| count.material());
        let counts_fit = materials.eq(id.stage.materials(folder.rules()))
            && description.counts.iter().all(|count| {
                count.wins.saturating_add(count.losses)
                    <= count.material().raw_positions(folder.rules())
            });
        if header.blocks as usize != folder.blocks(id) || !counts_fit {
            return Err(file.damaged("its blocks or counts do not fit its stage"));
        }
        Ok(Table {
            file,
            index_start: header.trailer_start,
            blocks: header.blocks as usize,
            description,
            layer: id.stage.layer(folder.rules()),
            serial: OPENED.fetch_add(1, Relaxed),
            narrowed: None,
        })
    }

    pub fn is_in_book(&self) -> bool {
        self.file.is_in_book
    }

    /// A number that no other open table has, not even one of the same file.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// The file that has taken this one's place since it was opened, if any has. It may be the cure
    /// of a fault, or be shorter than the memory map, so that reading on would end the process.
    pub fn replacement(&self) -> Result<Option<Table>, TableError> {
        if self.is_stale() { self.file.folder.open(self.file.id) } else { Ok(None) }
    }

    /// Whether its file has been overwritten, replaced or removed since it was opened.
    pub fn is_stale(&self) -> bool {
        self.file.bytes.is_stale()
    }

    pub fn layer(&self) -> &'static Layer {
        self.layer
    }

    pub fn outcome_lookup(&self, number: usize) -> Result<OutcomeLookup, TableError> {
        OutcomeLookup::decode(&self.checked_block(number)?, self.layer())
            .ok_or_else(|| self.undecodable(number))
    }

    #[cfg(feature = "cli")]
    pub fn outcome_block(&self, number: usize) -> Result<OutcomeBlock, TableError> {
        self.decode_outcomes(number, &self.checked_block(number)?)
    }

    /// Decodes the `bytes` that [`Table::checked_block`] has given.
    #[cfg(feature = "solve")]
    #[inline(always)]
    pub fn decode_outcomes(&self, number: usize, bytes: &[u8]) -> Result<OutcomeBlock, TableError> {
        self.narrow(number, OutcomeBlock::decode(bytes, self.layer), OutcomeBlock::retain)
    }

    pub fn depth_block(&self, number: usize) -> Result<DepthBlock, TableError> {
        let block = DepthBlock::decode(&self.checked_block(number)?, self.layer);
        self.narrow(number, block, DepthBlock::retain)
    }

    #[inline(always)]
    pub fn score_block(&self, number: usize) -> Result<ScoreBlock, TableError> {
        let block = ScoreBlock::decode(&self.checked_block(number)?, self.layer);
        self.narrow(number, block, ScoreBlock::retain)
    }

    /// A block that has been `decoded`, less the materials that a smaller game lacks.
    fn narrow<B>(
        &self,
        number: usize,
        decoded: Option<B>,
        retain: fn(&mut B, &[u64]),
    ) -> Result<B, TableError> {
        let mut block = decoded.ok_or_else(|| self.undecodable(number))?;
        if let Some(movers) = &self.narrowed {
            retain(&mut block, &plane_of_movers(self.layer, number, movers));
        }
        Ok(block)
    }

    /// An error that blames this file, for a fault that its checksums did not show. A solve looks
    /// only at those, and would leave the file alone.
    pub fn damaged(&self, reason: impl std::fmt::Display) -> TableError {
        let reason = format!("{reason}, although its checksums hold. Delete it first");
        self.file.fault(reason, Remains::Deleted)
    }

    pub fn undecodable(&self, number: usize) -> TableError {
        self.damaged(format!("block {number} does not decode"))
    }

    /// A block's bytes, which have passed their checksum.
    pub fn checked_block(&self, number: usize) -> Result<Cow<'_, [u8]>, TableError> {
        let damaged = || self.file.damaged(format!("block {number} fails its checksum"));
        if number >= self.blocks {
            return Err(damaged());
        }
        let start = if number == 0 { HEADER_BYTES as u64 } else { self.entry(number - 1)?.0 };
        let (end, checksum) = self.entry(number)?;
        if end < start || end > self.file.bytes.size() {
            return Err(damaged());
        }
        let block = self.file.read_at(start, end - start)?;
        if block_checksum(number, &block) == checksum { Ok(block) } else { Err(damaged()) }
    }

    /// A block's entry in the index: the offset at which the block ends, and its checksum.
    fn entry(&self, number: usize) -> Result<(u64, u64), TableError> {
        let offset = self.index_start + (number * ENTRY_BYTES) as u64;
        let entry = self.file.read_at(offset, ENTRY_BYTES as u64)?;
        let (words, _) = entry.as_chunks();
        Ok((u64::from_le_bytes(words[0]), u64::from_le_bytes(words[1])))
    }
}

#[cfg(feature = "solve")]
impl Table {
    /// This table with only the materials of `rules`, which may deal fewer cows than its own. Its
    /// blocks and counts are then those of that game's table. The digest stays the file's.
    pub fn narrowed_to(mut self, rules: &Rules) -> Table {
        let stage = self.file.id.stage;
        let movers = stage.movers(rules);
        self.description.counts.retain(|count| movers.contains(&count.mover));
        self.narrowed = (movers != stage.movers(self.file.folder.rules())).then_some(movers);
        self
    }

    pub fn description(&self) -> &Description {
        &self.description
    }

    pub fn blocks(&self) -> usize {
        self.blocks
    }

    /// Checks the checksum of every block.
    pub fn check_blocks(&self) -> Result<(), TableError> {
        (0..self.blocks()).try_for_each(|number| self.checked_block(number).map(drop))
    }
}
