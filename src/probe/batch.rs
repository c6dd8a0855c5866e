//! Probing many positions at once.
//!
//! The files below this one settle what they can in bulk. Whatever meets a missing or damaged table
//! is left to a single probe, so that a batch gives exactly its answers and its errors.

mod ahead;
mod bulk;
mod depths;
mod reads;
mod search;

use std::sync::atomic::AtomicBool;

use super::Tablebase;
use crate::game::{Outcome, Position, Value};
use crate::store::TableError;
use bulk::Bulk;

/// Probes many positions at once, far faster than one by one where their blocks are not cached.
///
/// It groups the positions by block, and decodes each of those blocks once, whatever the size of
/// the cache.
///
/// ```
/// use morabaraba::{Outcome, Position, Rules, Tablebase};
///
/// let rules = Rules::default();
/// let positions: Vec<Position> = Position::start(rules).successors().map(|it| it.1).collect();
/// let tables = Tablebase::book(rules);
/// let outcomes = tables.batch().threads(2).outcomes(&positions).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(outcomes.iter().filter(|&&it| it == Some(Outcome::Loss)).count(), 1);
/// # Ok::<(), morabaraba::TableError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Batch<'a>(Bulk<'a>);

impl Tablebase {
    /// A way to probe many positions at once. It uses only the calling thread unless told otherwise.
    pub fn batch(&self) -> Batch<'_> {
        Batch(Bulk { tables: self, threads: 1, stop: None })
    }
}

impl<'a> Batch<'a> {
    /// Uses up to this many threads, the caller's included. 0 means one for each core.
    pub fn threads(self, threads: usize) -> Batch<'a> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Batch(Bulk { threads: if threads == 0 { cores() } else { threads }, ..self.0 })
    }

    /// Makes a running call return soon after `stop` is set. Its answers stay right: the iterator
    /// probes the positions that were not reached one by one, if it is asked for them.
    pub fn stop_on(self, stop: &'a AtomicBool) -> Batch<'a> {
        Batch(Bulk { stop: Some(stop), ..self.0 })
    }

    /// What [`Tablebase::outcome`] gives for each position, in the order of `positions`.
    ///
    /// The work is done in this call, in about 50 bytes for each position. Where placing plies were
    /// not kept, each thread's search takes up to 200 MiB more.
    pub fn outcomes<'p>(
        &self,
        positions: &'p [Position],
    ) -> impl ExactSizeIterator<Item = Result<Option<Outcome>, TableError>> + use<'a, 'p> {
        let tables = self.0.tables;
        let settled = search::outcomes(self.0, positions);
        settled.into_iter().zip(positions).map(move |(outcome, position)| match outcome {
            Some(_) => Ok(outcome),
            None => tables.outcome(position),
        })
    }

    /// The same for [`Tablebase::value`], which adds the depths.
    pub fn values<'p>(
        &self,
        positions: &'p [Position],
    ) -> impl ExactSizeIterator<Item = Result<Option<Value>, TableError>> + use<'a, 'p> {
        let tables = self.0.tables;
        let settled = depths::values(self.0, positions);
        settled.into_iter().zip(positions).map(move |(value, position)| match value {
            Some(value) => Ok(Some(tables.with_length(position, value))),
            None => tables.value(position),
        })
    }
}
