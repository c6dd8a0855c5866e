//! Why a probe has no answer.

use super::Tablebase;
use crate::game::{Position, Rules};
use crate::index::Stage;
use crate::store::{Content, Database, TableInfo, Unsolvable, hint, unsolvable};

/// Why the tables do not know a position. Each message says what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unknown {
    /// A table has not been solved.
    #[error("{}", hint::table_missing(command))]
    #[non_exhaustive]
    Unsolved {
        /// The table for the position's own hands and number of cows. The probe may need the tables
        /// that play leads to as well.
        table: TableInfo,
        /// The command that makes the table, and those that it depends on.
        command: String,
    },
    /// The solver does not handle this part of the rules.
    #[error("{}", hint::cannot_be_solved(cause, cure))]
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

impl Tablebase {
    /// The reason for a probe of `position` that has given `None`.
    ///
    /// ```
    /// use morabaraba::{Position, Rules, TableKind, Tablebase, Unknown};
    ///
    /// let book = Tablebase::book(Rules::default());
    /// let endgame = Position::parse(*book.rules(), "WWW...../B......./..B...B./. w 0,0")?;
    /// assert_eq!(book.outcome(&endgame)?, None);
    /// assert!(book.why_unknown(&endgame).to_string().ends_with("--up-to 6"));
    ///
    /// let Unknown::Unsolved { table, .. } = book.why_unknown(&endgame) else { unreachable!() };
    /// assert_eq!((table.hands, table.cows, table.kind), ([0, 0], 6, TableKind::Outcomes));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn why_unknown(&self, position: &Position) -> Unknown {
        if !self.answers_for(position) {
            return Unknown::OtherRules { position: *position.rules(), tables: *self.rules() };
        }
        let stage = Stage::of(position);
        if let Some(Unsolvable { cause, cure }) = unsolvable(self.rules(), stage.hands()) {
            return Unknown::Unsolvable { cause, cure };
        }
        // Under a running shot clock, the outcome also depends on `plies_to_shot`.
        let has = |content| matches!(self.table(position, content), Ok(Some(_)));
        let lacks_depth =
            position.setup().clock > 0 && has(Content::Outcomes) && !has(Content::PliesToShot);
        let content = if lacks_depth { Content::PliesToShot } else { Content::Outcomes };
        let is_on_disk = matches!(self.folder().place(), Database::Disk(_));
        let database = is_on_disk.then(|| self.folder().database());
        let outcomes_only = self.folder().has_only_outcomes();
        Unknown::Unsolved {
            table: TableInfo::new(self.rules(), content.of(stage)),
            command: hint::stage_command(self.rules(), stage, outcomes_only, database),
        }
    }
}
