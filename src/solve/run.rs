//! Carrying out a plan, one step after another.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::io;

use super::progress::Event;
use super::stepper::Stepper;
use super::{SolveError, Solver};
use crate::plan::{Allowance, Budget, Job, Plan, Step};
use crate::store::{Lock, TableError, TableId, remove_file};

impl Solver<'_> {
    pub(super) fn run_job(&self, job: Job) -> Result<(), SolveError> {
        let folder = &self.folder;
        let rules = self.folder.rules();
        job.check(rules)?;
        // A job that cannot fit is refused before it makes a folder.
        let is_new = !folder.path().exists();
        if is_new {
            self.budget()?.admit(folder, job, &Plan::new(folder, job)?)?;
        }
        let _lock = self.lock_folder()?;
        if !is_new {
            self.report(Event::Checking)?;
        }
        let plan = Plan::inspecting(folder, job, |_, table| {
            table.check_blocks()?;
            self.go_on()
        })?;
        let budget = self.budget()?;
        budget.admit(folder, job, &plan)?;

        let remaining: Vec<&Step> = plan.remaining().collect();
        self.remove_scratch(plan.steps.iter().flat_map(|it| it.own_scratch(rules)), &remaining)?;
        self.carry_out(&plan, budget, |done| {
            self.remove_scratch(remaining[done].scratch_read(rules), &remaining[done + 1..])
        })
    }

    pub(super) fn lock_folder(&self) -> Result<Lock, SolveError> {
        let lock = Lock::folder(&self.folder, self.keep_waiting())?;
        lock.refusal().map_or(Ok(()), |refusal| self.report(Event::Unguarded(refusal)))?;
        Ok(lock)
    }

    pub(super) fn budget(&self) -> Result<Budget, TableError> {
        Budget::measure(&self.folder, self.memory, self.threads)
    }

    /// What to do while another solve holds the lock: tell the watcher once, and see if stopped.
    pub(super) fn keep_waiting(&self) -> impl Fn() -> Result<(), SolveError> {
        let has_said = Cell::new(false);
        move || if has_said.replace(true) { self.go_on() } else { self.report(Event::Waiting) }
    }

    /// Takes the remaining steps. `tidy` follows each, with its place among them.
    pub(super) fn carry_out(
        &self,
        plan: &Plan,
        budget: Budget,
        tidy: impl Fn(usize) -> Result<(), TableError> + Send,
    ) -> Result<(), SolveError> {
        let allowance = budget.allowance(self.folder.rules(), plan);
        (self.watch)(Event::Planned(plan, allowance));
        if plan.remaining().next().is_none() {
            return Ok(());
        }
        self.on_threads(allowance, move || {
            let mut stepper = Stepper::new(self, allowance, plan);
            for (place, step) in plan.remaining().enumerate() {
                self.report(Event::Started(step))?;
                stepper.take(step)?;
                tidy(place)?;
                (self.watch)(Event::Finished(step));
            }
            Ok(())
        })
    }

    /// Checks the kernel, and then does `work` with the threads that are allowed.
    pub(super) fn on_threads<T: Send>(
        &self,
        allowance: Allowance,
        work: impl FnOnce() -> Result<T, SolveError> + Send,
    ) -> Result<T, SolveError> {
        if !self.kernel.agrees_with_portable()? {
            return Err(SolveError::FaultyKernel(self.kernel.name().as_str()));
        }
        let threads = rayon::ThreadPoolBuilder::new().num_threads(allowance.threads).build();
        threads.map_err(|error| SolveError::Threads(io::Error::other(error)))?.install(work)
    }

    /// Removes those of the scratch `tables` that no step `to_come` reads.
    pub(super) fn remove_scratch(
        &self,
        tables: impl Iterator<Item = TableId>,
        to_come: &[&Step],
    ) -> Result<(), TableError> {
        let needed: BTreeSet<TableId> =
            to_come.iter().flat_map(|step| step.scratch_read(self.folder.rules())).collect();
        let mut unread = tables.filter(|table| !needed.contains(table));
        unread.try_for_each(|table| remove_file(&self.folder.path_of(table)))
    }
}
