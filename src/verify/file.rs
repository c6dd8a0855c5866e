//! A table's checksums, and the digest of its values.

use rayon::prelude::*;

use super::Advance;
use crate::store::{Content, Digest, Folder, TableError, TableId};

/// Checks every checksum of a file, and that its decoded blocks have the digest that it claims.
/// Gives that digest, or `None` if there are no blocks to take one from.
pub(crate) fn check_file(
    folder: &Folder,
    id: TableId,
    advance: Advance,
) -> Result<Option<Digest>, TableError> {
    let Some(table) = folder.open(id)?.filter(|table| table.blocks() > 0) else { return Ok(None) };
    let hash = |block| match id.content {
        Content::PliesToShot => table.depth_block(block).map(|depths| depths.hash()),
        _ => table.outcome_block(block).map(|outcomes| outcomes.hash()),
    };
    let blocks = (0..table.blocks()).into_par_iter().inspect(|_| advance(1));
    // Collected whole, so that the fault named is the first and not the first that a thread meets.
    let hashes: Vec<Result<u128, TableError>> = blocks.map(hash).collect();
    let found = Digest::of_blocks(&hashes.into_iter().collect::<Result<Vec<_>, _>>()?);
    let claimed = &table.description().digest;
    if found != *claimed {
        return Err(table.damaged(format!("its values have the digest {found}, not {claimed}")));
    }
    Ok(Some(found))
}
