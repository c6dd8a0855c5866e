//! The conditions on outcome and depth that `find` can ask for.

use crate::game::Outcome;
use crate::store::{Content, Until};
use crate::survey::Span;

/// What a position must be, apart from its material. A draw is in no range of depths.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filter {
    pub outcome: Option<Outcome>,
    /// One entry for each depth, indexed by [`Until`].
    pub depths: [Option<Span>; 2],
    /// Whoever is to move does worse than if the other were. Only for empty hands.
    pub zugzwang: bool,
}

impl Filter {
    /// The tables that the filter reads.
    pub fn contents(&self) -> Vec<Content> {
        let depths = Until::BOTH.into_iter().filter(|&until| self.depth(until).is_some());
        std::iter::once(Content::Outcomes).chain(depths.map(Until::content)).collect()
    }

    pub(super) fn depth(&self, until: Until) -> Option<Span> {
        self.depths[until as usize]
    }

    pub(super) fn allows(&self, outcome: Outcome) -> bool {
        let is_ruled_out = match outcome {
            Outcome::Win => self.zugzwang,
            Outcome::Draw => self.depths != [None, None],
            Outcome::Loss => false,
        };
        !is_ruled_out && self.outcome.is_none_or(|wanted| wanted == outcome)
    }
}
