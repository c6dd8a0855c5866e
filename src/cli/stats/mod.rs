//! `stats`: the counts of every solved material.

mod histogram;
mod table;

use std::io::Write;
use std::path::Path;

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::csv_rows::write_csv;
use super::exit::{Exit, InvalidInput};
use super::game_args::{GameArgs, one_of, prepare_scan};
use super::scope_args::{ScopeArgs, note_no_match};
use crate::game::Rules;
use crate::present::draw_heat_map;
use crate::store::{Content, Folder, Missing, Until};
use crate::survey::{Key, Tally, count_up_to_symmetry, counts_of, tallies};
pub(super) use table::write_table;

#[derive(Args, Debug)]
pub(super) struct Stats {
    /// How to print the counts. svg draws one pair of hands
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Also count wins, draws and losses up to symmetry, which reads the stored tables
    #[arg(long, conflicts_with = "histogram")]
    up_to_symmetry: bool,
    /// Count the wins and losses at each depth instead
    #[arg(long, value_name = "DEPTH", ignore_case = true)]
    #[arg(value_parser = one_of(&Until::BOTH, Until::name))]
    histogram: Option<Until>,
    #[command(flatten)]
    scope: ScopeArgs,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Table,
    Csv,
    Json,
    Svg,
}

#[derive(Serialize)]
struct StatsJson<'a> {
    rules: String,
    rows: &'a [Tally],
}

impl Stats {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let folder = Folder::of(&self.game.database()?, self.game.rules()?);
        if self.up_to_symmetry {
            prepare_scan(&folder)?
        } else {
            folder.fetch_descriptions()?
        }
        if let Some(until) = self.histogram {
            return self.run_histogram(&folder, until, out);
        }
        if self.up_to_symmetry && self.format == Format::Svg {
            let advice = "the picture shows raw positions: drop --up-to-symmetry, or --format svg";
            return Err(InvalidInput(advice.into()).into());
        }
        let rules = folder.rules();
        let mut tallies = tallies(&folder)?;
        if self.is_narrowed() {
            self.narrow(&mut tallies, Tally::key, &folder, Content::Outcomes)?;
        } else if tallies.is_empty() {
            return Ok(Exit::missing(&Missing::of_everything(&folder), self.db()));
        }
        if tallies.is_empty() {
            note_no_match();
        }
        if self.up_to_symmetry {
            count_up_to_symmetry(&folder, &mut tallies)?;
        }
        match self.format {
            Format::Table | Format::Svg if tallies.is_empty() => {}
            Format::Table if self.up_to_symmetry => table::write_classes(rules, &tallies, out)?,
            Format::Table => write_table(rules, &tallies, out)?,
            Format::Csv => write_csv(&tallies, out)?,
            Format::Json => {
                let json = StatsJson { rules: rules.to_string(), rows: &tallies };
                writeln!(out, "{}", serde_json::to_string(&json)?)?;
            }
            Format::Svg => {
                let keys: Vec<Key> = tallies.iter().map(Tally::key).collect();
                write!(out, "{}", draw_heat_map(&tallies, &subtitle(rules, &keys)))?;
            }
        }
        Ok(Exit::Done)
    }

    fn db(&self) -> Option<&Path> {
        self.game.db_flag()
    }

    /// Whether the rows are those of one pair of hands, and not of all that is solved.
    fn is_narrowed(&self) -> bool {
        !self.scope.is_empty() || self.format == Format::Svg
    }

    fn narrow<T>(
        &self,
        rows: &mut Vec<T>,
        key: impl Fn(&T) -> Key,
        folder: &Folder,
        content: Content,
    ) -> anyhow::Result<()> {
        let counts = counts_of(folder, content, self.scope.hands(&[*folder.rules()])?);
        let parts = self.scope.parts(&[folder], &[counts], self.db())?;
        rows.retain(|row| parts.iter().any(|part| part.contains(key(row))));
        Ok(())
    }
}

/// What a picture is of. There is at least one key, and all have the same hands.
fn subtitle(rules: &Rules, keys: &[Key]) -> String {
    let (first, last) = (keys[0], keys[keys.len() - 1]);
    let cows = match keys.len() {
        1 => format!("{} v {} cows", first.mover, first.opponent),
        materials => format!(
            "{materials} materials, from {} v {} to {} v {} cows",
            first.mover, first.opponent, last.mover, last.opponent
        ),
    };
    match (first.mover_hand, first.opponent_hand) {
        (0, 0) => format!("{rules}; empty hands; {cows}"),
        (mover, opponent) => format!("{rules}; {mover},{opponent} in hand; {cows}"),
    }
}
