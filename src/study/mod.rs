//! What people and scripts ask of the tables, apart from how it is shown.

mod analysis;
mod answer;
mod choice;
mod finish;
mod gap;
mod stats;
mod words;

pub(crate) use analysis::{Analysis, JudgedPly, outcome_name};
pub(crate) use answer::Answer;
pub use choice::{Choice, Level, Searcher, choose};
pub use finish::Finish;
pub(crate) use gap::Gap;
pub(crate) use stats::{Tally, tallies};
use words::counted;
pub(crate) use words::player_name;
