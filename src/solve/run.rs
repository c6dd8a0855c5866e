//! Carrying out a plan, one step after another.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;

use super::journal::Journal;
use super::planes::Outcomes;
use super::rows::Rows;
use super::tables::{count_levels, count_outcomes, load_outcomes, write_depths, write_outcomes};
use super::{Job, Plan, Room, SolveError, Step, moving, placing};
use crate::game::Plies;
use crate::index::Stage;
use crate::kernel::{Kernel, PlanePool};
use crate::store::{Content, Count, Digest, Folder, FolderLock, Table, TableError, TableWriter};

/// What a solve tells whoever is watching.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Event<'a> {
    /// Another solve holds the folder.
    Waiting,
    /// The checksums of the tables that exist are being read.
    Checking,
    Planned(&'a Plan),
    Started(&'a Step),
    Level(Plies),
    Finished(&'a Step),
}

pub(crate) struct Solver<'a> {
    pub folder: &'a Folder,
    pub kernel: Kernel,
    pub threads: usize,
    /// The user's cap on memory, in bytes.
    pub memory: Option<u64>,
    pub watch: &'a (dyn Fn(Event<'_>) + Sync),
}

/// The outcomes that the last step left in memory. The next usually reads them.
type Carried = Option<(Stage, Outcomes)>;

impl Solver<'_> {
    pub fn solve(&self, job: Job) -> Result<(), SolveError> {
        job.check(self.folder.rules())?;
        if !self.kernel.agrees_with_portable().map_err(SolveError::Allocation)? {
            return Err(SolveError::FaultyKernel(self.kernel.name()));
        }
        // A job that cannot fit is refused before it makes a folder.
        if !self.folder.path().exists() {
            self.room()?.admit(self.folder, job, &Plan::new(self.folder, job, |_| Ok(()))?)?;
        }
        let _lock = FolderLock::acquire(self.folder, || (self.watch)(Event::Waiting))?;
        (self.watch)(Event::Checking);
        let plan = Plan::new(self.folder, job, Table::check_blocks)?;
        self.room()?.admit(self.folder, job, &plan)?;
        (self.watch)(Event::Planned(&plan));

        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        pool.map_err(SolveError::Threads)?.install(|| self.carry_out(&plan))
    }

    fn room(&self) -> Result<Room, TableError> {
        Room::measure(self.folder, self.memory, self.threads)
    }

    fn carry_out(&self, plan: &Plan) -> Result<(), SolveError> {
        let remaining: Vec<&Step> = plan.remaining().collect();
        let rules = self.folder.rules();
        let stages = remaining.iter().flat_map(|step| step.reads(rules).chain([step.stage]));
        let pool = PlanePool::new(stages.map(|stage| stage.layer(rules).bits()).max().unwrap_or(0));
        let mut carried = None;
        self.remove_scratch(plan.steps.iter().map(|step| step.stage), &remaining)?;
        for (index, step) in remaining.iter().enumerate() {
            (self.watch)(Event::Started(step));
            carried = self.take_step(
                step,
                &Rows::new(self.kernel, rules, step.stage.cows, &pool),
                carried,
            )?;
            self.remove_scratch(step.reads(rules), &remaining[index + 1..])?;
            (self.watch)(Event::Finished(step));
        }
        Ok(())
    }

    fn take_step(&self, step: &Step, rows: &Rows, carried: Carried) -> Result<Carried, SolveError> {
        let (rules, stage) = (self.folder.rules(), step.stage);

        let after_shot = step.after_shot(rules);
        let after_shot = match carried.filter(|(held, _)| Some(*held) == after_shot) {
            Some((_, outcomes)) => Some(outcomes),
            None => after_shot.map(|stage| self.load(stage, rows)).transpose()?,
        };

        if let Some(next) = step.after_quiet() {
            let after_quiet = self.load(next, rows)?;
            let outcomes = placing::solve(rows, stage, after_shot, &after_quiet)?;
            self.save_outcomes(step, rows, &outcomes, count_outcomes(rows, stage, &outcomes))?;
            return Ok(Some((next, after_quiet)));
        }

        let journal = Journal::create(self.folder.path())?;
        let on_level = |depth| (self.watch)(Event::Level(depth));
        let (outcomes, depths) = moving::solve(rows, after_shot, &journal, on_level)?;
        let counts = count_levels(rows, stage, &depths.levels);
        let totals =
            counts.iter().map(|count| Count::new(stage, count.mover, count.wins, count.losses));
        self.save_outcomes(step, rows, &outcomes, totals.collect())?;
        if step.writes.contains(&Content::PliesToShot) {
            let mut writer = TableWriter::create(self.folder, Content::PliesToShot.of(stage))?;
            write_depths(&mut writer, rows, &journal, &depths)?;
            let digest = writer.digest();
            writer.finish(digest, counts)?;
        }
        Ok(Some((stage, outcomes)))
    }

    /// Writes what the step owes of outcomes and counts. The counts come last, and so mark it done.
    fn save_outcomes(
        &self,
        step: &Step,
        rows: &Rows,
        outcomes: &Outcomes,
        counts: Vec<Count>,
    ) -> Result<(), TableError> {
        let create = |content: Content| TableWriter::create(self.folder, content.of(step.stage));
        for content in [Content::Outcomes, Content::Scratch] {
            if step.writes.contains(&content) {
                let mut writer = create(content)?;
                write_outcomes(&mut writer, rows, outcomes)?;
                let digest = writer.digest();
                writer.finish(digest, counts.clone())?;
            }
        }
        if step.writes.contains(&Content::Counts) {
            create(Content::Counts)?.finish(Digest::of_blocks(&[]), counts)?;
        }
        Ok(())
    }

    fn load(&self, stage: Stage, rows: &Rows) -> Result<Outcomes, SolveError> {
        let table = match self.folder.open(Content::Outcomes.of(stage))? {
            Some(table) => Some(table),
            None => self.folder.open(Content::Scratch.of(stage))?,
        };
        let path = self.folder.path_of(Content::Outcomes.of(stage));
        let table =
            table.ok_or_else(|| TableError::io("read", &path)(ErrorKind::NotFound.into()))?;
        load_outcomes(&table, &rows.with_cows(stage.cows))
    }

    /// Removes the scratch tables of those `stages` that no step `to_come` reads.
    fn remove_scratch(
        &self,
        stages: impl Iterator<Item = Stage>,
        to_come: &[&Step],
    ) -> Result<(), TableError> {
        let needed: BTreeSet<Stage> =
            to_come.iter().flat_map(|step| step.reads(self.folder.rules())).collect();
        for stage in stages.filter(|stage| !needed.contains(stage)) {
            let path = self.folder.path_of(Content::Scratch.of(stage));
            match fs::remove_file(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                result => result.map_err(TableError::io("remove", &path))?,
            }
        }
        Ok(())
    }
}
