//! What a gather reads and writes.

use super::{LinkList, Plane};
use crate::index::Cell;

/// What [`Kernel::gather`](super::Kernel::gather) reads.
#[derive(Clone, Copy)]
pub(crate) struct Gather<'a> {
    /// One plane for each target, all of one layer. They share the work of setting up each link.
    pub sources: &'a [Plane],
    pub list: LinkList<'a>,
    /// Each row of a target has `1 << row_shift` bits.
    pub row_shift: u8,
    /// Bits are ORed into a target. Of wider cells the target keeps the greater.
    pub cell: Cell,
    pub mills: Mills,
    /// As long as a target: where a mill counts. Elsewhere it is as good as none.
    pub counting: &'a [u64],
}

/// Which colourings a link writes: those that put its pivot in a mill, or the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mills {
    Inside,
    Outside,
}

/// Where a gather writes: whole rows, one after another.
pub(crate) struct Target<'a> {
    /// The best that any link reaches.
    pub best: &'a mut [u64],
    /// The second best. For bits, that is where at least two links reach a 1.
    pub second_best: Option<&'a mut [u64]>,
}

impl<'a> Target<'a> {
    pub fn best(best: &'a mut [u64]) -> Target<'a> {
        Target { best, second_best: None }
    }
}

/// A source plane and its target, as vectors.
pub(super) struct Set<'a, V> {
    pub source: &'a [V],
    pub best: &'a mut [V],
    pub second_best: Option<&'a mut [V]>,
}
