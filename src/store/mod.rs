//! Table files: header, blocks, checksums, atomic writes and locks. docs/format.md is the layout.

mod book;
mod codec;
mod cure;
mod database;
mod description;
#[cfg(feature = "cli")]
mod download;
mod error;
mod folder;
mod header;
pub(crate) mod hint;
pub(crate) mod host;
mod kept;
mod larger;
#[cfg(feature = "solve")]
mod listing;
#[cfg(feature = "solve")]
mod lock;
mod main_line;
#[cfg(feature = "page")]
mod missing;
#[cfg(feature = "cli")]
mod publish;
mod read_at;
mod table;
mod table_file;
mod table_info;
mod threads;
mod unsolvable;
#[cfg(feature = "page")]
mod until;
#[cfg(feature = "solve")]
mod writer;

#[cfg(feature = "cli")]
pub(crate) use codec::zstd_frame;
pub(crate) use codec::{BLOCK_BITS, DepthBlock, OutcomeLookup, ScoreBlock};
#[cfg(feature = "solve")]
pub(crate) use codec::{BLOCK_WORDS, Encoded, OutcomeBlock, Score, Tier};
pub(crate) use database::Database;
pub(crate) use description::{Content, Description, TableId};
#[cfg(feature = "solve")]
pub(crate) use description::{Count, Digest, Measure};
#[cfg(feature = "cli")]
pub(crate) use download::Download;
pub use error::TableError;
pub(crate) use folder::Folder;
pub(crate) use kept::SEARCH_PLIES;
#[cfg(feature = "cli")]
pub(crate) use kept::may_be_of_smaller_opening;
#[cfg(feature = "solve")]
pub(crate) use kept::{is_in_opening, is_searched};
#[cfg(feature = "cli")]
pub(crate) use listing::OwnFile;
#[cfg(feature = "solve")]
pub(crate) use listing::{Role, remove_file};
#[cfg(feature = "solve")]
pub(crate) use lock::{Lock, NoLock};
pub(crate) use main_line::MainLine;
#[cfg(feature = "page")]
pub(crate) use missing::{FIRST_SOLVE_COWS, Missing};
#[cfg(feature = "cli")]
pub(crate) use publish::publish;
pub(crate) use table::Table;
pub use table_info::{TableInfo, TableKind};
pub(crate) use threads::share;
#[cfg(feature = "solve")]
pub(crate) use unsolvable::unsolvable_to_the_end;
pub(crate) use unsolvable::{Unsolvable, unsolvable};
#[cfg(feature = "page")]
pub(crate) use until::Until;
#[cfg(feature = "solve")]
pub(crate) use writer::TableWriter;
