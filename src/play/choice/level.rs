//! Levels of play.

use super::Searcher;

/// How well the program plays.
///
/// Below `Perfect` it sometimes ignores the tables and trusts a short search, so that it errs as
/// a person does: by missing what lies too far ahead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// Often overlooks the very next shot.
    Beginner,
    /// Sees a threat, but not two at once.
    Casual,
    /// Falls for longer combinations.
    Club,
    /// Rarely errs.
    Strong,
    /// Never errs where it has tables, and sets traps.
    #[default]
    Perfect,
}

impl Level {
    /// Every level, from the weakest to the strongest.
    pub const ALL: &[Level] =
        &[Level::Beginner, Level::Casual, Level::Club, Level::Strong, Level::Perfect];

    /// The name that `--level` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Level::Beginner => "beginner",
            Level::Casual => "casual",
            Level::Club => "club",
            Level::Strong => "strong",
            Level::Perfect => "perfect",
        }
    }

    /// The level with this name, in either letter case. The error lists the names.
    #[cfg(feature = "page")]
    pub(crate) fn named(name: &str) -> Result<Level, String> {
        crate::notation::choose(Level::ALL, Level::name, &name.to_lowercase())
            .map_err(|choices| format!("no such level: {choices}"))
    }

    /// The share of plies that are chosen without the tables.
    pub(super) const fn chance_of_ignoring_tables(self) -> f64 {
        match self {
            Level::Beginner => 0.8,
            Level::Casual => 0.6,
            Level::Club => 0.4,
            Level::Strong => 0.2,
            Level::Perfect => 0.0,
        }
    }

    /// Each level sees one ply further than the last.
    pub(crate) const fn searcher(self) -> Searcher {
        Searcher { plies: self as u8 + 1 }
    }
}
