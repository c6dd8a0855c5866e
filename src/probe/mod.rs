//! Reading perfect play from the tables: outcomes, depths and ranked plies.

mod cache;
mod report;
mod shelf;
mod tablebase;

pub use report::{RankedPly, Report, Source};
pub use tablebase::Tablebase;
pub(crate) use tablebase::{BOOK_PLIES, SEARCH_PLIES};
