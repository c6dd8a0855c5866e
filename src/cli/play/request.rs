//! What a player can type.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::PathBuf;

use crate::game::Ply;
use crate::notation::ParseError;

/// The longest line that is read, in bytes. It is long enough for any path.
const LONGEST_LINE: u64 = 8192;

pub(super) const HELP: &str = "\
d6         place a cow
d6-d5      slide or fly
g7-g4xd1   close a mill and shoot; without its shot, you are asked for it
hint       show the outcome, and a good ply
moves      list the legal plies
undo       take back your last ply
board      show the board again
save FILE  keep the record in a new file, from now on
resign     give up the game
quit       leave";

pub(super) enum Request {
    Ply(Ply),
    Hint,
    Moves,
    Undo,
    Board,
    Save(Option<PathBuf>),
    Resign,
    Help,
    Quit,
    /// An empty line.
    Nothing,
    /// Why the line is none of these.
    Unclear(String),
}

impl Request {
    /// The next line's request. The end of the input is `Quit`.
    pub fn read(
        input: &mut (impl BufRead + IsTerminal),
        out: &mut impl Write,
    ) -> io::Result<Request> {
        let mut bytes = Vec::new();
        let length = input.take(LONGEST_LINE).read_until(b'\n', &mut bytes)?;
        if length as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            return Ok(Request::Unclear(format!("A line may have {LONGEST_LINE} bytes at most.")));
        }
        let line = String::from_utf8_lossy(&bytes).replace(char::is_control, " ");
        let line = line.trim_start_matches('\u{feff}').trim();
        // A terminal shows what was typed. A pipe's transcript should read the same.
        if length == 0 || !input.is_terminal() {
            writeln!(out, "{line}")?;
        }
        Ok(if length == 0 { Request::Quit } else { Request::parse(line) })
    }

    fn parse(line: &str) -> Request {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        match (word.to_ascii_lowercase().as_str(), rest.trim()) {
            ("", _) => Request::Nothing,
            ("hint", "") => Request::Hint,
            ("moves", "") => Request::Moves,
            ("undo", "") => Request::Undo,
            ("board", "") => Request::Board,
            ("save", "") => Request::Save(None),
            ("save", path) => Request::Save(Some(path.trim_matches(['"', '\'']).into())),
            ("resign", "") => Request::Resign,
            ("help" | "?", "") => Request::Help,
            ("quit" | "exit" | "q", "") => Request::Quit,
            // The shot that a mill is waiting for may come as `xd5`.
            _ => match line.trim_start_matches(['x', 'X', '×']).parse() {
                Ok(ply) => Request::Ply(ply),
                Err(error @ ParseError::Ply(_)) => {
                    Request::Unclear(format!("{error}.\n`help` lists the commands."))
                }
                Err(error) => Request::Unclear(format!("{error}.")),
            },
        }
    }
}
