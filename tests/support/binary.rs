//! Running `morabaraba` as a user would.

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::process::Command;

/// The binary, with an empty folder for its default, so that no test meets the user's own tables.
pub fn command(args: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_morabaraba"));
    command.args(args).env("MORABARABA_DB", concat!(env!("CARGO_TARGET_TMPDIR"), "/no-tables"));
    command
}

pub fn run(args: impl IntoIterator<Item: AsRef<OsStr>>) -> Run {
    run_with_input(args, "")
}

pub fn run_with_input(args: impl IntoIterator<Item: AsRef<OsStr>>, input: &str) -> Run {
    finish(command(args), input)
}

/// Runs any program to its end.
pub fn finish(mut program: Command, input: &str) -> Run {
    // A file, because a pipe could fill while the binary waits for its output to be read.
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    stdin.rewind().unwrap();
    let output = program.stdin(stdin).output().unwrap();
    Run {
        code: output.status.code().expect("no signal ended the binary"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// A finished run of the binary.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// The standard output of a run that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, 0, "{self:?}");
        self.stdout
    }

    /// The objects on standard output, one a line.
    pub fn json_lines(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Checks that the run ended with `code`, and that its message holds `words`.
    #[track_caller]
    pub fn assert_fails(&self, code: i32, words: &str) {
        assert_eq!(self.code, code, "{self:?}");
        assert!(self.stderr.contains(words), "{words:?} is not in {self:?}");
    }
}
