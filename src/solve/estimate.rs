//! What a plan will cost in time, memory and disk.

use std::collections::BTreeMap;

use super::{Plan, Step};
use crate::game::{FEWEST_COWS, Rules};
use crate::index::{Layer, Stage};
use crate::kernel::{KernelName, Link};
use crate::store::Content;

/// The program, the threads' buffers and the lists of the short levels.
const BASE_MEMORY: f64 = 24e6;
const MEMORY_PER_THREAD: f64 = 12e6;

/// Bits for each position, as measured on the whole games.
const MOVING_OUTCOME_BITS: f64 = 0.55;
const PLACING_OUTCOME_BITS: f64 = 0.35;
const DEPTH_BITS: f64 = 0.7;
const JOURNAL_BITS: f64 = 1.5;
const FILE_BYTES: f64 = 4096.0;

/// CPU nanoseconds with the AVX2 kernel, for each bit of a plane and for each row.
const MOVING_NANOS: (f64, f64) = (7.0, 20_000.0);
const PLACING_NANOS: (f64, f64) = (1.5, 4000.0);

impl Step {
    pub fn seconds(&self, rules: &Rules, kernel: KernelName, threads: usize) -> f64 {
        let layer = self.stage.layer(rules);
        let (per_bit, per_row) = if self.stage.is_moving() { MOVING_NANOS } else { PLACING_NANOS };
        let slowdown = match kernel {
            KernelName::Portable => 4.0,
            KernelName::Neon => 1.5,
            KernelName::Avx2 => 1.0,
            KernelName::Avx512 => 0.85,
        };
        let nanos = per_bit * layer.bits() as f64 + per_row * layer.rows() as f64;
        0.003 + slowdown * nanos / 1e9 / threads as f64
    }

    /// Peak anonymous memory, in bytes.
    pub fn memory(&self, rules: &Rules, threads: usize) -> u64 {
        let layer = self.stage.layer(rules);
        let plane = |layer: &Layer| layer.bits() as f64 / 8.0;
        let links =
            |layer: &Layer, each: f64| layer.rows() as f64 * each * size_of::<Link>() as f64;
        let (cows, points) = (f64::from(layer.cows()), f64::from(rules.board().points().len()));

        let work = if self.stage.is_moving() {
            let geometry = rules.geometry();
            let edge_ends: u8 =
                geometry.points.iter().map(|point| geometry.neighbours(point).len()).sum();
            let slides = links(
                layer,
                f64::from(edge_ends) * cows / points * (points - cows) / (points - 1.0),
            );
            let (below, shots) = (layer.below(), links(layer, cows));
            let has_flights =
                rules.options().flying && self.stage.movers(rules).contains(&FEWEST_COWS);
            let flights = 2.0 * plane(below) + shots + links(below, points - cows + 1.0);
            let levels = 5.0 * plane(layer) + slides + if has_flights { flights } else { 0.0 };
            levels.max(2.0 * plane(below) + plane(layer) + shots)
        } else {
            let above = Layer::of(rules.board(), layer.cows() + 1);
            2.0 * plane(layer)
                + 3.0 * plane(above)
                + links(above, cows + 1.0)
                + links(layer, points - cows)
        };
        let rows_in_hand = 40.0 * f64::from(1 << layer.row_shift()) / 8.0;
        (1.02 * work + BASE_MEMORY + threads as f64 * (MEMORY_PER_THREAD + rows_in_hand)) as u64
    }

    /// The size of one of the step's files, in bytes.
    pub fn file_bytes(&self, rules: &Rules, content: Content) -> u64 {
        let bits = match content {
            Content::Outcomes if self.stage.is_moving() => MOVING_OUTCOME_BITS,
            Content::Outcomes | Content::Scratch => PLACING_OUTCOME_BITS,
            Content::PliesToShot => DEPTH_BITS,
            Content::Counts => 0.0,
        };
        (FILE_BYTES + bits / 8.0 * self.stage.positions(rules) as f64) as u64
    }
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
        let last_readers: BTreeMap<Stage, Stage> = self
            .remaining()
            .flat_map(|step| step.reads(rules).map(|read| (read, step.stage)))
            .collect();
        let (mut disk, mut scratch) = (DiskUse::default(), BTreeMap::new());
        for step in self.remaining() {
            for &content in &step.writes {
                match (content, step.file_bytes(rules, content)) {
                    (Content::Scratch, bytes) => drop(scratch.insert(step.stage, bytes)),
                    (_, bytes) => disk.kept += bytes,
                }
            }
            let journal = if step.stage.is_moving() {
                JOURNAL_BITS / 8.0 * step.stage.positions(rules) as f64
            } else {
                0.0
            };
            disk.peak = disk.peak.max(disk.kept + scratch.values().sum::<u64>() + journal as u64);
            scratch.retain(|stage, _| last_readers.get(stage) != Some(&step.stage));
        }
        disk
    }
}
