//! The memory and disk that a solve may use, and refusing a job that cannot be made to fit.

use super::{Allowance, Bytes, Job, Keep, Plan, Range, Step, machine};
use crate::game::Rules;
use crate::index::Hands;
use crate::retro::SolveError;
use crate::store::{Folder, TableError};

/// The addresses that the allocator reserves for each thread, with its stack.
const ADDRESSES_PER_THREAD: u64 = 68 << 20;

/// What a solve may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub memory: Bytes,
    pub disk: Bytes,
    /// Whether `--memory`, and not the machine, sets `memory`.
    is_chosen: bool,
    address_space: Option<u64>,
    threads: usize,
}

impl Budget {
    /// `memory` is the budget that the user chose. The machine may allow less.
    pub fn measure(
        folder: &Folder,
        memory: Option<u64>,
        threads: usize,
    ) -> Result<Budget, TableError> {
        let path =
            std::path::absolute(folder.path()).map_err(TableError::io("find", folder.path()))?;
        let existing = path.ancestors().find(|path| path.exists()).unwrap_or(&path);
        let disk = fs4::available_space(existing)
            .map_err(TableError::io("measure the free space in", existing))?;
        // The margin is for other programs, and for the files that the solve reads and writes.
        let available = machine::available_memory() / 8 * 7;
        let chosen = memory.unwrap_or(u64::MAX);
        Ok(Budget {
            memory: Bytes(available.min(chosen)),
            disk: Bytes(disk),
            is_chosen: chosen < available,
            address_space: machine::available_address_space(),
            threads,
        })
    }

    /// The same machine with another budget of memory, whether or not it has that much.
    #[cfg(feature = "cli")]
    pub fn with_memory(self, memory: u64) -> Budget {
        Budget { memory: Bytes(memory), ..self }
    }

    /// The memory and threads for a plan. Each thread has buffers of its own, so under a tight
    /// budget there are fewer: they may take half of what one thread would leave for planes.
    pub fn allowance(&self, rules: &Rules, plan: &Plan) -> Allowance {
        let with = |threads| plan.allowance(rules, self.memory_with(threads, rules, plan), threads);
        let least = plan.least_memory(rules, 1);
        let is_affordable = |&threads: &usize| {
            let allowance = with(threads);
            let is_ample = plan.most_memory(rules, threads) <= allowance.memory;
            let are_few = || 2 * plan.least_memory(rules, threads) - least <= allowance.memory;
            is_ample || are_few() && self.lacking_addresses(rules, plan, allowance).is_none()
        };
        if is_affordable(&self.threads) {
            return with(self.threads);
        }
        let counts: Vec<usize> = (1..self.threads).collect();
        with(counts.partition_point(is_affordable).max(1))
    }

    /// Refuses a plan that does not fit, with the numbers and the largest range that would.
    pub fn admit(&self, folder: &Folder, job: Job, plan: &Plan) -> Result<(), SolveError> {
        let Some(shortfall) = self.shortfall(folder, plan) else { return Ok(()) };
        let endgames: Vec<_> =
            Hands::EMPTY.stages(folder.rules()).map(|it| Range::UpTo(it.cows)).collect();
        let whole = [Range::All(Keep::Some), Range::All(Keep::Opening)]
            .into_iter()
            .filter(|_| matches!(job.range, Range::All(_)));
        let least = Range::UpTo(folder.rules().least_endgame());
        let mut cure = format!("No range fits, not even `{least}`");
        for range in whole.chain([Range::Moving]).chain(endgames.into_iter().rev()) {
            if self.shortfall(folder, &Plan::new(folder, Job { range, ..job })?).is_none()
                && range != job.range
            {
                cure = format!("The largest range that fits is `{range}`");
                break;
            }
        }
        Err(SolveError::DoesNotFit(format!("`solve {job}` {shortfall}. {cure}")))
    }

    /// The same for the plan of one step.
    #[cfg(feature = "cli")]
    pub fn admit_alone(&self, folder: &Folder, step: &Step, plan: &Plan) -> Result<(), SolveError> {
        let Some(shortfall) = self.shortfall(folder, plan) else { return Ok(()) };
        Err(SolveError::DoesNotFit(format!("the step {} {shortfall}: run it with more", step.id())))
    }

    /// The allowance of `length`, whose passes take no more than those of the `solve` before it.
    /// Nothing is known in advance of its disk, which grows with the length.
    #[cfg(feature = "cli")]
    pub fn admit_length(&self, folder: &Folder, solve: Job) -> Result<Allowance, SolveError> {
        let plan = Plan { steps: Plan::from_nothing(folder, solve), damaged: Vec::new() };
        let any_disk = Budget { disk: Bytes(u64::MAX), ..*self };
        match any_disk.shortfall(folder, &plan) {
            Some(shortfall) => Err(SolveError::DoesNotFit(format!("`length` {shortfall}"))),
            None => Ok(self.allowance(folder.rules(), &plan)),
        }
    }

    fn shortfall(&self, folder: &Folder, plan: &Plan) -> Option<String> {
        let rules = folder.rules();
        let allowance = self.allowance(rules, plan);
        let least = Bytes(plan.least_memory(rules, 1));
        let disk = Bytes(plan.disk(rules, allowance).peak);
        let limit = if self.is_chosen {
            format!("--memory allows (the least that works is --memory {}MiB)", least.0 >> 20)
        } else {
            "is available, within `ulimit -d` and any container's limit".to_owned()
        };
        let lacks = [
            (least > self.memory).then(|| {
                format!("needs {least} of memory, more than the {} that {limit}", self.memory)
            }),
            self.lacking_addresses(rules, plan, allowance),
            (disk > self.disk).then(|| {
                format!(
                    "needs {disk} of disk, more than the {} free for {}",
                    self.disk,
                    folder.path().display()
                )
            }),
        ];
        lacks.into_iter().flatten().reduce(|first, second| format!("{first}, and {second}"))
    }

    fn memory_with(&self, threads: usize, rules: &Rules, plan: &Plan) -> u64 {
        let addresses = |limit: u64| limit.saturating_sub(other_addresses(rules, plan, threads));
        self.memory.0.min(self.address_space.map_or(u64::MAX, addresses))
    }

    /// Planes on disk take addresses too, beside all the memory that the pool may be holding.
    fn lacking_addresses(
        &self,
        rules: &Rules,
        plan: &Plan,
        allowance: Allowance,
    ) -> Option<String> {
        let limit = Bytes(self.address_space?);
        let mapped = |step: &Step| {
            let footprint = step.footprint(rules, allowance);
            let on_disk = if footprint.on_disk > 0 { footprint.planes } else { 0 };
            footprint.memory(allowance) + on_disk
        };
        let most = plan.remaining().map(mapped).max()?;
        let needed = Bytes(most + other_addresses(rules, plan, allowance.threads));
        (needed > limit).then(|| {
            format!(
                "needs {needed} of address space, more than the {limit} that `ulimit -v` leaves"
            )
        })
    }
}

/// The addresses that are not memory: the allocator's reserves, with one to spare, and a mapped table.
fn other_addresses(rules: &Rules, plan: &Plan, threads: usize) -> u64 {
    let table = |step: &Step| step.file_bytes(rules, step.measure.scratch());
    (threads as u64 + 1) * ADDRESSES_PER_THREAD
        + 2 * plan.steps.iter().map(table).max().unwrap_or(0)
}
