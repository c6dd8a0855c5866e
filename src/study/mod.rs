//! What people and scripts ask of the tables, apart from how it is shown.

mod answer;
mod gap;

pub(crate) use answer::Answer;
pub(crate) use gap::Gap;
