//! Reading perfect play from the tables: outcomes, depths and ranked plies.

mod bans;
mod cache;
mod clock;
mod report;
mod search;
mod shelf;
mod tablebase;
mod unknown;

pub use report::{RankedPly, Report, Source};
pub(crate) use search::SEARCH_PLIES;
pub use tablebase::Tablebase;
pub use unknown::Unknown;
