//! The integration tests, in one binary so that they are linked once.

mod analyse;
mod batch;
mod choosing;
mod command_line;
mod compare;
mod compatibility;
mod damage;
mod early_moves;
mod expected_values;
mod find;
mod handicaps;
mod interruptions;
mod legality;
mod line;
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
mod tournament;
mod verify;
