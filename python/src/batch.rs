//! Probing many positions without the GIL.
//!
//! The rows come as `bytes`, packed by `morabaraba/_tablebase.py`. Unlike an array, those cannot be
//! changed by another thread meanwhile.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use morabaraba::{Outcome, Position, Tablebase};
use pyo3::prelude::*;

use crate::errors::{self, invalid};
use crate::position::of_bits;

/// White's and Black's points as 32 bits each, their hands, and whether Black is to move.
type Row = [u8; 11];

/// How long Ctrl-C may have to wait.
pub const SIGNAL_DELAY: Duration = Duration::from_millis(50);
/// So few rows are done before Ctrl-C is missed, and need no thread that listens for it.
const FEW_ROWS: usize = 64;
/// Bounds the memory, and the time to sort the rows, which Ctrl-C cannot cut short.
const ROWS_AT_ONCE: usize = 1 << 21;

/// One call of `Tablebase.outcomes`.
pub struct Request<'a> {
    pub tables: &'a Tablebase,
    pub rows: &'a [Row],
    /// Stands in for an unknown outcome.
    pub missing: Option<i8>,
    pub threads: usize,
}

impl Request<'_> {
    /// 1, 0 or −1 for each row, as the bytes of `int8`.
    pub fn answer(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let stop = &AtomicBool::new(false);
        if self.rows.len() <= FEW_ROWS {
            return py.detach(|| self.probe(stop));
        }
        // Python handles signals only on its main thread, so that one must be free to look for them.
        thread::scope(|scope| {
            let (running, mut finished) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                self.probe(stop)
            })?;
            let mut signals = Ok(());
            while signals.is_ok() {
                // A receiver may be lent to another thread only as `&mut`.
                let lent = &mut finished;
                match py.detach(move || lent.recv_timeout(SIGNAL_DELAY)) {
                    Err(RecvTimeoutError::Timeout) => signals = py.check_signals(),
                    _ => break,
                }
            }
            stop.store(signals.is_err(), Relaxed);
            let outcomes = py.detach(|| worker.join());
            signals.and(outcomes.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    /// Fails at the first row that is invalid, unknown or damaged. A `stop` cuts the answer short.
    fn probe(&self, stop: &AtomicBool) -> PyResult<Vec<u8>> {
        let batch = self.tables.batch().threads(self.threads).stop_on(stop);
        let mut labels = Vec::with_capacity(self.rows.len());
        for rows in self.rows.chunks(ROWS_AT_ONCE) {
            let mut positions = Vec::with_capacity(rows.len());
            let all_valid = (labels.len()..).zip(rows).try_for_each(|(number, row)| {
                self.position(number, row).map(|position| positions.push(position))
            });
            for (outcome, position) in batch.outcomes(&positions).zip(&positions) {
                if stop.load(Relaxed) {
                    return Ok(labels);
                }
                let outcome = outcome.map_err(errors::of_table)?;
                labels.push(self.label(labels.len(), position, outcome)? as u8);
            }
            all_valid?;
        }
        Ok(labels)
    }

    fn position(&self, number: usize, row: &Row) -> PyResult<Position> {
        let [w0, w1, w2, w3, b0, b1, b2, b3, white_hand, black_hand, turn] = *row;
        let cows = [[w0, w1, w2, w3], [b0, b1, b2, b3]].map(u32::from_le_bytes);
        of_bits(*self.tables.rules(), cows, [white_hand, black_hand], turn != 0)
            .map_err(|fault| invalid(format!("row {number}: {fault}")))
    }

    fn label(&self, number: usize, position: &Position, outcome: Option<Outcome>) -> PyResult<i8> {
        match outcome {
            Some(Outcome::Win) => Ok(1),
            Some(Outcome::Draw) => Ok(0),
            Some(Outcome::Loss) => Ok(-1),
            None => self.missing.ok_or_else(|| {
                let reason = self.tables.why_unknown(position);
                errors::MissingTableError::new_err(format!("row {number}: {reason}"))
            }),
        }
    }
}
