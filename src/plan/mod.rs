//! Which steps a job has, and what they cost.
//!
//! | file | its job |
//! |---|---|
//! | `job`, `step` | what the user wants solved, and the unit of a solve |
//! | `remaining`, `graph` | the steps that a folder still lacks, and which steps wait for which |
//! | `trial` | the passes that `length` takes for one length of the game |
//! | `memory` | the memory estimate: what a step allocates, and how it fits a budget |
//! | `estimate` | the estimates of time and disk |
//! | `budget`, `machine`, `bytes` | what a solve may use, and refusing a job that needs more |

mod budget;
mod bytes;
mod estimate;
#[cfg(feature = "cli")]
mod graph;
mod job;
mod machine;
mod memory;
mod remaining;
mod step;
#[cfg(feature = "cli")]
mod trial;

pub(crate) use budget::Budget;
pub(crate) use bytes::Bytes;
#[cfg(feature = "cli")]
pub(crate) use estimate::Pace;
#[cfg(feature = "cli")]
pub(crate) use graph::{Graph, Node};
pub(crate) use job::Job;
pub use job::{Depth, Keep, Range};
pub(crate) use memory::Allowance;
pub(crate) use remaining::Plan;
pub(crate) use step::{Method, Step};
#[cfg(feature = "cli")]
pub(crate) use trial::{Front, Trial};
