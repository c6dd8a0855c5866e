//! What a plan will cost in time, memory and disk.

use std::collections::BTreeMap;

use super::step::Method::{Levels, OnePass};
use super::{Plan, Step};
use crate::game::{Board, Rules};
use crate::index::{Layer, Stage};
use crate::kernel::{KernelName, Link};
use crate::store::{Content, Measure, TableId};

/// The program, the threads' buffers and the lists of the short levels.
const BASE_MEMORY: f64 = 16e6;
const MEMORY_PER_THREAD: f64 = 16e6;
const FILE_BYTES: f64 = 1000.0;
const BAN_SLOWDOWN: f64 = 7.5;

/// What one kind of step costs, as measured on whole games.
struct Costs {
    /// CPU nanoseconds with the AVX2 kernel, for each bit of a plane and for each row.
    per_bit: f64,
    per_row: f64,
    /// The planes that it holds at once, in bits for each position.
    memory_bits: f64,
    /// Bits on disk for each position, in a small layer and in a large one.
    file_bits: [f64; 2],
    journal_bits: [f64; 2],
}

const DEPTH_BITS: [f64; 2] = [1.6, 0.63];

impl Step {
    fn costs(&self, rules: &Rules) -> Costs {
        // Early moves can bring a second stage, and planes of scores for the placements.
        let stages = self.stages(rules).len() as f64;
        let end_bits = if self.stage.is_moving() { 21.0 } else { 24.0 + 5.0 * stages };
        let (per_bit, per_row, memory_bits, file_bits, journal_bits) = match self.kind(rules) {
            (Measure::Outcomes, Levels) => (10.5, 20_000.0, 6.0 * stages, [0.7, 0.47], [1.0, 0.3]),
            (Measure::Outcomes, OnePass) => (2.7, 4000.0, 6.0, [0.7, 0.47], [0.0; 2]),
            (Measure::End, Levels) => (45.0, 40_000.0, end_bits, [2.0, 3.5], [8.0, 14.0]),
            (Measure::End, OnePass) => (16.0, 5000.0, 24.0, [2.5, 3.0], [0.0; 2]),
        };
        let (per_bit, per_row) = (per_bit * stages, per_row * stages);
        Costs { per_bit, per_row, memory_bits, file_bits, journal_bits }
    }

    pub fn seconds(&self, rules: &Rules, kernel: KernelName, threads: usize) -> f64 {
        let (layer, costs) = (self.stage.layer(rules), self.costs(rules));
        let slowdown = match kernel {
            KernelName::Portable => 3.0,
            KernelName::Neon => 1.5,
            KernelName::Avx2 => 1.0,
            KernelName::Avx512 => 0.85,
        };
        let nanos = costs.per_bit * layer.bits() as f64 + costs.per_row * layer.rows() as f64;
        let nanos = if self.has_bans(rules) { BAN_SLOWDOWN * nanos } else { nanos };
        0.003 + slowdown * nanos / 1e9 / threads as f64
    }

    /// Peak anonymous memory, in bytes.
    pub fn memory(&self, rules: &Rules, threads: usize) -> u64 {
        let (plane, row) =
            self.layers(rules).fold((0.0, 0.0), |(plane, row): (f64, f64), layer| {
                (
                    plane.max(layer.bits() as f64 / 8.0),
                    row.max(f64::from(1 << layer.row_shift()) / 8.0),
                )
            });
        let sweeps = self.stages(rules).into_iter().filter(|it| it.hands().can_repeat(rules));
        let moves: f64 = sweeps.map(|stage| memory_for_moves(rules, stage)).sum();
        let work = self.costs(rules).memory_bits * plane + moves + self.memory_for_bans(rules);
        (1.02 * work + BASE_MEMORY + threads as f64 * (MEMORY_PER_THREAD + 40.0 * row)) as u64
    }

    /// The outcomes of every lower layer, and twice as much where a clock runs.
    fn memory_for_bans(&self, rules: &Rules) -> f64 {
        let planes = |stage: Stage| if stage.has_clock(rules) { 4.0 } else { 2.0 };
        self.lower_stages(rules)
            .map(|stage| planes(stage) * stage.layer(rules).bits() as f64 / 8.0)
            .sum()
    }

    /// The size of one of the step's files, in bytes.
    pub fn file_bytes(&self, rules: &Rules, content: Content) -> u64 {
        let bits = match content {
            Content::Counts | Content::EndCounts => [0.0; 2],
            Content::PliesToShot => DEPTH_BITS,
            _ => self.costs(rules).file_bits,
        };
        FILE_BYTES as u64 + self.bytes(rules, bits)
    }

    /// Sizes fall from the first figure, at 10 cows or fewer, towards the second. Each board's
    /// tables compress differently.
    fn bytes(&self, rules: &Rules, [small, large]: [f64; 2]) -> u64 {
        let [small, large] = match rules.board() {
            Board::Sotho => [1.4 * small, large],
            Board::Diagonal => [1.3 * small, 0.95 * large],
            Board::Plain => [0.8 * small, 1.95 * large],
        };
        let along = 1.0 - 0.6_f64.powi(self.stage.cows.saturating_sub(10).into());
        ((small + (large - small) * along) / 8.0 * self.stage.positions(rules) as f64) as u64
    }
}

/// The links that a stage keeps for its sweeps, and the planes for flights.
fn memory_for_moves(rules: &Rules, stage: Stage) -> f64 {
    let (geometry, layer) = (rules.geometry(), stage.layer(rules));
    let links = |layer: &Layer, each: f64| layer.rows() as f64 * each * size_of::<Link>() as f64;
    let (cows, points) = (f64::from(layer.cows()), f64::from(geometry.points.len()));
    let edge_ends: u8 = geometry.points.iter().map(|point| geometry.neighbours(point).len()).sum();
    let slides =
        links(layer, f64::from(edge_ends) * cows / points * (points - cows) / (points - 1.0));
    if stage.flyers(rules).is_none() {
        return slides;
    }
    let flights = layer.below().bits() as f64 / 4.0
        + links(layer, cows)
        + links(layer.below(), points - cows + 1.0);
    slides + flights
}

/// The bytes that a plan adds to the disk.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DiskUse {
    pub kept: u64,
    /// With the scratch files, at their worst.
    pub peak: u64,
}

impl Plan {
    pub fn seconds(&self, rules: &Rules, kernel: KernelName, threads: usize) -> f64 {
        self.remaining().fold(0.0, |sum, step| sum + step.seconds(rules, kernel, threads))
    }

    pub fn memory(&self, rules: &Rules, threads: usize) -> u64 {
        self.remaining().map(|step| step.memory(rules, threads)).max().unwrap_or(0)
    }

    pub fn disk(&self, rules: &Rules) -> DiskUse {
        let last_readers: BTreeMap<TableId, (Measure, Stage)> = self
            .remaining()
            .flat_map(|step| {
                step.scratch_read(rules).map(|read| (read, (step.measure, step.stage)))
            })
            .collect();
        let (mut disk, mut scratch) = (DiskUse::default(), BTreeMap::new());
        for step in self.remaining() {
            for &id in &step.writes {
                if id.content.is_scratch() {
                    scratch.insert(id, step.file_bytes(rules, id.content));
                } else {
                    disk.kept += step.file_bytes(rules, id.content);
                }
            }
            let journal = step.bytes(rules, step.costs(rules).journal_bits);
            disk.peak = disk.peak.max(disk.kept + scratch.values().sum::<u64>() + journal);
            scratch.retain(|table, _| last_readers.get(table) != Some(&(step.measure, step.stage)));
        }
        disk
    }
}
