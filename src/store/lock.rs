//! The right to write in a rule set's folder.

use std::fs::{self, File, TryLockError};
use std::io;

use super::writer::PARTIAL;
use super::{Folder, TableError};

/// Held for a whole solve. The operating system releases it however the process ends.
pub(crate) struct FolderLock {
    _held: File,
}

impl FolderLock {
    /// Creates and locks the folder, calling `on_wait` first if another solve holds it. Then
    /// removes the half-written files that an interrupted solve has left.
    pub fn acquire(folder: &Folder, on_wait: impl FnOnce()) -> Result<FolderLock, TableError> {
        let path = folder.path();
        fs::create_dir_all(path).map_err(TableError::io("create", path))?;
        let lock = || {
            // Where a folder can itself be locked, no lock file is left among the tables.
            let file = if cfg!(unix) {
                File::open(path)?
            } else {
                File::create(path.with_extension("lock"))?
            };
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) => {
                    on_wait();
                    file.lock()?;
                }
            }
            Ok(file)
        };
        let held = lock().map_err(TableError::io("lock", path))?;
        remove_partial_files(folder).map_err(TableError::io("clean up", path))?;
        Ok(FolderLock { _held: held })
    }
}

fn remove_partial_files(folder: &Folder) -> io::Result<()> {
    for entry in fs::read_dir(folder.path())? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == PARTIAL) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
