//! The memory and disk that a solve may use, and refusing a job that needs more.

use std::fmt;
use std::str::FromStr;

use super::{Job, Keep, Plan, Range, SolveError, Step};
use crate::index::{Hands, Stage};
use crate::store::{Folder, TableError};

mod memory;

/// A size, read and written as people do: `512M`, `14GiB`, `1.5 GB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [(1 << 40, "TiB"), (1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
        f.pad(&match units.into_iter().find(|&(size, _)| self.0 >= size) {
            Some((size, unit)) => format!("{:.1} {unit}", self.0 as f64 / size as f64),
            None => format!("{} B", self.0),
        })
    }
}

impl FromStr for Bytes {
    type Err = &'static str;

    /// `GB` is 10⁹ bytes; `GiB` and plain `G` are 2³⁰.
    fn from_str(text: &str) -> Result<Bytes, Self::Err> {
        const HINT: &str = "give a size such as 512MiB, 14GiB or 8GB";
        let text = text.trim().to_ascii_lowercase();
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let number =
            number.trim().parse::<f64>().ok().filter(|&number| number > 0.0).ok_or(HINT)?;
        let power = |prefix| "kmgt".find(prefix).map(|index| index as i32 + 1).ok_or(HINT);
        let scale = match unit.chars().collect::<Vec<_>>()[..] {
            [] | ['b'] => 1.0,
            [prefix] | [prefix, 'i'] | [prefix, 'i', 'b'] => 1024_f64.powi(power(prefix)?),
            [prefix, 'b'] => 1000_f64.powi(power(prefix)?),
            _ => return Err(HINT),
        };
        Ok(Bytes((number * scale) as u64))
    }
}

/// What a solve may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    pub memory: Bytes,
    pub disk: Bytes,
    /// Whether `--memory`, and not the machine, sets the limit.
    is_capped: bool,
    threads: usize,
}

impl Room {
    pub fn measure(folder: &Folder, cap: Option<u64>, threads: usize) -> Result<Room, TableError> {
        let path =
            std::path::absolute(folder.path()).map_err(TableError::io("find", folder.path()))?;
        let existing = path.ancestors().find(|path| path.exists()).unwrap_or(&path);
        let disk = fs4::available_space(existing)
            .map_err(TableError::io("measure the free space in", existing))?;
        let (free, cap) = (memory::available(), cap.unwrap_or(u64::MAX));
        Ok(Room { memory: Bytes(free.min(cap)), disk: Bytes(disk), is_capped: cap < free, threads })
    }

    /// Refuses a plan that does not fit, with the numbers and the largest range that would.
    pub fn admit(&self, folder: &Folder, job: Job, plan: &Plan) -> Result<(), SolveError> {
        let Some(shortfall) = self.shortfall(folder, plan) else { return Ok(()) };
        let layers: Vec<Stage> = Hands::EMPTY.stages(folder.rules()).collect();
        let whole = [Range::All(Keep::Some), Range::All(Keep::Opening)]
            .into_iter()
            .filter(|_| matches!(job.range, Range::All(_)));
        let ranges = whole
            .chain([Range::Moving])
            .chain(layers.iter().rev().map(|stage| Range::UpTo(stage.cows)));
        for range in ranges {
            if self.shortfall(folder, &Plan::new(folder, Job { range, ..job })?).is_none()
                && range != job.range
            {
                let refusal =
                    format!("`solve {job}` {shortfall}. The largest range that fits is `{range}`");
                return Err(SolveError::DoesNotFit(refusal));
            }
        }
        Err(SolveError::DoesNotFit(format!(
            "`solve {job}` {shortfall}. No range fits, not even `--up-to 6`"
        )))
    }

    /// The same for the plan of one step.
    pub fn admit_alone(&self, folder: &Folder, step: &Step, plan: &Plan) -> Result<(), SolveError> {
        self.shortfall(folder, plan).map_or(Ok(()), |shortfall| {
            Err(SolveError::DoesNotFit(format!(
                "the step {} {shortfall}: run it with more",
                step.id()
            )))
        })
    }

    /// Refuses a step whose depths have outgrown a byte, if it does not fit in twice the memory.
    pub fn admit_wide_scores(&self, folder: &Folder, step: &Step) -> Result<(), SolveError> {
        let (needed, limit) = (Bytes(2 * step.memory(folder.rules(), self.threads)), self.memory);
        if needed <= limit {
            return Ok(());
        }
        Err(SolveError::DoesNotFit(format!(
            "at {} the depths outgrow a byte, and the step needs {needed} of memory where {limit} is allowed. Every earlier step is kept: run the same command with more memory",
            step.stage
        )))
    }

    fn shortfall(&self, folder: &Folder, plan: &Plan) -> Option<String> {
        let memory = Bytes(plan.memory(folder.rules(), self.threads));
        let disk = Bytes(plan.disk(folder.rules()).peak);
        let limit = if self.is_capped { "--memory allows" } else { "this machine has available" };
        let lacks = [
            (memory > self.memory).then(|| {
                format!("needs {memory} of memory, more than the {} that {limit}", self.memory)
            }),
            (disk > self.disk).then(|| {
                format!(
                    "needs {disk} of disk, more than the {} free for {}",
                    self.disk,
                    folder.path().display()
                )
            }),
        ];
        lacks.into_iter().flatten().reduce(|memory, disk| format!("{memory}, and {disk}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        for (text, bytes) in [
            ("100", 100),
            ("2k", 2048),
            ("14GiB", 14 << 30),
            (" 1.5 gb ", 1_500_000_000),
            ("3G", 3 << 30),
        ] {
            assert_eq!(text.parse(), Ok(Bytes(bytes)), "{text}");
        }
        for text in ["", "G", "-1G", "0", "4 gigs", "1e9", "nan", "5é"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
    }
}
