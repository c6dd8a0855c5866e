//! The fixed start of a table file, and the entries of its block index.

use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

pub(super) const MAGIC: [u8; 8] = *b"MORABATB";
pub(super) const VERSION: u32 = 1;
pub(super) const HEADER_BYTES: usize = 32;
/// A block's end in the file, and its checksum.
pub(super) const ENTRY_BYTES: usize = 16;

/// The blocks follow the header. The *trailer*, the block index and then the description, ends the file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Header {
    pub version: u32,
    pub blocks: u32,
    pub trailer_start: u64,
}

impl Header {
    /// Gives `None` if `file` does not start with a table's header.
    pub fn read(file: &[u8]) -> Option<Header> {
        let fields = file.get(..HEADER_BYTES)?.strip_prefix(&MAGIC)?;
        let (version, fields) = fields.split_first_chunk()?;
        let (blocks, fields) = fields.split_first_chunk()?;
        Some(Header {
            version: u32::from_le_bytes(*version),
            blocks: u32::from_le_bytes(*blocks),
            trailer_start: u64::from_le_bytes(*fields.first_chunk()?),
        })
    }

    /// The header's bytes, which end in a checksum of the other fields and of the trailer.
    pub fn sealed(&self, trailer: &[u8]) -> Vec<u8> {
        let version = self.version.to_le_bytes();
        let blocks = self.blocks.to_le_bytes();
        let fields = [&MAGIC[..], &version, &blocks, &self.trailer_start.to_le_bytes()].concat();
        let mut checksum = Xxh3::new();
        checksum.update(&fields);
        checksum.update(trailer);
        [&fields[..], &checksum.digest().to_le_bytes()].concat()
    }
}

/// The checksum is seeded with the block's number, so that a block in the wrong place fails too.
pub(super) fn block_checksum(number: usize, block: &[u8]) -> u64 {
    xxh3_64_with_seed(block, number as u64)
}
