//! Carrying out a plan, one step after another.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;

use super::steps::Stepper;
use super::{Job, Plan, Room, SolveError, Step};
use crate::game::Plies;
use crate::kernel::Kernel;
use crate::store::{Folder, FolderLock, Table, TableError, TableId};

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

impl Solver<'_> {
    pub fn solve(&self, job: Job) -> Result<(), SolveError> {
        job.check(self.folder.rules())?;
        if !self.kernel.agrees_with_portable().map_err(SolveError::Allocation)? {
            return Err(SolveError::FaultyKernel(self.kernel.name()));
        }
        // A job that cannot fit is refused before it makes a folder.
        let is_new = !self.folder.path().exists();
        if is_new {
            self.room()?.admit(self.folder, job, &Plan::new(self.folder, job, |_| Ok(()))?)?;
        }
        let _lock = FolderLock::acquire(self.folder, || (self.watch)(Event::Waiting))?;
        if !is_new {
            (self.watch)(Event::Checking);
        }
        let (plan, room) = (Plan::new(self.folder, job, Table::check_blocks)?, self.room()?);
        room.admit(self.folder, job, &plan)?;
        (self.watch)(Event::Planned(&plan));

        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        pool.map_err(SolveError::Threads)?.install(|| self.carry_out(&plan, room))
    }

    fn room(&self) -> Result<Room, TableError> {
        Room::measure(self.folder, self.memory, self.threads)
    }

    fn carry_out(&self, plan: &Plan, room: Room) -> Result<(), SolveError> {
        let (rules, remaining) = (self.folder.rules(), plan.remaining().collect::<Vec<_>>());
        let mut to_come = &remaining[..];
        let scratch_of = |step: &Step| {
            let scratch = step.measure.scratch();
            step.stages(rules).into_iter().map(move |stage| scratch.of(stage))
        };
        self.remove_scratch(plan.steps.iter().flat_map(scratch_of), to_come)?;
        // Each kind of step needs other planes, so each starts with no memory held.
        for steps in remaining.chunk_by(|a, b| a.kind(rules) == b.kind(rules)) {
            let mut stepper = Stepper::new(self, room, steps);
            for step in steps {
                (self.watch)(Event::Started(step));
                stepper.take(step)?;
                to_come = &to_come[1..];
                self.remove_scratch(step.scratch_read(rules), to_come)?;
                (self.watch)(Event::Finished(step));
            }
        }
        Ok(())
    }

    /// Removes those of the scratch `tables` that no step `to_come` reads.
    fn remove_scratch(
        &self,
        tables: impl Iterator<Item = TableId>,
        to_come: &[&Step],
    ) -> Result<(), TableError> {
        let needed: BTreeSet<TableId> =
            to_come.iter().flat_map(|step| step.scratch_read(self.folder.rules())).collect();
        for table in tables.filter(|table| !needed.contains(table)) {
            let path = self.folder.path_of(table);
            match fs::remove_file(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                result => result.map_err(TableError::io("remove", &path))?,
            }
        }
        Ok(())
    }
}
