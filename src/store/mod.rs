//! Table files: header, blocks, checksums, atomic writes and locks. docs/format.md is the layout.

mod book;
mod codec;
mod cure;
mod description;
mod error;
mod folder;
mod header;
#[cfg(feature = "solve")]
mod listing;
#[cfg(feature = "solve")]
mod lock;
mod table;
mod unsolvable;
#[cfg(feature = "solve")]
mod writer;

pub(crate) use book::BOOK_PLIES;
pub(crate) use codec::{BLOCK_BITS, BLOCK_WORDS, DepthBlock, OutcomeBlock, Score, ScoreBlock, Tier};
#[cfg(feature = "solve")]
pub(crate) use codec::Encoded;
pub(crate) use cure::{range_flag, with_db};
pub(crate) use description::{Content, Count, Description, Digest, Measure, TableId};
pub use error::TableError;
pub(crate) use folder::Folder;
#[cfg(feature = "solve")]
pub(crate) use listing::{OwnFile, Role, remove_file};
#[cfg(feature = "solve")]
pub(crate) use lock::Lock;
pub(crate) use table::Table;
pub(crate) use unsolvable::{Unsolvable, unsolvable, unsolvable_to_the_end};
#[cfg(feature = "solve")]
pub(crate) use writer::TableWriter;
