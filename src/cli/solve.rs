//! `solve`: computing tables.

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use super::exit::Exit;
use super::heading::rules_line;
use super::job_args::{DEFAULT_COWS, JobArgs};
use super::solve_progress::SolveProgress;
use super::stats::write_table;
use super::units::Time;
use crate::game::{Outcome, Position, Rules};
use crate::index::Stage;
use crate::probe::Tablebase;
use crate::solve::{Range, Solver};
use crate::store::{Folder, with_db};
use crate::study::tallies;

#[derive(Args, Debug)]
pub(super) struct Solve {
    #[command(flatten)]
    args: JobArgs,
}

impl Solve {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let args = &self.args;
        let (folder, job, kernel) = (args.folder()?, args.job(), args.kernel()?);
        job.check(folder.rules())?;
        let _ = writeln!(std::io::stderr(), "{}", rules_line(folder.rules()));

        let started = Instant::now();
        let progress = SolveProgress::new(&folder, kernel.name(), args.working_threads());
        let (threads, memory) = (args.threads(), args.memory());
        Solver { folder: &folder, kernel, threads, memory, watch: &|event| progress.show(event) }
            .solve(job)?;
        drop(progress);

        let (rules, time) = (folder.rules(), Time(started.elapsed().as_secs_f64()));
        writeln!(
            out,
            "Solved {rules} {job} in {time}. The tables are in {}",
            folder.path().display()
        )?;
        if !args.has_range() {
            self.show_findings(&folder, out)?;
        }
        if let Range::All(_) = job.range {
            let tables = Tablebase::new(args.game.folder()?, *rules);
            if let Some(value) = tables.value(&Position::start(*rules))? {
                let length = value
                    .plies_to_end
                    .map(|plies| format!(" in {plies} plies"))
                    .unwrap_or_default();
                writeln!(
                    out,
                    "From the empty board, the game is a {} for White{length}. To see each first move:",
                    value.outcome
                )?;
                writeln!(out, "  {}", self.query_command(rules, "start"))?;
            }
        }
        Ok(Exit::Done)
    }

    /// For a first run: the counts, and a query to try.
    fn show_findings(&self, folder: &Folder, out: &mut impl Write) -> anyhow::Result<()> {
        let rules = folder.rules();
        let mut tallies = tallies(folder)?;
        tallies.retain(|tally| {
            tally.key().stage().is_moving() && tally.mover + tally.opponent <= DEFAULT_COWS
        });
        writeln!(out)?;
        write_table(rules, &tallies, out)?;
        // The longest win among the first rows of the smallest table makes a puzzle.
        let (tables, stage) = (Tablebase::new(self.args.game.folder()?, *rules), Stage::moving(6));
        let mut puzzle = None;
        for position in (0..stage.layer(rules).bits().min(1 << 18))
            .filter_map(|bit| stage.position_at(rules, bit))
        {
            let win = tables.value(&position)?.filter(|value| value.outcome == Outcome::Win);
            puzzle = puzzle.max(win.map(|win| (win.plies_to_shot, position.to_string())));
        }
        if let Some((_, position)) = puzzle {
            writeln!(
                out,
                "\nWhite wins this one. To see how:\n  {}",
                self.query_command(rules, &format!("\"{position}\""))
            )?;
        }
        Ok(())
    }

    fn query_command(&self, rules: &Rules, position: &str) -> String {
        let flags =
            if *rules == Rules::default() { String::new() } else { format!(" --rules {rules}") };
        with_db(
            &format!("morabaraba query {position}{flags}"),
            self.args.game.db_flag().map(PathBuf::as_path),
        )
    }
}
