//! The integration tests, in one binary so that they are linked once.

mod analyse;
mod batch;
mod choosing;
mod command_line;
mod compatibility;
mod damage;
mod expected_values;
mod interruptions;
mod legality;
mod perfect_play;
mod perft;
mod plain_solver;
mod play;
mod query;
mod safety;
mod serve;
mod stats;
mod support;
mod text;
mod verify;
