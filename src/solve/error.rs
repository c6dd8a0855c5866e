//! Why a solve does not start, or stops.

use std::io;

use crate::kernel::KernelName;
use crate::store::{TableError, Unsolvable};

#[derive(Debug, thiserror::Error)]
pub(crate) enum SolveError {
    #[error("{}, so nothing was written: {}", .0.cause, .0.cure)]
    Unsolvable(Unsolvable),
    #[error("{0}")]
    DoesNotFit(String),
    #[error(
        "the {0} kernel disagrees with the portable one on this CPU, so nothing was solved: use --kernel portable, and report this"
    )]
    FaultyKernel(KernelName),
    #[error(
        "the system refused memory ({0}): close other programs or raise the limit, and run the same command again"
    )]
    Allocation(io::Error),
    #[error("cannot start the threads ({0}): give fewer with --threads")]
    Threads(rayon::ThreadPoolBuildError),
    #[error(transparent)]
    Table(#[from] TableError),
}
