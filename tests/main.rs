//! The integration tests, in one binary so that they are linked once.

mod command_line;
mod legality;
mod perft;
mod plain_solver;
mod support;
mod text;
