//! The flags that say what a long computation may use.

use clap::{Args, value_parser};

use super::exit::InvalidInput;
use super::game_args::one_of;
use crate::kernel::{Kernel, KernelName};
use crate::plan::Bytes;
use crate::solve::{MOST_THREADS, Solver, cores};
use crate::store::Folder;

#[derive(Args, Debug)]
pub(super) struct ResourceArgs {
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "T", help_heading = RESOURCES, value_parser = value_parser!(u16).range(1..=MOST_THREADS.into()))]
    threads: Option<u16>,
    /// The most memory to take, such as 4GiB. What does not fit goes to scratch files [default: 7/8 of what is available]
    #[arg(long, value_name = "SIZE", help_heading = RESOURCES)]
    memory: Option<Bytes>,
    /// The instruction set. No stored value depends on it
    #[arg(long, value_name = "KERNEL", default_value = "auto", help_heading = RESOURCES, ignore_case = true)]
    #[arg(value_parser = one_of(KERNELS, |name| name.map_or("auto", KernelName::as_str)))]
    kernel: KernelChoice,
}

const RESOURCES: &str = "Resources";
const KERNELS: &[KernelChoice] = &[
    None,
    Some(KernelName::Portable),
    Some(KernelName::Avx2),
    Some(KernelName::Avx512),
    Some(KernelName::Neon),
];

/// Named, because clap reads a plain `Option` as a flag that may be left out.
type KernelChoice = Option<KernelName>;

impl ResourceArgs {
    pub fn solver<'a>(&self, folder: &Folder) -> Result<Solver<'a>, InvalidInput> {
        let mut solver = Solver::new(folder.database(), *folder.rules()).threads(self.threads());
        (solver.kernel, solver.memory) = (self.kernel()?, self.memory());
        Ok(solver)
    }

    pub fn kernel(&self) -> Result<Kernel, InvalidInput> {
        let Some(name) = self.kernel else { return Ok(Kernel::fastest()) };
        Kernel::new(name).ok_or_else(|| {
            let usable: Vec<_> = Kernel::available().map(|kernel| kernel.name().as_str()).collect();
            InvalidInput(format!(
                "this CPU cannot run the {name} kernel: use --kernel auto, {}",
                usable.join(", ")
            ))
        })
    }

    pub fn threads(&self) -> usize {
        self.threads.map_or_else(cores, usize::from)
    }

    pub fn memory(&self) -> Option<u64> {
        self.memory.map(|bytes| bytes.0)
    }
}
