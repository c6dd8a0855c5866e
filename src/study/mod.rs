//! What people and scripts ask of the tables, apart from how it is shown.

mod analysis;
mod answer;
mod burnside;
mod choice;
mod compare;
mod find;
mod finish;
mod gap;
mod histogram;
mod holdings;
mod line;
mod picture;
mod scan;
mod scope;
mod stats;
mod stored;
mod words;

pub(crate) use analysis::{Analysis, JudgedPly, outcome_name};
pub(crate) use answer::Answer;
pub use choice::{Choice, Level, Searcher, choose};
pub(crate) use compare::{Comparison, compare};
pub(crate) use find::{Filter, Search};
pub use finish::Finish;
pub(crate) use gap::Gap;
pub(crate) use histogram::{Histogram, histograms};
pub(crate) use holdings::Holdings;
pub(crate) use line::{Line, Stop};
pub(crate) use picture::{draw_heat_map, draw_histogram};
pub(crate) use scope::{Key, Part, Scope, Span};
pub(crate) use stats::{OUTCOMES, Tally, count_up_to_symmetry, tallies};
pub(crate) use stored::{Until, absence, counts_of, stored};
pub(crate) use words::{counted, player_name};
