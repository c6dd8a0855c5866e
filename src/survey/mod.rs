//! Questions about whole tables: finding positions, comparing rule sets, and counting.

mod burnside;
mod compare;
mod find;
mod histogram;
mod scan;
mod scope;
mod stats;
mod stored;

pub(crate) use compare::{Comparison, compare};
pub(crate) use find::{Filter, PuzzleError, Search};
pub(crate) use histogram::{Histogram, histograms};
pub(crate) use scope::{Key, Part, Scope, Span};
pub(crate) use stats::{OUTCOMES, Tally, count_up_to_symmetry, tallies};
pub(crate) use stored::{counts_of, stored, why_not_stored};
