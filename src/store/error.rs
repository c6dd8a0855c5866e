//! What can go wrong with a table file.

use std::io;
use std::path::{Path, PathBuf};

use super::TableInfo;
use super::host::HostFault;

/// A table that cannot be used. Each message names the file, and says what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The file is not the whole, unchanged table that its name promises.
    #[error("{} is damaged: {reason}. `{cure}` replaces it", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// The table that the file should hold.
        table: TableInfo,
        /// What is wrong with it.
        reason: String,
        /// The command that makes it again.
        cure: String,
    },
    /// The file was written by a later release.
    #[error(
        "{} has format version {version}, which is newer than this program reads: upgrade morabaraba, or delete the file and solve again",
        path.display()
    )]
    #[non_exhaustive]
    Newer {
        /// The file.
        path: PathBuf,
        /// The table that the file should hold.
        table: TableInfo,
        /// Its format version.
        version: u32,
    },
    /// The operating system refused, or a host has failed.
    #[error("cannot {action} {}: {cause}. {}", path.display(), advice(cause))]
    #[non_exhaustive]
    Io {
        /// What was tried, such as `read`.
        action: &'static str,
        /// The file or folder, or its address on a host.
        path: PathBuf,
        /// The reason.
        cause: io::Error,
    },
}

/// A folder, a named pipe or a device stands under a table's name.
#[derive(Debug, thiserror::Error)]
#[error("it is not a plain file")]
pub(super) struct NotPlain;

impl TableError {
    /// The message without its suggested command, for a solve that is already replacing the file.
    #[cfg(feature = "cli")]
    pub(crate) fn without_cure(&self) -> String {
        match self {
            TableError::Damaged { path, reason, .. } => {
                format!("{} is damaged: {reason}", path.display())
            }
            other => other.to_string(),
        }
    }

    /// This error with another suggested command, such as one that runs a single step.
    #[cfg(feature = "cli")]
    pub(crate) fn cured_by(self, cure: String) -> TableError {
        match self {
            TableError::Damaged { path, table, reason, .. } => {
                TableError::Damaged { path, table, reason, cure }
            }
            other => other,
        }
    }

    /// Wraps the I/O error of an `action` on `path`. It is meant for `map_err`.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> TableError {
        move |cause| TableError::Io { action, path: path.to_owned(), cause }
    }

    pub(crate) fn of_host(
        action: &'static str,
        url: &Path,
    ) -> impl FnOnce(HostFault) -> TableError {
        move |fault| TableError::io(action, url)(fault.into())
    }
}

fn advice(cause: &io::Error) -> &'static str {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    if let Some(fault) = cause.get_ref().and_then(|cause| cause.downcast_ref::<HostFault>()) {
        return fault.cure();
    }
    match cause.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => {
            "Make room and run the same command again: it goes on from the last finished step"
        }
        _ if cause.get_ref().is_some_and(|cause| cause.is::<NotPlain>()) => {
            "Move it away, and solve again if the table is needed"
        }
        _ => "Check the path and its permissions, or name another folder with --db",
    }
}
