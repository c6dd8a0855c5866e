//! Choosing between a sweep and going one position at a time. Only speed depends on it.

use crate::game::{FEWEST_COWS, Outcome};
use crate::solve::journal::Level;
use crate::solve::pre::{ByGait, Pre};
use crate::solve::rows::Rows;

/// Measured costs in nanoseconds. Only their ratios matter.
const PER_READ: f64 = 25.0;
const PER_WORD_READ: f64 = 0.8;
const PER_LOSS: ByGait<f64> = ByGait { sliding: 150.0, flying: 500.0 };
/// The predecessors of a win have yet to be checked against their other successors.
const PER_WIN: ByGait<f64> = ByGait { sliding: 450.0, flying: 4000.0 };

/// The gaits whose predecessors of `frontier` are best found one by one, and those best swept.
pub(super) fn split(rows: &Rows, pre: &Pre<'_>, frontier: &Level) -> (ByGait<bool>, ByGait<bool>) {
    let flown = match rows.board.flies(FEWEST_COWS.into()) {
        true => frontier.census.with_movers(rows.cows() - FEWEST_COWS),
        false => 0,
    };
    let slid = frontier.census.total() - flown;

    let per_position = if frontier.outcome == Outcome::Win { PER_WIN } else { PER_LOSS };
    let per_read = PER_READ + PER_WORD_READ * rows.row_words() as f64;
    let images = rows.layer.slot_map().symmetries().len() as f64;
    let sweeps = |raw: u64, cost: f64, reads: usize| {
        raw > 0
            && (frontier.lists.is_none() || raw as f64 / images * cost > reads as f64 * per_read)
    };
    let reads = pre.reads();
    let swept = ByGait {
        sliding: sweeps(slid, per_position.sliding, reads.sliding),
        flying: sweeps(flown, per_position.flying, reads.flying),
    };
    (ByGait { sliding: slid > 0 && !swept.sliding, flying: flown > 0 && !swept.flying }, swept)
}
