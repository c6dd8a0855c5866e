//! The expected values in tests/data.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::Path;
use std::str::FromStr;

use morabaraba::{AllInMills, CentreMills, FullBoard, Outcome, Plies, Position, Rules, Value};

use super::plain::Tally;

/// One line of a CSV file, by the names of its columns.
#[derive(Clone, Debug)]
pub struct Row(BTreeMap<String, String>);

/// The rows of a file such as `perft.csv`.
pub fn rows(file: &str) -> Vec<Row> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(file);
    rows_of_text(&std::fs::read_to_string(path).unwrap())
}

pub fn rows_of_text(text: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    reader.deserialize().map(|row| Row(row.unwrap())).collect()
}

impl Row {
    pub fn text(&self, column: &str) -> &str {
        self.0.get(column).unwrap_or_else(|| panic!("no column {column} in {self:?}"))
    }

    pub fn number<T: FromStr<Err: Debug>>(&self, column: &str) -> T {
        self.text(column).parse().unwrap()
    }

    /// `None` where the column is blank.
    pub fn depth(&self, column: &str) -> Option<u16> {
        (!self.text(column).is_empty()).then(|| self.number(column))
    }

    /// The `rules` column as arguments for the binary.
    pub fn flags(&self) -> impl Iterator<Item = &str> {
        self.text("rules").split(' ')
    }

    pub fn rules(&self) -> Rules {
        rules(self.text("rules"))
    }

    pub fn position(&self) -> Position {
        Position::parse(self.rules(), self.text("position")).unwrap()
    }

    pub fn outcome(&self) -> Outcome {
        named(&[Outcome::Win, Outcome::Draw, Outcome::Loss], Outcome::name, self.text("outcome"))
    }

    pub fn value(&self) -> Value {
        let mut value = Value::from(self.outcome());
        value.plies_to_shot = self.depth("plies_to_shot").map(Plies);
        value.plies_to_end = self.depth("plies_to_end").map(Plies);
        value
    }

    pub fn tally(&self) -> Tally {
        Tally {
            wins: self.number("wins"),
            draws: self.number("draws"),
            losses: self.number("losses"),
            longest_win_to_shot: self.depth("longest_win_to_shot"),
            longest_loss_to_shot: self.depth("longest_loss_to_shot"),
            longest_win_to_end: self.depth("longest_win_to_end"),
            longest_loss_to_end: self.depth("longest_loss_to_end"),
        }
    }
}

/// The rules that flags such as `--rules sotho --cows 4` choose. `--rules` may be left unsaid.
pub fn rules(flags: &str) -> Rules {
    flags.parse().unwrap()
}

pub const ALL_IN_MILLS: [AllInMills; 3] =
    [AllInMills::Any, AllInMills::None, AllInMills::LastThree];
pub const CENTRE_MILLS: [CentreMills; 2] = [CentreMills::All, CentreMills::Through];
pub const FULL_BOARD: [FullBoard; 2] = [FullBoard::Draw, FullBoard::Loss];

fn named<T: Copy>(choices: &[T], name: fn(T) -> &'static str, text: &str) -> T {
    let found = choices.iter().copied().find(|&choice| name(choice) == text);
    found.unwrap_or_else(|| panic!("{text} is not one of the choices"))
}
