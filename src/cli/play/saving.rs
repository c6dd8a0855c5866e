//! The file that a game's record is kept in.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::notation::record::{Game, Notation};

/// A file that was new or empty when it was chosen, so that overwriting it loses nobody's work.
pub(super) struct RecordFile(PathBuf);

impl RecordFile {
    pub fn claim(path: PathBuf) -> Result<RecordFile, String> {
        let opened = File::options().append(true).create(true).open(&path);
        match opened.and_then(|file| file.metadata()) {
            Ok(found) if found.len() == 0 => Ok(RecordFile(path)),
            Ok(_) => Err(format!("{} exists already: name a new file", path.display())),
            Err(cause) => Err(cannot_write(&path, &cause)),
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn write(&self, game: &Game) -> Result<(), String> {
        let pgn = game.to_pgn(Notation::Grid).map_err(|error| error.to_string())?;
        fs::write(&self.0, pgn).map_err(|cause| cannot_write(&self.0, &cause))
    }
}

fn cannot_write(path: &Path, cause: &io::Error) -> String {
    format!("cannot write {}: {cause}. Name another file", path.display())
}
