//! Computing tables by retrograde analysis. It needs the `solve` feature.

// `moving` and `placing` hold the mathematics, and the rest serves them.

mod bans;
mod census;
mod counts;
mod cows;
mod error;
mod estimate;
mod graph;
mod job;
mod journal;
mod links;
mod marks;
mod moving;
mod outcomes;
mod placing;
mod plan;
mod pre;
mod progress;
mod resources;
mod rows;
mod run;
#[cfg(feature = "cli")]
mod run_alone;
mod shots;
mod slot_board;
mod solver;
mod sparse;
mod step;
mod stepper;
mod stuck;
mod tables;

pub use error::SolveError;
pub(crate) use graph::{Graph, Node};
pub(crate) use job::Job;
pub use job::{Depth, Keep, Range};
pub(crate) use plan::Plan;
pub(crate) use progress::Event;
pub use progress::Progress;
pub(crate) use resources::{Bytes, Room};
#[cfg(feature = "cli")]
pub(crate) use run_alone::StepError;
pub use solver::Solver;
pub(crate) use solver::{MOST_THREADS, cores};
pub(crate) use step::Step;

#[cfg(test)]
mod tests;
