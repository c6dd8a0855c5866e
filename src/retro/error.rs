//! Why a solve does not start, or stops.

use std::io;

use crate::kernel::PoolError;
use crate::store::TableError;

/// Why a solve did not finish. Every step that it did finish is kept.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// No table can be made for these rules, this range or this depth.
    #[error("{cause}, so nothing was written: {cure}")]
    #[non_exhaustive]
    Unsolvable {
        /// What stands in the way.
        cause: &'static str,
        /// The nearest job that can be done.
        cure: &'static str,
    },
    /// The work needs more memory or disk than it may have. The message gives the sizes.
    #[error("{0}")]
    DoesNotFit(String),
    /// The kernel of this name failed its check.
    #[error(
        "the {0} kernel disagrees with the portable one on this CPU, so nothing was solved: use --kernel portable, and report this"
    )]
    FaultyKernel(&'static str),
    /// The system refused memory.
    #[error(
        "the system refused memory ({0}): close other programs or raise the limit, and run the same command again"
    )]
    Allocation(io::Error),
    /// The system refused threads.
    #[error("cannot start the threads ({0}): give fewer with --threads")]
    Threads(io::Error),
    /// The flag of [`Solver::stop_on`](crate::solve::Solver::stop_on) was set.
    #[error("the solve was stopped: the same one goes on from its last finished step")]
    Stopped,
    /// A table could not be read or written.
    #[error(transparent)]
    Table(#[from] TableError),
}

impl From<PoolError> for SolveError {
    fn from(error: PoolError) -> SolveError {
        match error {
            PoolError::Memory(cause) => SolveError::Allocation(cause),
            PoolError::Disk(error) => SolveError::Table(error),
        }
    }
}
