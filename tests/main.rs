//! The integration tests, in one binary so that they are linked once.

mod batch;
mod command_line;
mod expected_values;
mod legality;
mod perfect_play;
mod perft;
mod plain_solver;
mod query;
mod stats;
mod support;
mod text;
mod verify;
