//! `solve`: computing tables.

use std::io::Write;
use std::time::Instant;

use clap::Args;

use super::exit::Exit;
use super::heading::rules_line;
use super::job_args::JobArgs;
use super::solve_progress::SolveProgress;
use super::units::Time;
use crate::solve::Solver;

#[derive(Args, Debug)]
pub(super) struct Solve {
    #[command(flatten)]
    args: JobArgs,
}

impl Solve {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let args = &self.args;
        let (folder, job, kernel) = (args.folder()?, args.job()?, args.kernel()?);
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
            "Solved {rules} {} in {time}. The tables are in {}",
            job.range,
            folder.path().display()
        )?;
        Ok(Exit::Done)
    }
}
