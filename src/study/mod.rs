//! What people and scripts ask of the tables, with the words, JSON and pictures of the answers.
//! The command line and the server share it.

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

pub(crate) use analysis::{Analysis, JudgedPly};
pub(crate) use answer::Answer;
pub use choice::{Choice, Level, Searcher, choose};
pub(crate) use compare::{Comparison, compare};
pub(crate) use find::{Filter, Search};
pub use finish::Finish;
pub(crate) use gap::{FIRST_SOLVE_COWS, Gap};
pub(crate) use histogram::{Histogram, histograms};
pub(crate) use holdings::Holdings;
pub(crate) use line::{Line, Stop};
pub(crate) use picture::{draw_heat_map, draw_histogram};
pub(crate) use scope::{Key, Part, Scope, Span};
pub(crate) use stats::{OUTCOMES, Tally, count_up_to_symmetry, tallies};
pub(crate) use stored::{Until, absence, counts_of, stored};
pub(crate) use words::{counted, outcome_name, player_name};
