//! A table's bytes, wherever they are, and what an error needs to say about them.

use std::borrow::Cow;
use std::path::PathBuf;

use super::cure::{self, Remains};
use super::header::{HEADER_BYTES, Header, VERSION};
use super::host::HostedFile;
use super::read_at::{MappedFile, ReadAt};
use super::{Database, Folder, TableError, TableId, TableInfo, book, hint};

pub(super) struct TableFile {
    bytes: Box<dyn ReadAt>,
    pub hosted: Option<HostedFile>,
    pub is_in_book: bool,
    path: PathBuf,
    pub folder: Folder,
    pub id: TableId,
}

impl TableFile {
    fn new(folder: &Folder, id: TableId, path: PathBuf, bytes: impl ReadAt + 'static) -> TableFile {
        let bytes = Box::new(bytes);
        TableFile { bytes, hosted: None, is_in_book: false, path, folder: folder.clone(), id }
    }

    /// Gives `None` if there is no such file.
    pub fn open(folder: &Folder, id: TableId) -> Result<Option<TableFile>, TableError> {
        let path = folder.path_of(id);
        if let Database::Disk(_) = folder.place() {
            return TableFile::on_disk(folder, id, path);
        }
        Ok(folder.hosted(&id.to_string()).map(|hosted| TableFile {
            hosted: Some(hosted.clone()),
            ..TableFile::new(folder, id, path, hosted)
        }))
    }

    pub fn on_disk(
        folder: &Folder,
        id: TableId,
        path: PathBuf,
    ) -> Result<Option<TableFile>, TableError> {
        let bytes = MappedFile::open(&path).map_err(TableError::io("read", &path))?;
        Ok(bytes.map(|bytes| TableFile::new(folder, id, path, bytes)))
    }

    pub fn in_book(folder: &Folder, id: TableId) -> Option<TableFile> {
        let bytes = book::find(folder.name(), &id.to_string())?;
        let path = format!("the opening book's {id}").into();
        Some(TableFile { is_in_book: true, ..TableFile::new(folder, id, path, bytes) })
    }

    pub fn size(&self) -> u64 {
        self.bytes.size()
    }

    pub fn is_stale(&self) -> bool {
        self.bytes.is_stale()
    }

    pub fn read_at(&self, offset: u64, length: u64) -> Result<Cow<'_, [u8]>, TableError> {
        self.bytes.read_at(offset, length).map_err(TableError::io("read", &self.path))
    }

    pub fn header(&self) -> Result<Header, TableError> {
        // On a host, the manifest stands in for it, and vouches for the index a page at a time.
        if let Some(hosted) = &self.hosted {
            let blocks = self.folder.blocks(self.id) as u32;
            return Ok(Header {
                version: VERSION,
                blocks,
                trailer_start: hosted.listed.trailer_start,
            });
        }
        self.sealed_header()
    }

    /// The header as the file has it, once its checksum of the whole trailer has held.
    pub fn sealed_header(&self) -> Result<Header, TableError> {
        let size = self.size();
        let header_bytes = self.read_at(0, size.min(HEADER_BYTES as u64))?;
        let header = match Header::read(&header_bytes) {
            Some(header) => header,
            None if size == 0 => return Err(self.damaged("it is empty")),
            None => return Err(self.damaged("it does not start as a table does")),
        };
        let Some(trailer_bytes) = size.checked_sub(header.trailer_start) else {
            return Err(self.damaged("it is cut short"));
        };
        let trailer = self.read_at(header.trailer_start, trailer_bytes)?;
        // Every version keeps this checksum, so a flipped bit is never taken for a newer version.
        if header.sealed(&trailer) != *header_bytes {
            return Err(self.damaged("its header, block index and description fail their checksum"));
        }
        if header.version > VERSION {
            let table = TableInfo::new(self.folder.rules(), self.id);
            return Err(TableError::Newer {
                path: self.path.clone(),
                table,
                version: header.version,
            });
        }
        Ok(header)
    }

    pub fn damaged(&self, reason: impl Into<String>) -> TableError {
        self.fault(reason.into(), Remains::InPlace)
    }

    pub fn fault(&self, reason: String, remains: Remains) -> TableError {
        if let Some(hosted) = &self.hosted {
            return TableError::of_host("read", &self.path)(hosted.changed());
        }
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
