//! The two depths.

use super::Content;
use crate::game::Rules;

/// One of the two depths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Until {
    Shot,
    End,
}

impl Until {
    pub const BOTH: [Until; 2] = [Until::Shot, Until::End];

    /// The name that `solve --depth` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Until::Shot => "shot",
            Until::End => "end",
        }
    }

    /// The words that follow "plies to" in a sentence.
    pub fn words(self, rules: &Rules) -> &'static str {
        match self {
            Until::Shot if rules.options().early_moves => "the next shot or placement",
            Until::Shot => "the next shot",
            Until::End => "the end",
        }
    }

    pub const fn content(self) -> Content {
        match self {
            Until::Shot => Content::PliesToShot,
            Until::End => Content::PliesToEnd,
        }
    }
}
