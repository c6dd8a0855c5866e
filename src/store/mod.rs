//! Table files: header, blocks, checksums, atomic writes and locks. docs/format.md is the layout.

mod book;
mod codec;
mod description;
mod error;
mod folder;
mod header;
pub(crate) mod hint;
#[cfg(feature = "solve")]
mod listing;
#[cfg(feature = "solve")]
mod lock;
#[cfg(feature = "cli")]
mod missing;
mod read_at;
mod table;
mod table_info;
mod unsolvable;
#[cfg(feature = "solve")]
mod writer;

pub(crate) use book::BOOK_PLIES;
#[cfg(feature = "solve")]
pub(crate) use codec::Encoded;
pub(crate) use codec::{
    BLOCK_BITS, BLOCK_WORDS, DepthBlock, OutcomeBlock, Score, ScoreBlock, Tier,
};
pub(crate) use description::{Content, Count, Description, Digest, Measure, TableId};
pub use error::TableError;
pub(crate) use folder::Folder;
#[cfg(feature = "cli")]
pub(crate) use listing::OwnFile;
#[cfg(feature = "solve")]
pub(crate) use listing::{Role, remove_file};
#[cfg(feature = "solve")]
pub(crate) use lock::Lock;
#[cfg(feature = "cli")]
pub(crate) use missing::{FIRST_SOLVE_COWS, Missing};
pub(crate) use table::Table;
pub use table_info::{TableInfo, TableKind};
pub(crate) use unsolvable::{Unsolvable, unsolvable, unsolvable_to_the_end};
#[cfg(feature = "solve")]
pub(crate) use writer::TableWriter;
