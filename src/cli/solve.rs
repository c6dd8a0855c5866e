//! `solve`: computing tables.

use std::io::Write;
use std::time::Instant;

use clap::Args;

use super::exit::Exit;
use super::heading::rules_line;
use super::job_args::JobArgs;
use super::solve_progress::SolveProgress;
use super::stats::write_table;
use super::units::Time;
use crate::game::{Outcome, Position, Rules};
use crate::index::Stage;
use crate::plan::{Graph, Range};
use crate::probe::Tablebase;
use crate::store::{FIRST_SOLVE_COWS, Folder, hint};
use crate::survey::tallies;

#[derive(Args, Debug)]
pub(super) struct Solve {
    #[command(flatten)]
    args: JobArgs,
}

impl Solve {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let args = &self.args;
        let folder = args.folder()?;
        let job = args.job();
        let mut solver = args.resources.solver(&folder)?;
        job.check(folder.rules())?;
        let graph = Graph::new(&folder, job);
        let step = args.step(&graph)?;
        let _ = writeln!(std::io::stderr(), "{}", rules_line(folder.rules()));

        let started = Instant::now();
        let progress = SolveProgress::new(&folder, solver.kernel.name());
        solver.watch = Box::new(move |event| progress.show(event));
        match step {
            Some(node) => solver.run_alone(job, &graph, node)?,
            None => solver.solve(job.range, job.depth)?,
        }
        drop(solver);

        let rules = folder.rules();
        let time = Time(started.elapsed().as_secs_f64());
        let part = step.map(|node| format!("the step {} of ", node.step.id())).unwrap_or_default();
        let path = folder.path().display();
        writeln!(out, "Solved {part}{rules} {job} in {time}. The tables are in {path}")?;
        if step.is_some() {
            return Ok(Exit::Done);
        }
        for lender in folder.lenders() {
            writeln!(out, "It also reads a larger game's tables, in {}", lender.path().display())?;
        }
        if !args.has_range() {
            self.show_findings(&folder, out)?;
        }
        if let Range::All(_) = job.range {
            self.show_start(&folder, out)?;
        }
        Ok(Exit::Done)
    }

    /// Prints the value of the game, after a solve of all of it.
    fn show_start(&self, folder: &Folder, out: &mut impl Write) -> anyhow::Result<()> {
        let rules = folder.rules();
        let tables = Tablebase::new(folder.database(), *rules);
        let Some(value) = tables.value(&Position::start(*rules))? else { return Ok(()) };
        let length = value.plies_to_end.map(|it| format!(" in {it} plies")).unwrap_or_default();
        writeln!(
            out,
            "From the empty board, the game is a {} for White{length}. To see each first move:",
            value.outcome
        )?;
        Ok(writeln!(out, "  {}", self.query_command(rules, "start"))?)
    }

    /// Prints the counts and a query to try, after a first solve.
    fn show_findings(&self, folder: &Folder, out: &mut impl Write) -> anyhow::Result<()> {
        let rules = folder.rules();
        let mut tallies = tallies(folder)?;
        tallies.retain(|tally| {
            tally.key().stage().is_moving() && tally.mover + tally.opponent <= FIRST_SOLVE_COWS
        });
        writeln!(out)?;
        write_table(rules, &tallies, out)?;
        // The longest win among the first rows of the smallest table makes a puzzle.
        let tables = Tablebase::new(folder.database(), *rules);
        let stage = Stage::moving(rules.least_endgame());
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
        hint::with_db(&format!("morabaraba query {position}{flags}"), self.args.game.db_flag())
    }
}
