//! Why a probe has no answer.

use super::Tablebase;
use crate::game::{Position, Rules};
use crate::index::Stage;
use crate::store::{Unsolvable, unsolvable, with_db};

/// Why the tables do not know a position. Each message names the cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unknown {
    /// A table has not been solved.
    #[error("a table is missing. To make it, run: {command}")]
    #[non_exhaustive]
    Unsolved {
        /// The command that makes it.
        command: String,
    },
    /// The solver does not handle this part of the rules.
    #[error("no table can answer this, because {cause}: {cure}")]
    #[non_exhaustive]
    Unsolvable {
        /// What stands in the way.
        cause: &'static str,
        /// The nearest rules that can be solved.
        cure: &'static str,
    },
    /// The position is of another game.
    #[error("the position has the rules {position}, and the tables {tables}: give both the same")]
    #[non_exhaustive]
    OtherRules {
        /// The position's rules.
        position: Rules,
        /// The rules that the tables answer for.
        tables: Rules,
    },
}

impl From<Unsolvable> for Unknown {
    fn from(Unsolvable { cause, cure }: Unsolvable) -> Unknown {
        Unknown::Unsolvable { cause, cure }
    }
}

impl Tablebase {
    /// The reason for a probe of `position` that has given `None`.
    ///
    /// ```
    /// use morabaraba::{Position, Rules, Tablebase};
    ///
    /// let book = Tablebase::book(Rules::default());
    /// let endgame = Position::parse(*book.rules(), "WWW...../B......./..B...B./. w 0,0")?;
    /// assert_eq!(book.outcome(&endgame)?, None);
    /// assert!(book.why_unknown(&endgame).to_string().ends_with("--up-to 6"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn why_unknown(&self, position: &Position) -> Unknown {
        if !self.answers_for(position) {
            return Unknown::OtherRules { position: *position.rules(), tables: *self.rules() };
        }
        let (folder, stage) = (self.folder(), Stage::of(position));
        let database = self.shelf.has_files().then(|| folder.database());
        let command = with_db(&folder.solve_command(stage), database);
        unsolvable(self.rules(), stage.hands()).map_or(Unknown::Unsolved { command }, Unknown::from)
    }
}
