//! Computing tables by retrograde analysis. It needs the `solve` feature.

// This folder runs a plan. The mathematics is in `retro`, and the choice of steps in `plan`.

mod counts;
#[cfg(feature = "cli")]
mod length;
mod load;
mod progress;
mod run;
#[cfg(feature = "cli")]
mod run_alone;
mod save;
mod scratch;
mod solver;
mod stepper;
#[cfg(feature = "cli")]
pub(crate) mod strategy;

pub use progress::Progress;
#[cfg(feature = "cli")]
pub(crate) use progress::{Event, LengthEvent};
#[cfg(feature = "cli")]
pub(crate) use run_alone::StepError;
pub use solver::Solver;
#[cfg(feature = "cli")]
pub(crate) use solver::{MOST_THREADS, cores};

pub use crate::plan::{Depth, Keep, Range};
pub use crate::retro::SolveError;

#[cfg(test)]
mod tests;
