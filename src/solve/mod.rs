//! Retrograde analysis. [`moving`] and [`placing`] hold the mathematics; the rest serves them.

mod bans;
mod census;
mod counts;
mod cows;
mod error;
mod estimate;
mod journal;
mod links;
mod marks;
mod moving;
mod placing;
mod plan;
mod planes;
mod pre;
mod resources;
mod rows;
mod run;
mod shots;
mod slot_board;
mod sparse;
mod steps;
mod stuck;
mod tables;

pub(crate) use error::SolveError;
pub(crate) use plan::{Depth, Job, Keep, Plan, Range, Step};
pub(crate) use resources::{Bytes, Room};
pub(crate) use run::{Event, Solver};

#[cfg(test)]
mod tests;
