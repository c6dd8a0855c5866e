//! The counts that a table carries, for each material.

use crate::game::Plies;
use crate::kernel::Plane;
use crate::retro::Level;
use crate::retro::single_pass::Decided;
use crate::store::{Count, Score};
use crate::sweep::{Rows, parallel};

pub(super) fn of_outcomes(rows: &Rows, Decided { wins, losses }: &Decided) -> Vec<Count> {
    let count = |movers| {
        Count::new(rows.stage, movers, wins.with_movers(movers), losses.with_movers(movers))
    };
    rows.stage.movers(&rows.rules).map(count).collect()
}

pub(super) fn of_levels(rows: &Rows, levels: &[Level]) -> Vec<Count> {
    let count = |movers| {
        let mut count = Count::new(rows.stage, movers, 0, 0);
        for level in levels {
            count.add(level.outcome, level.depth, level.census.with_movers(movers));
        }
        count
    };
    rows.stage.movers(&rows.rules).map(count).collect()
}

pub(super) fn of_scores<S: Score>(rows: &Rows, scores: &Plane) -> Vec<Count> {
    // A histogram of scores for each number of the mover's cows.
    let width = 1 << (1 << S::CELL.shift());
    let histograms = || vec![0_u64; (usize::from(rows.cows()) + 1) * width];
    let chunks = scores.chunks(rows.chunk_words()).enumerate();
    let threads = parallel::for_each(chunks, histograms, |histograms, (chunk, words)| {
        let images = &rows.images[rows.first_row_of(chunk)..];
        for (row, &images) in words.chunks(rows.row_words()).zip(images) {
            let row: &[S] = &bytemuck::cast_slice(row)[..1 << rows.cows()];
            for (high, scores) in row.chunks(16).enumerate() {
                let histograms = &mut histograms[high.count_ones() as usize * width..];
                for (&score, weight) in scores.iter().zip(WEIGHTS) {
                    histograms[weight * width + score.into()] += u64::from(images);
                }
            }
        }
    });

    let count = |movers: u8| {
        let mut count = Count::new(rows.stage, movers, 0, 0);
        for depth in (0..=S::LONGEST.0).map(Plies) {
            let outcome = depth.outcome_at_end();
            let counter = usize::from(movers) * width + S::new(outcome, depth).into();
            count.add(outcome, depth, threads.iter().map(|histograms| histograms[counter]).sum());
        }
        count
    };
    rows.stage.movers(&rows.rules).map(count).collect()
}

/// The set bits of each number below 16.
const WEIGHTS: [usize; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
