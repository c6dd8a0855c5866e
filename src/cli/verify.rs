//! `verify`: every checksum and digest, then values against their successors.

use std::io::{self, Write};

use anyhow::bail;
use clap::{Args, value_parser};
use indicatif::HumanCount;

use super::exit::Exit;
use super::game_args::{GameArgs, prepare_scan};
use super::heading::rules_line;
use super::meter::Meter;
use crate::index::Stage;
use crate::plan::{Depth, Job, Range};
use crate::present::{Column, Completeness, aligned};
use crate::probe::Tablebase;
use crate::store::{Content, Folder, Missing, TableId};
use crate::verify::{Checked, Coverage, check_file, check_values, ends_the_opening};

/// An upper limit on the cache, which takes memory only as blocks are read.
const CACHE_BYTES: usize = 1 << 30;

const FILE_COLUMNS: [Column; 2] = [Column::left(30), Column::REST];
const VALUE_COLUMNS: [Column; 4] =
    [Column::left(24), Column::right(16), Column::right(16), Column::right(16)];

#[derive(Args, Debug)]
pub(super) struct Verify {
    /// Check every position
    #[arg(long, conflicts_with_all = ["sample", "sample_each_ply", "seed"])]
    full: bool,
    /// Check this many positions, shared among all tables
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u64).range(1..))]
    sample: u64,
    /// Check at least this many positions of each stored placing ply
    #[arg(long, value_name = "N", conflicts_with = "up_to")]
    sample_each_ply: Option<u64>,
    /// Chooses the sample: the same seed checks the same positions
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Check only the tables with empty hands and at most this many cows
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(2..))]
    up_to: Option<u8>,
    #[command(flatten)]
    game: GameArgs,
}

impl Verify {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let tables =
            Tablebase::on(Folder::of(&self.game.database()?, self.game.rules()?), CACHE_BYTES);
        let folder = tables.folder();
        prepare_scan(folder)?;
        let db = self.game.db_flag();
        if let Some(cows) = self.up_to {
            Job { range: Range::UpTo(cows), depth: Depth::None }.check(folder.rules())?;
        }
        let is_asked_for =
            |stage: &Stage| self.up_to.is_none_or(|most| stage.is_moving() && stage.cows <= most);
        let stages: Vec<Stage> = folder.stages().filter(is_asked_for).collect();

        if self.game.chosen_rules()?.is_none() {
            note_other_rule_sets(folder);
        }
        let checked = files(folder, &stages, out)?;
        let outcomes = checked.iter().filter(|id| id.content == Content::Outcomes);
        let stored: Vec<Stage> = outcomes.map(|id| id.stage).collect();
        if stored.is_empty() {
            return Ok(Exit::missing(&Missing::of_everything(folder), db));
        }
        let missing = values(&tables, &stored, self.coverage(), out)?;
        write!(out, "{}", Completeness::of(folder, &checked))?;
        Ok(missing.map_or(Exit::Done, |missing| Exit::missing(&missing, db)))
    }

    fn coverage(&self) -> Coverage {
        let each_ply = self.sample_each_ply.unwrap_or(0);
        let sample = Coverage::Sample { positions: self.sample, each_ply, seed: self.seed };
        if self.full { Coverage::Full } else { sample }
    }
}

/// Names the rule sets that are not checked. Without `--rules`, a user could think that all were.
fn note_other_rule_sets(folder: &Folder) {
    let all = Folder::all_in(folder.place()).unwrap_or_default();
    for rules in all.iter().filter(|other| other.name() != folder.name()).map(Folder::rules) {
        let _ = writeln!(io::stderr(), "note: this leaves out the tables of --rules {rules}");
    }
}

/// Checks every file of `stages` and prints its digest. Gives those files.
fn files(folder: &Folder, stages: &[Stage], out: &mut impl Write) -> anyhow::Result<Vec<TableId>> {
    let contents = [
        Content::Outcomes,
        Content::PliesToShot,
        Content::PliesToEnd,
        Content::Counts,
        Content::EndCounts,
    ];
    let ids = stages.iter().flat_map(|&stage| contents.map(|content| content.of(stage)));
    let ids: Vec<_> = ids.filter(|&id| !matches!(folder.find(id), Ok(None))).collect();
    if !ids.is_empty() {
        let heading = aligned(&FILE_COLUMNS, ["table", "digest"]);
        writeln!(out, "{}\n\n{heading}", rules_line(folder.rules()))?;
    }
    let meter =
        Meter::new("checked", "blocks", ids.iter().map(|&id| folder.blocks(id) as u64).sum());
    let mut faults = 0;
    for &id in &ids {
        match check_file(folder.holder(id), id, &|blocks| meter.advance(blocks)) {
            Ok(Some(digest)) => {
                let lender = folder.lender(id).map(|lender| format!("   of {}", lender.name()));
                let cells = [id.to_string(), format!("{digest}{}", lender.unwrap_or_default())];
                meter.write_line(out, &aligned(&FILE_COLUMNS, cells))?;
            }
            Ok(None) => {}
            Err(error) => {
                faults += 1;
                let _ = meter.write_line(&mut io::stderr(), &format!("error: {error}"));
            }
        }
    }
    if faults > 0 {
        bail!("{faults} of {} files failed, so no values were checked", ids.len());
    }
    let in_book = ids.iter().filter(|&&id| matches!(folder.open_in_book(id), Ok(Some(_)))).count();
    if in_book > 0 {
        writeln!(out, "\nThe opening book has {in_book} of these tables, and agrees with each.")?;
    }
    Ok(ids)
}

/// Checks each stage's share of positions. Gives the missing tables that left some unchecked, if
/// there are any.
fn values(
    tables: &Tablebase,
    stages: &[Stage],
    coverage: Coverage,
    out: &mut impl Write,
) -> anyhow::Result<Option<Missing>> {
    let shares = coverage.shares(tables.rules(), stages);
    let heading = ["positions with", "stored", "passed", "unchecked"];
    writeln!(out, "\n{}", aligned(&VALUE_COLUMNS, heading))?;
    let meter =
        Meter::new("checked", "positions", shares.iter().map(|share| share.positions).sum());
    let mut total = Checked::default();
    let mut missing = None;
    for share in &shares {
        let Checked { passed, unchecked } =
            check_values(tables, share, &|positions| meter.advance(positions))?;
        let counts = [share.out_of, passed, unchecked].map(|count| HumanCount(count).to_string());
        let cells = [share.stage.to_string()].into_iter().chain(counts);
        meter.write_line(out, &aligned(&VALUE_COLUMNS, cells))?;
        total = Checked { passed: total.passed + passed, unchecked: total.unchecked + unchecked };
        if unchecked > 0 && !ends_the_opening(tables.folder(), share.stage)? {
            missing = Some(Missing::of_stage(tables.folder(), share.stage));
        }
    }
    drop(meter);
    writeln!(out, "\nEvery checksum is right, and {} positions passed.", HumanCount(total.passed))?;
    if total.unchecked > 0 {
        let unchecked = HumanCount(total.unchecked);
        writeln!(out, "{unchecked} are unchecked: their successors' tables are not stored.")?;
    }
    Ok(missing)
}
