//! `completions`: a script that lets a shell complete the command line.

use std::io::Write;

use clap::{Args, Command};
use clap_complete::Shell;

use super::exit::Exit;

#[derive(Args, Debug)]
pub(super) struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut command_line: Command, out: &mut impl Write) -> anyhow::Result<Exit> {
        // The script goes through a buffer, because the generator panics when a pipe closes.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command_line, "morabaraba", &mut script);
        out.write_all(&script)?;
        Ok(Exit::Done)
    }
}
