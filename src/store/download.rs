//! Copying a table from a host. It gets its name only when every checksum has held.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use super::host::HostedFile;
use super::listing::DOWNLOAD;
use super::table_file::TableFile;
use super::{Folder, Table, TableError, TableId, remove_file};

pub(crate) struct Download<'a> {
    from: HostedFile,
    address: PathBuf,
    to: &'a Folder,
    id: TableId,
    unfinished: PathBuf,
}

impl<'a> Download<'a> {
    /// Gives `None` if the host lacks the table, or `to` has a sound one already.
    pub fn new(from: &Folder, to: &'a Folder, id: TableId) -> Result<Option<Self>, TableError> {
        let Some(hosted) = from.hosted(&id.to_string()) else { return Ok(None) };
        if Table::is_sound(to.open(id))? {
            return Ok(None);
        }
        let unfinished = to.path().join(format!("{id}.{DOWNLOAD}"));
        Ok(Some(Download { from: hosted, address: from.path_of(id), to, id, unfinished }))
    }

    pub fn bytes_left(&self) -> u64 {
        self.from.listed.bytes.saturating_sub(self.bytes_here())
    }

    fn bytes_here(&self) -> u64 {
        self.unfinished.metadata().map_or(0, |file| file.len())
    }

    /// Goes on from what an earlier run has left. `advance` hears of each piece's bytes.
    pub fn run(&self, advance: &dyn Fn(u64)) -> Result<(), TableError> {
        let is_resumed = self.bytes_here() > 0;
        self.append_the_rest(advance)?;
        let file = TableFile::on_disk(self.to, self.id, self.unfinished.clone())?;
        if Table::is_sound(file.map(Table::check).transpose())? {
            let path = self.to.path_of(self.id);
            return fs::rename(&self.unfinished, &path).map_err(TableError::io("write", &path));
        }
        remove_file(&self.unfinished)?;
        // What was left may have been torn, or have come from an older file.
        if is_resumed {
            return self.run(advance);
        }
        Err(TableError::of_host("download", &self.address)(self.from.changed()))
    }

    fn append_the_rest(&self, advance: &dyn Fn(u64)) -> Result<(), TableError> {
        let unwritable = || TableError::io("write", &self.unfinished);
        let file = File::options().append(true).create(true).open(&self.unfinished);
        let mut file = file.map_err(unwritable())?;
        let mut offset = self.bytes_here();
        while offset < self.from.listed.bytes {
            let piece = self.from.stream_from(offset);
            let piece = piece.map_err(TableError::of_host("download", &self.address))?;
            file.write_all(&piece).map_err(unwritable())?;
            offset += piece.len() as u64;
            advance(piece.len() as u64);
        }
        file.sync_all().map_err(unwritable())
    }
}
