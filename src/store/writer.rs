//! Writing a table so that it appears whole or not at all.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Seek, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use tempfile::TempPath;

use super::header::{HEADER_BYTES, Header, VERSION, block_checksum};
use super::listing::PARTIAL;
use super::{Count, Description, Digest, Encoded, Folder, TableError, TableId};

/// A table being written. Dropping it unfinished removes the file.
pub(crate) struct TableWriter {
    file: BufWriter<File>,
    partial: TempPath,
    path: PathBuf,
    description: Description,
    index: Vec<u8>,
    hashes: Vec<u128>,
    written: u64,
    /// A scratch file is soon removed, often before the system has written it out. One that a power
    /// cut tears fails its checksums, and is solved again.
    is_synced: bool,
}

impl TableWriter {
    pub fn create(folder: &Folder, id: TableId) -> Result<TableWriter, TableError> {
        // Where locks do not work, two processes may write one table. They must not share a file.
        let tag = RandomState::new().hash_one((std::process::id(), SystemTime::now()));
        let partial = folder.path().join(format!("{id}.{tag:016x}.{PARTIAL}"));
        let path = folder.path_of(id);
        let start = || {
            let mut file = BufWriter::with_capacity(1 << 20, File::create_new(&partial)?);
            file.write_all(&[0; HEADER_BYTES])?;
            Ok((file, TempPath::try_from_path(&partial)?))
        };
        let (file, partial) = start().map_err(TableError::io("write", &path))?;
        let rules = folder.name().to_owned();
        let table = id.to_string();
        let description = Description {
            rules,
            board: folder.custom_board(),
            table,
            digest: Digest::default(),
            counts: Vec::new(),
        };
        let written = HEADER_BYTES as u64;
        Ok(TableWriter {
            file,
            partial,
            path,
            description,
            index: Vec::new(),
            hashes: Vec::new(),
            written,
            is_synced: !id.content.is_scratch(),
        })
    }

    /// Appends the next block.
    pub fn push(&mut self, block: &Encoded) -> Result<(), TableError> {
        self.file.write_all(&block.bytes).map_err(TableError::io("write", &self.path))?;
        self.written += block.bytes.len() as u64;
        self.index.extend(self.written.to_le_bytes());
        self.index.extend(block_checksum(self.hashes.len(), &block.bytes).to_le_bytes());
        self.hashes.push(block.hash);
        Ok(())
    }

    /// The digest of the blocks so far.
    pub fn digest(&self) -> Digest {
        Digest::of_blocks(&self.hashes)
    }

    /// Syncs the file, and only then gives it its name.
    pub fn finish(mut self, digest: Digest, counts: Vec<Count>) -> Result<(), TableError> {
        let path = self.path.clone();
        (self.description.digest, self.description.counts) = (digest, counts);
        self.seal().map_err(TableError::io("write", &path))
    }

    fn seal(mut self) -> io::Result<()> {
        let mut trailer = self.index;
        serde_json::to_writer(&mut trailer, &self.description)?;
        let header = Header {
            version: VERSION,
            blocks: self.hashes.len() as u32,
            trailer_start: self.written,
        };
        self.file.write_all(&trailer)?;
        self.file.rewind()?;
        self.file.write_all(&header.sealed(&trailer))?;
        let file = self.file.into_inner()?;
        if self.is_synced {
            file.sync_all()?;
        }
        drop(file);
        self.partial.persist(&self.path)?;
        // The new name survives a crash only once its folder is synced too.
        #[cfg(unix)]
        if let Some(folder) = self.path.parent() {
            File::open(folder)?.sync_all().or_else(unless_unsupported)?;
        }
        Ok(())
    }
}

/// Some network and FUSE file systems cannot sync a folder. The table is whole all the same.
#[cfg(unix)]
fn unless_unsupported(error: io::Error) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, Unsupported};
    if matches!(error.kind(), InvalidInput | Unsupported) { Ok(()) } else { Err(error) }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_folder_need_not_support_syncing_but_must_not_fail_at_it() {
        const EIO: i32 = 5;
        const EINVAL: i32 = 22;
        assert!(unless_unsupported(io::Error::from_raw_os_error(EINVAL)).is_ok());
        assert!(unless_unsupported(io::Error::from_raw_os_error(EIO)).is_err());
    }
}
