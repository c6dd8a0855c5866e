//! Streaming linked rows into an accumulator. See [`super::link`] for the method.

use bytemuck::{cast_slice, cast_slice_mut};

use super::lookahead::Lookahead;
use super::simd::Simd;
use super::stream::Stream;
use super::trade::trade;
use super::{Link, Plane};
use crate::index::Cell;

/// What [`Kernel::gather`](super::Kernel::gather) reads.
#[derive(Clone, Copy)]
pub(crate) struct Gather<'a> {
    pub source: &'a Plane,
    pub links: &'a [Link],
    /// Each row of the target has `1 << row_shift` bits.
    pub row_shift: u8,
    /// Bits are ORed into the target. Of wider cells the target keeps the greater.
    pub cell: Cell,
    pub mills: Mills,
    /// As long as the target: where a mill counts. Elsewhere it is as good as none.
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
    /// Gains what any link reaches.
    pub once: &'a mut [u64],
    /// Gains what a link reaches that `once` already held. Only for bits.
    pub twice: Option<&'a mut [u64]>,
}

impl<'a> Target<'a> {
    pub fn once(once: &'a mut [u64]) -> Target<'a> {
        Target { once, twice: None }
    }
}

/// `scratch` is as long as a row of the source or of the target, whichever is longer.
#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, target: Target<'_>, gather: &Gather<'_>, scratch: &mut [u64]) {
    let scratch: &mut [S::Vector] = cast_slice_mut(scratch);
    let once: &mut [S::Vector] = cast_slice_mut(target.once);
    let mut twice: Option<&mut [S::Vector]> = target.twice.map(cast_slice_mut);
    let counting: &[S::Vector] = cast_slice(gather.counting);
    let source: &[S::Vector] = cast_slice(gather.source);
    let source_length = gather.source.row_words() >> (S::VARIABLES - 6);
    let target_length = 1 << gather.row_shift >> S::VARIABLES;

    // Only a link with a mill can put its pivot inside one, and those come first.
    let links = match gather.mills {
        Mills::Inside => &gather.links[..gather.links.partition_point(|link| link.mill_count > 0)],
        Mills::Outside => gather.links,
    };
    for (index, link) in links.iter().enumerate() {
        let mut lookahead = Lookahead::new(source, source_length, &links[index..]);
        let row = &source[link.source as usize * source_length..][..source_length];
        let source = trade(simd, link, row, scratch, &mut lookahead);
        let written =
            usize::from(link.target) * target_length..usize::from(link.target + 1) * target_length;
        let stream = Stream {
            simd,
            link,
            source,
            lookahead,
            mills: gather.mills,
            counting: &counting[written.clone()],
        };
        stream.run(
            gather.cell,
            &mut once[written.clone()],
            twice.as_mut().map(|twice| &mut twice[written]),
        );
    }
}
