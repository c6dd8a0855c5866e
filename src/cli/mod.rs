//! The command line: one file for each command, and no game logic.

mod exit;
mod game_args;
mod heading;
mod perft;
mod position_args;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use exit::Exit;

/// Solve Morabaraba and other mill games, and read perfect play from the tables.
#[derive(Parser)]
#[command(name = "morabaraba", version, args_override_self = true, after_help = exit::HELP)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Count the ply sequences of a given length, to check a move generator
    Perft(perft::Perft),
}

impl Command {
    /// Results go to `out` and never through `println!`, which panics when a pipe closes.
    fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        match self {
            Command::Perft(command) => command.run(out),
        }
    }
}

/// The whole of the `morabaraba` binary. Not part of the library's interface.
#[doc(hidden)]
pub fn run_command_line() -> ExitCode {
    let result = CommandLine::parse().command.run(&mut io::stdout());
    result.unwrap_or_else(|error| Exit::report(&error)).into()
}
