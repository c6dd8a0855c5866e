//! Which tables a command lacks.

use std::path::Path;

use super::{Folder, Unsolvable, hint, unsolvable};
use crate::game::Position;
use crate::index::{Hands, Stage};

/// As far as a bare `solve` goes: enough for a first look, in well under a minute.
pub(crate) const FIRST_SOLVE_COWS: u8 = 10;

/// Tables that a rule set lacks. Of two such values, the command of the greater makes both.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Missing {
    /// The solver does not handle this part of the rules.
    Unsolvable(Unsolvable),
    /// Tables that have not been solved.
    Unsolved {
        /// The stage that the solve must reach.
        stage: Stage,
        /// The command that reaches it, without `--db`.
        command: String,
    },
}

impl Missing {
    /// The tables whose absence leaves `position`, or one of its plies, unknown.
    pub fn at(folder: &Folder, position: &Position) -> Missing {
        Missing::of_stage(folder, Stage::of(position))
    }

    /// For a folder that holds nothing: the tables of a bare `solve`.
    pub fn of_everything(folder: &Folder) -> Missing {
        let rules = folder.rules();
        let endgame = Missing::first_solve(folder);
        // A board may be too small for any position with empty hands.
        let is_empty = endgame.movers(rules).is_empty();
        Missing::of_stage(
            folder,
            if is_empty { Hands::at_start(rules).with_cows(0) } else { endgame },
        )
    }

    /// The largest stage that a bare `solve` makes.
    pub fn first_solve(folder: &Folder) -> Stage {
        let rules = folder.rules();
        let most = Hands::at_start(rules).total().min(rules.board().points().len());
        Stage::moving(most.clamp(rules.least_endgame(), FIRST_SOLVE_COWS))
    }

    pub fn of_stage(folder: &Folder, stage: Stage) -> Missing {
        match unsolvable(folder.rules(), stage.hands()) {
            Some(part) => Missing::Unsolvable(part),
            None => Missing::Unsolved {
                stage,
                command: hint::stage_command(
                    folder.rules(),
                    stage,
                    folder.has_only_outcomes(),
                    None,
                ),
            },
        }
    }

    /// The command that makes the tables, ready for a shell. `db` is the `--db` that was typed.
    pub fn command(&self, db: Option<&Path>) -> Option<String> {
        let Missing::Unsolved { command, .. } = self else { return None };
        Some(hint::with_db(command, db))
    }

    /// One sentence that says what is missing, and what to do about it.
    pub fn hint(&self, db: Option<&Path>) -> String {
        match self {
            Missing::Unsolvable(Unsolvable { cause, cure }) => hint::cannot_be_solved(cause, cure),
            Missing::Unsolved { command, .. } => hint::table_missing(&hint::with_db(command, db)),
        }
    }
}
