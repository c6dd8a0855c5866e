//! The depths of many positions.

use super::bulk::Bulk;
use super::reads::Place;
use super::search;
use crate::game::{Position, Value};

/// A thread takes this many positions at a time.
const PLACES_IN_A_PART: usize = 1024;

/// `None` means that a single probe has to decide.
pub(super) fn values(bulk: Bulk, positions: &[Position]) -> Vec<Option<Value>> {
    let tables = bulk.tables;
    let outcomes = search::outcomes(bulk, positions);
    let is_settled = |&at: &usize| outcomes[at].is_some() && tables.answers_for(&positions[at]);
    let value = |at: &Place| tables.with_depths(&positions[at.index], outcomes[at.index]?).ok();

    // In this order, the positions of one block follow each other while the cache still has it.
    let places = Place::sorted(positions, (0..positions.len()).filter(is_settled));
    let parts: Vec<&[Place]> = places.chunks(PLACES_IN_A_PART).collect();
    let found =
        bulk.share(&parts, |part| part.iter().map(|at| (at.index, value(at))).collect::<Vec<_>>());
    let mut values = vec![None; positions.len()];
    found.into_iter().flatten().for_each(|(index, value)| values[index] = value);
    values
}
