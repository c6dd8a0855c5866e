//! The main line of a game that is not drawn, which `length` leaves beside the tables.

use std::fs;

use serde::{Deserialize, Serialize};

use super::{Database, Folder, TableError, book};
use crate::game::{Outcome, Plies, Ply, Position};
use crate::index::Stage;

pub(super) const EXTENSION: &str = "length";
const VERSION: u32 = 1;

/// A whole game from the empty board: a fastest win against a longest defence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MainLine(pub Vec<Ply>);

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// The name of the rule set's folder.
    rules: String,
    plies_to_end: u16,
    line: Vec<String>,
}

impl MainLine {
    pub fn length(&self) -> Plies {
        Plies(self.0.len() as u16)
    }

    /// A file counts only if it plays out to a win of its stated length, which no damaged one does.
    fn read(folder: &Folder, bytes: &[u8]) -> Option<MainLine> {
        let Stored { version, rules, plies_to_end, line } = serde_json::from_slice(bytes).ok()?;
        let line = MainLine(line.iter().map(|ply| ply.parse().ok()).collect::<Option<_>>()?);
        let start = Position::start(*folder.rules());
        let end = line.0.iter().try_fold(start, |position, &ply| position.play(ply).ok())?;
        let is_whole = end.ending()?.outcome() == Outcome::Loss && line.length().0 == plies_to_end;
        (version == VERSION && rules == folder.name() && is_whole).then_some(line)
    }
}

impl Folder {
    /// Handicaps share a folder, so the file is named after the empty board's hands.
    fn main_line_name(&self) -> String {
        format!("{}.{EXTENSION}", Stage::of(&Position::start(*self.rules())).name())
    }

    pub fn main_line(&self) -> Option<MainLine> {
        match self.place() {
            Database::Disk(_) => {
                MainLine::read(self, &fs::read(self.path().join(self.main_line_name())).ok()?)
            }
            _ => self.main_line_on_host().ok()?,
        }
    }

    pub fn main_line_on_host(&self) -> Result<Option<MainLine>, TableError> {
        let name = self.main_line_name();
        let Some(file) = self.hosted(&name) else { return Ok(None) };
        let bytes = file.read(0, file.listed.bytes);
        let bytes = bytes.map_err(TableError::of_host("read", &self.path().join(name)))?;
        Ok(MainLine::read(self, &bytes))
    }

    pub fn main_line_in_book(&self) -> Option<MainLine> {
        MainLine::read(self, book::find(self.name(), &self.main_line_name())?)
    }

    #[cfg(feature = "cli")]
    pub fn save_main_line(&self, line: &MainLine) -> Result<(), TableError> {
        let stored = Stored {
            version: VERSION,
            rules: self.name().to_owned(),
            plies_to_end: line.length().0,
            line: line.0.iter().map(Ply::to_string).collect(),
        };
        let path = self.path().join(self.main_line_name());
        let save = || {
            let file = fs::File::create(&path)?;
            serde_json::to_writer(&file, &stored)?;
            file.sync_all()
        };
        save().map_err(TableError::io("write", &path))
    }
}
