//! The file of positions that a match's games start from.

use std::path::Path;

use crate::cli::analyse::read;
use crate::cli::exit::InvalidInput;
use crate::game::{Position, Rules};
use crate::notation::{Moment, record};

/// The last position of each game of a PGN file, or else one opening a line.
pub(super) fn read_openings(path: &Path, rules: Rules) -> Result<Vec<Position>, InvalidInput> {
    let openings = record::decode(&read(path)?).map_err(|it| it.to_string()).and_then(|text| {
        if text.lines().any(|line| line.trim_start().starts_with('[')) {
            let games = record::read(&text, rules, None).map_err(|it| it.to_string())?;
            return games
                .into_iter()
                .map(|it| it.map(|it| *it.end()).map_err(|it| it.to_string()))
                .collect();
        }
        let lines = text.split(['\n', '\r']).map(str::trim);
        let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
        lines.map(|line| opening(line, rules).map_err(|it| format!("`{line:.60}`: {it}"))).collect()
    });
    let checked = openings.and_then(|openings: Vec<Position>| {
        match openings.iter().find(|position| position.ending().is_some()) {
            Some(over) => Err(format!("the game is over in {over}: take that opening out")),
            None if openings.is_empty() => Err("it holds no opening: give one a line".into()),
            None => Ok(openings),
        }
    });
    checked.map_err(|fault| InvalidInput(format!("{}: {fault}", path.display())))
}

/// A position as `query` takes it, or plies from the empty board.
fn opening(line: &str, rules: Rules) -> Result<Position, String> {
    let line = line.trim_matches('"');
    let is_position = line.contains('/') || line.to_lowercase().contains("start");
    let start = Moment::BeforePly(Position::start(rules));
    let moment =
        if is_position { Moment::parse(rules, line) } else { start.after(line, "the line") };
    match moment.map_err(|error| error.to_string())? {
        Moment::BeforePly(position) => Ok(position),
        Moment::BeforeShot(_) => Err("it ends between a mill and its shot: add the shot".into()),
    }
}
