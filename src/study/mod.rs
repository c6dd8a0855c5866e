//! What people and scripts ask of the tables, apart from how it is shown.

mod answer;
mod gap;
mod stats;

pub(crate) use answer::Answer;
pub(crate) use gap::Gap;
pub(crate) use stats::{Tally, tallies};
