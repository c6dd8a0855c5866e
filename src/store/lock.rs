//! The right to write in a rule set's folder: in all of it, or only the files of one step.
//!
//! Locks save work, and no value depends on them: a shared file system may not carry them from one
//! machine to another, and each writer has partial files of its own.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

#[cfg(feature = "cli")]
use super::TableId;
use super::listing::{LOCK, remove_file};
use super::{Folder, Role, TableError};

const RETRY: Duration = Duration::from_millis(100);

type TryLock = fn(&File) -> Result<(), TryLockError>;

/// A lock that is held until it is dropped. The operating system releases it however the process
/// ends.
pub(crate) struct Lock {
    _held: Vec<File>,
    step_file: Option<PathBuf>,
}

impl Lock {
    /// Creates and locks the folder, and removes what interrupted writers have left. While another
    /// holds it, `keep_waiting` is asked again and again.
    pub fn folder<E: From<TableError>>(
        folder: &Folder,
        keep_waiting: impl Fn() -> Result<(), E>,
    ) -> Result<Lock, E> {
        let held = wait_for(folder.path(), open_folder, File::try_lock, &keep_waiting)?;
        remove_leftovers(folder, |role| !matches!(role, Role::Table(_)))?;
        Ok(Lock { _held: vec![held], step_file: None })
    }

    /// Locks one `step`, and removes the partial files of the tables that it `owns`. Other steps
    /// can run in the folder at the same time.
    #[cfg(feature = "cli")]
    pub fn step<E: From<TableError>>(
        folder: &Folder,
        step: &str,
        owns: impl Fn(TableId) -> bool,
        keep_waiting: impl Fn() -> Result<(), E>,
    ) -> Result<Lock, E> {
        let shared = wait_for(folder.path(), open_folder, File::try_lock_shared, &keep_waiting)?;
        let path = folder.path().join(format!("{step}.{LOCK}"));
        let own = wait_for(&path, open_lock_file, File::try_lock, &keep_waiting)?;
        remove_leftovers(folder, |role| matches!(role, Role::Partial(table) if owns(table)))?;
        Ok(Lock { _held: vec![own, shared], step_file: Some(path) })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A lock file that cannot be removed is harmless.
        let _ = self.step_file.as_deref().map(remove_file);
    }
}

fn wait_for<E: From<TableError>>(
    path: &Path,
    open: fn(&Path) -> io::Result<File>,
    try_lock: TryLock,
    keep_waiting: impl Fn() -> Result<(), E>,
) -> Result<File, E> {
    loop {
        // The file is opened again for each try, since the lock's holder may have removed it.
        let file = open(path).map_err(TableError::io("create", path))?;
        match try_lock(&file) {
            Err(TryLockError::WouldBlock) => keep_waiting()?,
            Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => {
                return Err(TableError::io("lock", path)(error).into());
            }
            _ => return Ok(file),
        }
        std::thread::sleep(RETRY);
    }
}

/// Where a folder can itself be locked, no lock file is left among the tables.
fn open_folder(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path)?;
    if cfg!(unix) { File::open(path) } else { open_lock_file(&path.with_extension(LOCK)) }
}

fn open_lock_file(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

fn remove_leftovers(folder: &Folder, is_left: impl Fn(Role) -> bool) -> Result<(), TableError> {
    let files = folder.files()?;
    files.iter().filter(|file| is_left(file.role)).try_for_each(|file| remove_file(&file.path))
}
