//! Probing many positions without the GIL.
//!
//! The rows come as `bytes`, packed by `morabaraba/_tablebase.py`. Unlike an array, those cannot be
//! changed by another thread meanwhile.

use std::time::{Duration, Instant};

use morabaraba::{Outcome, Tablebase};
use pyo3::prelude::*;

use crate::errors::{self, invalid};
use crate::position::of_bits;

/// White's and Black's points as 32 bits each, their hands, and whether Black is to move.
type Row = [u8; 11];

/// How long Ctrl-C may have to wait.
pub const SIGNAL_DELAY: Duration = Duration::from_millis(50);
const ROWS_BETWEEN_CLOCKS: usize = 64;

/// 1, 0 or −1 for each row, as the bytes of `int8`. `missing` stands in for an unknown one.
pub fn outcomes(
    py: Python<'_>,
    tables: &Tablebase,
    rows: &[u8],
    missing: Option<i8>,
) -> PyResult<Vec<u8>> {
    let rows: &[Row] = rows.as_chunks().0;
    let mut outcomes = Vec::with_capacity(rows.len());
    while outcomes.len() < rows.len() {
        py.detach(|| {
            let started = Instant::now();
            for chunk in rows[outcomes.len()..].chunks(ROWS_BETWEEN_CLOCKS) {
                for row in chunk {
                    outcomes.push(outcome(tables, outcomes.len(), row, missing)? as u8);
                }
                if started.elapsed() > SIGNAL_DELAY {
                    break;
                }
            }
            PyResult::Ok(())
        })?;
        py.check_signals()?;
    }
    Ok(outcomes)
}

fn outcome(tables: &Tablebase, number: usize, row: &Row, missing: Option<i8>) -> PyResult<i8> {
    let [w0, w1, w2, w3, b0, b1, b2, b3, white_hand, black_hand, turn] = *row;
    let cows = [[w0, w1, w2, w3], [b0, b1, b2, b3]].map(u32::from_le_bytes);
    let position = of_bits(*tables.rules(), cows, [white_hand, black_hand], turn != 0)
        .map_err(|fault| invalid(format!("row {number}: {fault}")))?;
    match tables.outcome(&position).map_err(errors::of_table)? {
        Some(Outcome::Win) => Ok(1),
        Some(Outcome::Draw) => Ok(0),
        Some(Outcome::Loss) => Ok(-1),
        None => missing.ok_or_else(|| {
            let reason = tables.why_unknown(&position);
            errors::MissingTableError::new_err(format!("row {number}: {reason}"))
        }),
    }
}
