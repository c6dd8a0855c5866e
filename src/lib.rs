//! A strong solver and endgame database for Morabaraba and other mill games.

// A build that only probes leaves the shared modules' other halves unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(target_endian = "big")]
compile_error!("planes are read and written as little-endian words");

#[cfg(feature = "cli")]
mod cli;
mod game;
mod index;
#[cfg(feature = "solve")]
mod kernel;
mod notation;
mod probe;
#[cfg(feature = "solve")]
mod solve;
mod store;
#[cfg(feature = "cli")]
mod study;
#[cfg(feature = "cli")]
mod verify;
#[cfg(feature = "cli")]
mod web;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
pub use game::{
    AllInMills, Board, CentreMills, Ending, FullBoard, IllegalPly, Outcome, Player, Plies, Ply,
    Point, PointSet, Position, PositionError, Preset, RuleOptions, Rules, RulesError, Setup, Slide,
    Value,
};
pub use notation::{FenError, FenIds, ParseError, record};
pub use probe::{RankedPly, Report, Source, Tablebase};
pub use store::TableError;

/// The program's players, for its tests and benchmarks. Not part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod players {
    pub use crate::study::{Choice, Finish, Level, Searcher, choose};
}

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
