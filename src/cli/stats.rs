//! `stats`: the counts of every solved material.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use indicatif::HumanCount;
use serde::Serialize;

use super::exit::Exit;
use super::game_args::GameArgs;
use super::heading::rules_line;
use crate::game::Rules;
use crate::store::Folder;
use crate::study::{Gap, Tally, tallies};

#[derive(Args, Debug)]
pub(super) struct Stats {
    /// How to print the counts
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Format {
    #[default]
    Table,
    Csv,
    Json,
}

#[derive(Serialize)]
struct StatsJson<'a> {
    rules: String,
    rows: &'a [Tally],
}

impl Stats {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let folder = Folder::new(&self.game.folder()?, self.game.rules()?);
        let tallies = tallies(&folder)?;
        if tallies.is_empty() {
            let db = self.game.db_flag().map(PathBuf::as_path);
            return Ok(Exit::missing(&Gap::of_everything(&folder), db));
        }
        match self.format {
            Format::Table => write_table(folder.rules(), &tallies, out)?,
            Format::Csv => {
                let mut csv = csv::Writer::from_writer(Vec::new());
                tallies.iter().try_for_each(|tally| csv.serialize(tally))?;
                out.write_all(&csv.into_inner()?)?;
            }
            Format::Json => {
                let json = StatsJson { rules: folder.rules().to_string(), rows: &tallies };
                writeln!(out, "{}", serde_json::to_string(&json)?)?;
            }
        }
        Ok(Exit::Done)
    }
}

/// The counts as people read them, under a line that names the rules.
pub(super) fn write_table(
    rules: &Rules,
    tallies: &[Tally],
    out: &mut impl Write,
) -> io::Result<()> {
    writeln!(out, "{}", rules_line(rules))?;
    writeln!(out, "The player to move comes first. The longest are in plies to the next shot.\n")?;
    let heading =
        ["cows", "in hand", "positions", "won", "drawn", "lost", "longest win", "longest loss"];
    let rows: Vec<_> =
        [heading.map(String::from)].into_iter().chain(tallies.iter().map(cells)).collect();
    // A column with nothing under its heading is left out.
    let widths: Vec<(usize, usize)> = (0..heading.len())
        .filter(|&column| rows[1..].iter().any(|row| !row[column].is_empty()))
        .map(|column| (column, rows.iter().map(|row| row[column].len()).fold(0, usize::max)))
        .collect();
    for row in &rows {
        let padded = widths.iter().map(|&(column, width)| format!("{:>width$}", row[column]));
        writeln!(out, "{}", padded.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

fn cells(tally: &Tally) -> [String; 8] {
    // Rounding must not hide the few exceptions, which are what a reader looks for.
    let share = |count: u64| match 100.0 * count as f64 / tally.positions() as f64 {
        percent if percent < 0.01 && count > 0 => "<0.01%".to_owned(),
        percent if percent > 99.99 && count < tally.positions() => ">99.99%".to_owned(),
        percent => format!("{percent:.2}%"),
    };
    let depth = |plies: Option<usize>| plies.map(|plies| plies.to_string()).unwrap_or_default();
    [
        format!("{} v {}", tally.mover, tally.opponent),
        match (tally.mover_hand, tally.opponent_hand) {
            (0, 0) => String::new(),
            (mover, opponent) => format!("{mover},{opponent}"),
        },
        HumanCount(tally.positions()).to_string(),
        share(tally.wins),
        share(tally.draws),
        share(tally.losses),
        depth(tally.longest_win_to_shot),
        depth(tally.longest_loss_to_shot),
    ]
}
