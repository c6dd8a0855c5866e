//! `stats --histogram`: the wins and losses at each depth.

use std::io::{self, Write};

use indicatif::HumanCount;
use serde::Serialize;

use super::{Format, Stats, subtitle};
use crate::cli::csv_rows::write_csv;
use crate::cli::exit::{Exit, MissingTable};
use crate::cli::heading::rules_line;
use crate::cli::scope_args::note_no_match;
use crate::game::Rules;
use crate::present::{draw_histogram, key_cells, write_columns};
use crate::store::{Folder, Missing, Until};
use crate::survey::{Histogram, Key, histograms, why_not_stored};

/// One depth of one material. The fields are the columns of the CSV.
#[derive(Default, Serialize)]
struct Bar {
    mover: u8,
    opponent: u8,
    mover_hand: u8,
    opponent_hand: u8,
    plies: usize,
    wins: u64,
    losses: u64,
}

#[derive(Serialize)]
struct HistogramJson {
    rules: String,
    depth: String,
    rows: Vec<Bar>,
}

impl Stats {
    pub(super) fn run_histogram(
        &self,
        folder: &Folder,
        until: Until,
        out: &mut impl Write,
    ) -> anyhow::Result<Exit> {
        if until == Until::Shot {
            self.scope.need_plies_to_shot(folder.rules())?;
        }
        let rules = folder.rules();
        let mut histograms = histograms(folder, until)?;
        if self.is_narrowed() {
            self.narrow(&mut histograms, |histogram| histogram.key, folder, until.content())?;
        } else if histograms.is_empty() {
            let id = until.content().of(Missing::first_solve(folder));
            return Err(MissingTable(why_not_stored(folder, id, self.db())?).into());
        }
        let rows: Vec<Bar> = histograms.iter().flat_map(bars).collect();
        if rows.is_empty() {
            note_no_match();
        }
        match self.format {
            Format::Table | Format::Svg if rows.is_empty() => {}
            Format::Table => write_table(rules, until, &histograms, out)?,
            Format::Csv => write_csv(&rows, out)?,
            Format::Json => {
                let depth = format!("plies_to_{}", until.name());
                let json = HistogramJson { rules: rules.to_string(), depth, rows };
                writeln!(out, "{}", serde_json::to_string(&json)?)?;
            }
            Format::Svg => {
                let keys: Vec<Key> = histograms.iter().map(|histogram| histogram.key).collect();
                write!(
                    out,
                    "{}",
                    draw_histogram(&histograms, until.words(rules), &subtitle(rules, &keys))
                )?;
            }
        }
        Ok(Exit::Done)
    }
}

/// The depths that some position has.
fn bars(histogram: &Histogram) -> impl Iterator<Item = Bar> {
    let Key { mover, opponent, mover_hand, opponent_hand } = histogram.key;
    let found = histogram.bars.iter().enumerate().filter(|(_, bar)| **bar != [0, 0]);
    found.map(move |(plies, &[wins, losses])| Bar {
        mover,
        opponent,
        mover_hand,
        opponent_hand,
        plies,
        wins,
        losses,
    })
}

fn write_table(
    rules: &Rules,
    until: Until,
    histograms: &[Histogram],
    out: &mut impl Write,
) -> io::Result<()> {
    writeln!(out, "{}", rules_line(rules))?;
    writeln!(out, "The player to move comes first. Plies are to {}.\n", until.words(rules))?;
    let count = |count| if count == 0 { String::new() } else { HumanCount(count).to_string() };
    let rows = histograms.iter().flat_map(|histogram| {
        bars(histogram).map(|bar| {
            let [cows, hands] = key_cells(histogram.key);
            [cows, hands, bar.plies.to_string(), count(bar.wins), count(bar.losses)]
        })
    });
    write_columns(["cows", "in hand", "plies", "won", "lost"], rows, out)
}
