//! Table files: header, blocks, checksums, atomic writes and locks. docs/format.md is the layout.

mod book;
mod cure;
mod depth_block;
mod description;
mod error;
mod folder;
mod header;
#[cfg(feature = "solve")]
mod listing;
#[cfg(feature = "solve")]
mod lock;
mod outcome_block;
mod regroup;
mod score;
mod score_block;
mod table;
mod unsolvable;
#[cfg(feature = "solve")]
mod writer;
mod zstd_frame;

pub(crate) use book::BOOK_PLIES;
pub(crate) use cure::{range_flag, with_db};
pub(crate) use depth_block::{DepthBlock, Tier};
pub(crate) use description::{Content, Count, Description, Digest, Measure, TableId};
pub use error::TableError;
pub(crate) use folder::Folder;
#[cfg(feature = "solve")]
pub(crate) use listing::{OwnFile, Role, remove_file};
#[cfg(feature = "solve")]
pub(crate) use lock::Lock;
pub(crate) use outcome_block::OutcomeBlock;
pub(crate) use score::Score;
pub(crate) use score_block::ScoreBlock;
pub(crate) use table::Table;
pub(crate) use unsolvable::{Unsolvable, unsolvable, unsolvable_to_the_end};
#[cfg(feature = "solve")]
pub(crate) use writer::{Encoded, TableWriter};

/// A block holds this many consecutive bits of a layer. The last is padded with draws.
pub(crate) const BLOCK_BITS: usize = 1 << 17;
pub(crate) const BLOCK_WORDS: usize = BLOCK_BITS / 64;

#[cfg(all(test, feature = "solve"))]
mod tests;
