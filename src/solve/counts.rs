//! The counts that a table carries, for each material.

use rayon::prelude::*;

use super::census::Census;
use super::journal::Level;
use super::outcomes::Outcomes;
use super::rows::Rows;
use crate::game::Plies;
use crate::kernel::Plane;
use crate::store::{Count, Score};

pub(super) fn of_outcomes(rows: &Rows, outcomes: &Outcomes) -> Vec<Count> {
    let wins = Census::of_plane(rows, &outcomes.not_won, u64::MAX);
    let losses = Census::of_plane(rows, &outcomes.lost, 0);
    let count = |movers| {
        Count::new(rows.stage, movers, wins.with_movers(movers), losses.with_movers(movers))
    };
    rows.stage.movers(&rows.rules).map(count).collect()
}

pub(super) fn of_levels(rows: &Rows, levels: &[Level]) -> Vec<Count> {
    let count = |movers| {
        let mut count = Count::new(rows.stage, movers, 0, 0);
        levels.iter().for_each(|level| {
            count.add(level.outcome, level.depth, level.census.with_movers(movers))
        });
        count
    };
    rows.stage.movers(&rows.rules).map(count).collect()
}

pub(super) fn of_scores<S: Score>(rows: &Rows, scores: &Plane) -> Vec<Count> {
    let (movers, width) = (rows.stage.movers(&rows.rules), 1 << (1 << S::CELL.shift()));
    // Each material's colourings in turn, which leaves out those that are no position.
    let colourings = |movers: u8| {
        (0..1_u32 << rows.cows()).filter(|bits| bits.count_ones() == u32::from(movers)).collect()
    };
    let colourings: Vec<Vec<u32>> = movers.clone().into_par_iter().map(colourings).collect();

    let add_row = |mut histograms: Vec<Histogram>, (row, &images): (&[u64], &u8)| {
        let row: &[S] = bytemuck::cast_slice(row);
        for (histogram, colourings) in histograms.iter_mut().zip(&colourings) {
            // Neighbours often share a score, and would wait on each other at one counter.
            for (index, &colouring) in colourings.iter().enumerate() {
                histogram[row[colouring as usize].into()][index % 4] += u64::from(images);
            }
        }
        histograms
    };
    let by_row = scores
        .par_chunks(rows.row_words())
        .zip(&rows.images)
        .with_min_len(rows.occupied.len() / 64 + 1);
    let parts: Vec<_> =
        by_row.fold(|| vec![vec![[0; 4]; width]; colourings.len()], add_row).collect();

    let count = |(material, movers): (usize, u8)| {
        let mut count = Count::new(rows.stage, movers, 0, 0);
        for depth in (0..=S::LONGEST.0).map(Plies) {
            let outcome = depth.outcome_at_end();
            let counters =
                parts.iter().flat_map(|part| part[material][S::new(outcome, depth).into()]);
            count.add(outcome, depth, counters.sum());
        }
        count
    };
    movers.enumerate().map(count).collect()
}

/// Four counters for each score.
type Histogram = Vec<[u64; 4]>;
