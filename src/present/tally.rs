//! A tally of mistakes as a table, and as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Column, aligned};
use crate::play::{Errors, Phase, Tally};

const COLUMNS: [Column; 6] = [
    Column::left(8),
    Column::right(7),
    Column::right(10),
    Column::right(13),
    Column::right(14).then_spaces(3),
    Column::REST,
];

impl Tally {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let heading =
            ["phase", "plies", "at stake", "wins thrown", "draws thrown", "rate (95% interval)"];
        writeln!(out, "{}", aligned(&COLUMNS, heading))?;
        let phases = Phase::ALL.map(|phase| (phase.name(), self.in_phase(phase)));
        for (name, errors) in phases.into_iter().chain([("all", self.total)]) {
            let Errors { plies, at_stake, wins_thrown, draws_thrown } = errors;
            let counts = [plies, at_stake, wins_thrown, draws_thrown].map(|it| it.to_string());
            let cells = [&[name.to_owned()][..], &counts, &[rate(&errors)]].concat();
            writeln!(out, "{}", aligned(&COLUMNS, cells).trim_end())?;
        }
        Ok(())
    }

    pub fn phases_as_json(&self) -> Value {
        let of_phase = |phase: Phase| {
            let errors = self.in_phase(phase);
            let Errors { plies, at_stake, wins_thrown, draws_thrown } = errors;
            let counts = json!({
                "plies": plies,
                "at_stake": at_stake,
                "wins_thrown": wins_thrown,
                "draws_thrown": draws_thrown,
                "interval": errors.interval(),
            });
            (phase.name(), counts)
        };
        Phase::ALL.into_iter().map(of_phase).collect()
    }
}

fn rate(errors: &Errors) -> String {
    let Some(ends) = errors.interval() else { return String::new() };
    let [low, high] = ends.map(|end| 100.0 * end);
    let rate = 100.0 * errors.mistakes() as f64 / errors.at_stake as f64;
    format!("{rate:.1}% ({low:.1} to {high:.1})")
}
