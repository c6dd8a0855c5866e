//! What a database folder holds, by the names of its files.

use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

#[cfg(feature = "cli")]
use super::{
    Database, Description,
    folder::rules_named,
    header::{ENTRY_BYTES, Header},
    read_at::{MappedFile, ReadAt},
};
use super::{Folder, TableError, TableId, main_line};
use crate::index::Stage;

/// The extension of a table that is still being written.
pub(super) const PARTIAL: &str = "partial";
/// The extension of a table that is being downloaded. Unlike a partial file, it is resumed.
pub(super) const DOWNLOAD: &str = "download";
/// The extension of the file that a single step locks.
pub(super) const LOCK: &str = "lock";

#[cfg(feature = "cli")]
const PAGES_AT_ONCE: usize = 1024;

/// A file in a rule set's folder that this program made.
pub(crate) struct OwnFile {
    pub path: PathBuf,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only commands show sizes"))]
    pub bytes: u64,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Table(TableId),
    MainLine,
    Partial(TableId),
    Download,
    Lock,
}

impl Role {
    fn named(name: &str) -> Option<Role> {
        match name.rsplit_once('.')? {
            // The writer's own tag follows the name of the table.
            (tagged, PARTIAL) => {
                let untagged = || TableId::named(tagged.rsplit_once('.')?.0);
                TableId::named(tagged).or_else(untagged).map(Role::Partial)
            }
            (table, DOWNLOAD) => TableId::named(table).map(|_| Role::Download),
            (step, LOCK) => Stage::named(step.split('.').next()?).map(|_| Role::Lock),
            (start, main_line::EXTENSION) => Stage::named(start).map(|_| Role::MainLine),
            _ => TableId::named(name).map(Role::Table),
        }
    }
}

impl Folder {
    /// The rule sets that have a folder in `database`, sorted by name.
    #[cfg(feature = "cli")]
    pub fn all_in(database: &Database) -> Result<Vec<Folder>, TableError> {
        let Database::Disk(path) = database else { return Ok(Folder::all_hosted(database)) };
        let folders = entries(path)?.into_iter().filter(|entry| entry.path().is_dir());
        Ok(folders.filter_map(|entry| Folder::at(&entry.path())).collect())
    }

    /// The rule set whose folder is `path`, if the last part of `path` names one.
    #[cfg(feature = "cli")]
    pub fn at(path: &Path) -> Option<Folder> {
        let name = path.file_name()?.to_str()?;
        let lines = || entries(path).ok()?.iter().find_map(|it| recorded_board(&it.path(), name));
        Some(Folder::new(path.parent()?, rules_named(name, lines)?))
    }

    /// The program's files in the folder, sorted by name. Any other file is the user's, and is left
    /// out.
    pub fn files(&self) -> Result<Vec<OwnFile>, TableError> {
        if let Some(host) = self.place().host() {
            let listed = host.manifest.folders.get(self.name()).into_iter().flatten();
            let own = |name: &str, bytes| {
                Some(OwnFile { role: Role::named(name)?, path: self.path().join(name), bytes })
            };
            return Ok(listed.filter_map(|(name, file)| own(name, file.bytes)).collect());
        }
        let own = |entry: DirEntry| {
            let path = entry.path();
            let role = Role::named(entry.file_name().to_str()?)?;
            // A running solve may have removed it since.
            let bytes = path.metadata().map_or(0, |metadata| metadata.len());
            Some(OwnFile { path, bytes, role })
        };
        Ok(entries(self.path())?.into_iter().filter_map(own).collect())
    }
}

#[cfg(feature = "cli")]
impl Folder {
    /// On a host, fetches together what opening every table would fetch in turn.
    pub fn fetch_descriptions(&self) -> Result<(), TableError> {
        let Some(host) = self.place().host() else { return Ok(()) };
        let mut parts = Vec::new();
        for folder in [self].into_iter().chain(self.lenders()) {
            for file in folder.files()? {
                let Role::Table(id) = file.role else { continue };
                let Some(hosted) = folder.hosted(&id.to_string()) else { continue };
                let start = hosted.listed.trailer_start + (folder.blocks(id) * ENTRY_BYTES) as u64;
                // A fault is left for the opening to report.
                parts.extend(
                    hosted.parts(start, file.bytes.saturating_sub(start)).unwrap_or_default(),
                );
            }
        }
        let fetched = parts.chunks(PAGES_AT_ONCE).try_for_each(|parts| host.fetch(parts).map(drop));
        fetched.map_err(TableError::of_host("read", self.path()))
    }
}

/// The lines of the board, if `path` is a sound table of the folder with that name.
#[cfg(feature = "cli")]
fn recorded_board(path: &Path, folder: &str) -> Option<String> {
    TableId::named(path.file_name()?.to_str()?)?;
    let file = MappedFile::open(path).ok()??;
    let bytes = file.read_at(0, file.size()).ok()?;
    let header = Header::read(&bytes)?;
    let trailer = bytes.get(usize::try_from(header.trailer_start).ok()?..)?;
    let text = trailer.get(header.blocks as usize * ENTRY_BYTES..)?;
    let description: Description = serde_json::from_slice(text).ok()?;
    description
        .board
        .filter(|_| description.rules == folder && bytes.starts_with(&header.sealed(trailer)))
}

/// The entries of `folder`, sorted by name. A folder that does not exist counts as empty.
fn entries(folder: &Path) -> Result<Vec<DirEntry>, TableError> {
    let mut entries = match fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        entries => entries.map_err(TableError::io("list", folder))?,
    };
    entries.sort_by_key(DirEntry::file_name);
    Ok(entries)
}

/// Removes a file. It is no error if the file is already gone.
pub(crate) fn remove_file(path: &Path) -> Result<(), TableError> {
    match fs::remove_file(path) {
        // A read-only file system refuses before it looks for the file.
        Err(_) if matches!(path.try_exists(), Ok(false)) => Ok(()),
        result => result.map_err(TableError::io("remove", path)),
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;

    #[test]
    fn a_folders_name_gives_back_rules_with_that_name() {
        for text in [
            "sotho",
            "tournament",
            "lasker",
            "sotho --cows 5 --all-in-mills none --centre-mills through --flying off",
            "twelve-men --full-board loss",
            "tournament --shot-clock 7",
            "nine-men --cows 12",
            "six-men",
            "twelve-men --board quiet-diagonals --safe-mills off --fewest 1 --flying-at 4",
        ] {
            let folder = Folder::new("tables".as_ref(), text.parse().unwrap());
            assert_eq!(Folder::at(folder.path()).unwrap().rules().to_string(), text);
        }
        for name in ["notes", "sotho_cows-99_shoot-any", "sotho_cows-12_shoot-any_copy"] {
            assert!(Folder::at(&std::path::Path::new("tables").join(name)).is_none(), "{name}");
        }
    }
}
