//! Opening a table file, checking it, and reading its blocks.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[cfg(feature = "solve")]
use super::OutcomeBlock;
use super::codec::plane_of_movers;
use super::cure::Remains;
use super::header::{ENTRY_BYTES, HEADER_BYTES, block_checksum};
#[cfg(feature = "cli")]
use super::host::Listed;
use super::table_file::TableFile;
use super::{
    DepthBlock, Description, Folder, OutcomeLookup, ScoreBlock, TableError, TableId, unsolvable,
};
#[cfg(feature = "solve")]
use crate::game::Rules;
use crate::index::{Layer, Stage};

/// On a host, a block that follows so many others is taken for part of a scan, and more are fetched.
const BLOCKS_OF_A_SCAN: usize = 4;
const BLOCKS_AHEAD: usize = 64;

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

impl Folder {
    /// Opens a table and checks its header, or gives `None` if there is no such file.
    pub fn open(&self, id: TableId) -> Result<Option<Table>, TableError> {
        if !self.can_hold(id.stage) {
            return Ok(None);
        }
        TableFile::open(self, id)?.map(Table::check).transpose()
    }

    /// Opens the opening book's copy of a table, or gives `None` if the book has none.
    pub fn open_in_book(&self, id: TableId) -> Result<Option<Table>, TableError> {
        if !self.can_hold(id.stage) {
            return Ok(None);
        }
        TableFile::in_book(self, id).map(Table::check).transpose()
    }

    pub(super) fn can_hold(&self, stage: Stage) -> bool {
        unsolvable(self.rules(), stage.hands()).is_none() && !stage.movers(self.rules()).is_empty()
    }
}

impl Table {
    pub(super) fn check(file: TableFile) -> Result<Table, TableError> {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let folder = &file.folder;
        let id = file.id;
        let header = file.header()?;
        let index_bytes = u64::from(header.blocks) * ENTRY_BYTES as u64;
        let start = file.size().min(header.trailer_start + index_bytes);
        let description = serde_json::from_slice(&file.read_at(start, file.size() - start)?).ok();
        let description: Description =
            description.ok_or_else(|| file.damaged("its description is unreadable"))?;
        if description.rules != folder.name() {
            return Err(
                file.damaged(format!("it was solved for other rules, {:?}", description.rules))
            );
        }
        if description.board != folder.custom_board() {
            return Err(file.damaged("it was solved for another board"));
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
            index_start: header.trailer_start,
            blocks: header.blocks as usize,
            description,
            layer: id.stage.layer(folder.rules()),
            serial: OPENED.fetch_add(1, Relaxed),
            narrowed: None,
            file,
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
        self.file.is_stale()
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
        let Entry { start, length, checksum } = self.entry(number)?;
        let hosted = self.file.hosted.as_ref();
        if hosted.is_some_and(|file| file.is_scanned_at(start, length, BLOCKS_OF_A_SCAN)) {
            let ahead = (number..self.blocks).take(BLOCKS_AHEAD);
            Table::fetch(&ahead.map(|number| (self, number)).collect::<Vec<_>>())?;
        }
        let block = self.file.read_at(start, length)?;
        if block_checksum(number, &block) == checksum {
            Ok(block)
        } else {
            Err(self.failed(number))
        }
    }

    /// Fetches those of the blocks that are on a host, in two waits: for the index, and for them.
    pub fn fetch(blocks: &[(&Table, usize)]) -> Result<(), TableError> {
        let fetch_each = |span_of: fn(&Table, usize) -> Result<Span, TableError>| {
            let mut parts = Vec::new();
            let mut last = None;
            for &(table, number) in blocks {
                let Some(hosted) = &table.file.hosted else { continue };
                let (start, length) = span_of(table, number)?;
                parts.extend(hosted.parts(start, length).map_err(|_| table.failed(number))?);
                last = Some((&hosted.host, table));
            }
            let Some((host, table)) = last else { return Ok(()) };
            let folder = table.file.folder.path();
            host.fetch(&parts).map(drop).map_err(TableError::of_host("read", folder))
        };
        fetch_each(|table, number| Ok(table.span_in_index(number)))?;
        fetch_each(|table, number| table.entry(number).map(|entry| (entry.start, entry.length)))
    }

    fn failed(&self, number: usize) -> TableError {
        self.file.damaged(format!("block {number} fails its checksum"))
    }

    /// A block's entry, together with the entry before it.
    fn span_in_index(&self, number: usize) -> Span {
        let first = number.saturating_sub(1);
        (
            self.index_start + (first * ENTRY_BYTES) as u64,
            ((number + 1 - first) * ENTRY_BYTES) as u64,
        )
    }

    /// The index has each block's end and checksum. A block starts where the one before it ends.
    fn entry(&self, number: usize) -> Result<Entry, TableError> {
        if number >= self.blocks {
            return Err(self.failed(number));
        }
        let (offset, length) = self.span_in_index(number);
        let entries = self.file.read_at(offset, length)?;
        let (words, _) = entries.as_chunks();
        let word = |from_end: usize| u64::from_le_bytes(words[words.len() - from_end]);
        let start = if number == 0 { HEADER_BYTES as u64 } else { word(4) };
        let (end, checksum) = (word(2), word(1));
        if end < start || end > self.index_start {
            return Err(self.failed(number));
        }
        Ok(Entry { start, length: end - start, checksum })
    }
}

/// The start and the length of some bytes of a file.
type Span = (u64, u64);

/// Where a block lies in its file.
struct Entry {
    start: u64,
    length: u64,
    checksum: u64,
}

#[cfg(feature = "cli")]
impl Table {
    /// Opening has done this already, except on a host.
    pub fn check_header(&self) -> Result<(), TableError> {
        self.file.hosted.as_ref().map_or(Ok(()), |_| self.file.sealed_header().map(drop))
    }

    /// What a manifest says of this file.
    pub(super) fn listed(&self) -> Result<Listed, TableError> {
        let trailer = self.file.read_at(self.index_start, self.file.size() - self.index_start)?;
        Ok(Listed::new(self.index_start, &trailer))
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

    /// Whether an attempt to open a table found one with no damage. Other errors are passed on.
    #[cfg(feature = "cli")]
    pub fn is_sound(opened: Result<Option<Table>, TableError>) -> Result<bool, TableError> {
        match opened.and_then(|table| table.map(|it| it.check_blocks()).transpose()) {
            Err(TableError::Damaged { .. }) => Ok(false),
            checked => Ok(checked?.is_some()),
        }
    }
}
