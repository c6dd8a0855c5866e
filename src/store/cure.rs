//! The commands that messages offer as their cure.

use std::borrow::Cow;
use std::path::Path;

use super::{Folder, Measure, TableId};
use crate::index::Stage;

impl Folder {
    /// The command that makes a stage's tables, less `--db`.
    pub fn solve_command(&self, stage: Stage) -> String {
        format!("morabaraba solve --rules {} {}", self.rules(), range_flag(stage))
    }

    /// The whole command that replaces a damaged file.
    pub(super) fn cure(&self, id: TableId) -> String {
        let depth = if Measure::End.contents().contains(&id.content) { " --depth end" } else { "" };
        with_db(&(self.solve_command(id.stage) + depth), Some(self.database()))
    }
}

/// The least range of `solve` that reaches `stage`.
pub(crate) fn range_flag(stage: Stage) -> String {
    if stage.is_moving() { format!("--up-to {}", stage.cows) } else { "--all".to_owned() }
}

/// `command` with a `--db` flag, ready for a shell.
pub(crate) fn with_db(command: &str, db: Option<&Path>) -> String {
    db.map_or_else(
        || command.to_owned(),
        |db| format!("{command} --db {}", shell_word(&db.to_string_lossy())),
    )
}

/// `text` as one word of the platform's shell, quoted only if it has to be.
fn shell_word(text: &str) -> Cow<'_, str> {
    let safe_marks = if cfg!(windows) { "_-./:\\" } else { "_-./:,+=@%" };
    if !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || safe_marks.contains(c)) {
        text.into()
    } else if cfg!(windows) {
        format!("\"{text}\"").into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''")).into()
    }
}
