//! Why a value is unknown, and what would make it known.

use std::path::Path;

use crate::game::Position;
use crate::index::{Hands, Stage};
use crate::probe::Unknown;
use crate::store::{Folder, Unsolvable, unsolvable, with_db};

/// As far as a bare `solve` goes: enough for a first look, in well under a minute.
pub(crate) const FIRST_SOLVE_COWS: u8 = 10;

/// What the tables lack. Of two gaps in one rule set, the greater's cure fills both.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    /// The solver does not handle this part of the rules.
    Unsolvable(Unsolvable),
    /// Tables that have not been solved.
    Unsolved {
        /// The stage that the solve must reach.
        stage: Stage,
        /// The command that does so, less `--db`.
        command: String,
    },
}

impl Gap {
    /// The gap that leaves `position`, or one of its plies, unknown.
    pub fn at(folder: &Folder, position: &Position) -> Gap {
        Gap::of_stage(folder, Stage::of(position))
    }

    /// The gap of a folder that holds nothing, with the cure of a first few endgames.
    pub fn of_everything(folder: &Folder) -> Gap {
        Gap::of_stage(folder, Gap::first_solve(folder))
    }

    /// The last of those first few endgames.
    pub fn first_solve(folder: &Folder) -> Stage {
        Stage::moving(Hands::at_start(folder.rules()).total().min(FIRST_SOLVE_COWS))
    }

    pub fn of_stage(folder: &Folder, stage: Stage) -> Gap {
        match unsolvable(folder.rules(), stage.hands()) {
            Some(part) => Gap::Unsolvable(part),
            None => Gap::Unsolved { stage, command: folder.solve_command(stage) },
        }
    }

    /// The command that fills the gap, ready for a shell. `db` is the `--db` that was typed.
    pub fn command(&self, db: Option<&Path>) -> Option<String> {
        let Gap::Unsolved { command, .. } = self else { return None };
        Some(with_db(command, db))
    }

    /// One sentence with the cause and the cure.
    pub fn advice(&self, db: Option<&Path>) -> String {
        match self {
            Gap::Unsolvable(part) => Unknown::from(*part),
            Gap::Unsolved { command, .. } => Unknown::Unsolved { command: with_db(command, db) },
        }
        .to_string()
    }
}
