//! Where the bytes of a table file come from: a memory map, the opening book, or a host.

use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use memmap2::Mmap;

use super::error::NotPlain;
use super::host::HostedFile;

/// A file that can be read at any offset.
///
/// The bounds pass on to `Tablebase`, which callers share between threads.
pub(super) trait ReadAt: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// The size of the file, in bytes.
    fn size(&self) -> u64;

    /// Exactly `length` bytes from `offset` on. Bytes that are in memory already are not copied.
    fn read_at(&self, offset: u64, length: u64) -> io::Result<Cow<'_, [u8]>>;

    /// Whether the file has been overwritten, replaced or removed since it was opened.
    fn is_stale(&self) -> bool {
        false
    }
}

impl ReadAt for &'static [u8] {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, length: u64) -> io::Result<Cow<'_, [u8]>> {
        borrow(self, offset, length)
    }
}

impl ReadAt for HostedFile {
    fn size(&self) -> u64 {
        self.listed.bytes
    }

    fn read_at(&self, offset: u64, length: u64) -> io::Result<Cow<'_, [u8]>> {
        Ok(self.read(offset, length)?.into())
    }
}

pub(super) struct MappedFile {
    bytes: Mmap,
    path: PathBuf,
    when_opened: SizeAndTime,
}

/// A file's size, and when it was written.
#[derive(PartialEq)]
struct SizeAndTime(u64, Option<SystemTime>);

impl From<Metadata> for SizeAndTime {
    fn from(file: Metadata) -> SizeAndTime {
        SizeAndTime(file.len(), file.modified().ok())
    }
}

impl MappedFile {
    /// Gives `None` if there is no such file.
    #[allow(unsafe_code)]
    pub fn open(path: &Path) -> io::Result<Option<MappedFile>> {
        // Opening a named pipe would wait for a writer, for ever.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other(NotPlain));
        }
        let file = match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        let when_opened = file.metadata()?.into();
        // SAFETY: a mapped file must not change. Tables are written under another name and renamed
        // into place, so not even a solve that replaces this one touches its bytes.
        let bytes = unsafe { Mmap::map(&file) }?;
        Ok(Some(MappedFile { bytes, path: path.to_owned(), when_opened }))
    }
}

impl ReadAt for MappedFile {
    fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    fn read_at(&self, offset: u64, length: u64) -> io::Result<Cow<'_, [u8]>> {
        borrow(&self.bytes, offset, length)
    }

    fn is_stale(&self) -> bool {
        !self.path.metadata().is_ok_and(|now| SizeAndTime::from(now) == self.when_opened)
    }
}

fn borrow(bytes: &[u8], offset: u64, length: u64) -> io::Result<Cow<'_, [u8]>> {
    let part = || bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?);
    part().map(Cow::Borrowed).ok_or_else(|| ErrorKind::UnexpectedEof.into())
}
