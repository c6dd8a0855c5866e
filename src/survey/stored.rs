//! The tables that a scan reads, and what to say of one that is not stored.

use std::path::Path;

use crate::index::Hands;
use crate::store::{
    Content, Folder, Measure, Table, TableError, TableId, Unsolvable, hint, unsolvable,
    unsolvable_to_the_end,
};

/// The files that hold the counts of `content`. A placing ply leaves them behind, kept or not, but
/// a copy of a folder may have the tables alone.
pub(crate) fn counts_of(folder: &Folder, content: Content, hands: Hands) -> Content {
    let counts = match content {
        Content::Outcomes if !hands.are_empty() => Content::Counts,
        Content::PliesToEnd if !hands.are_empty() => Content::EndCounts,
        _ => return content,
    };
    let has = |it: Content| hands.stages(folder.rules()).any(|stage| folder.has(it.of(stage)));
    if !has(counts) && has(content) { content } else { counts }
}

/// The folder's table, or else that of a larger game or of the opening book.
pub(crate) fn stored(folder: &Folder, id: TableId) -> Result<Option<Table>, TableError> {
    let found = (folder.find(id).transpose())
        .or_else(|| folder.open_in_book(id).transpose())
        .or_else(|| folder.open_in_larger_book(id).transpose());
    Ok(found.transpose()?.map(|table| table.narrowed_to(folder.rules())))
}

/// Opens a table that the caller has already found. It is an error if the file has since gone.
pub(super) fn reopened(folder: &Folder, id: TableId) -> Result<Table, TableError> {
    let path = folder.path_of(id);
    stored(folder, id)?
        .ok_or_else(|| TableError::io("read", &path)(std::io::ErrorKind::NotFound.into()))
}

/// Says why a table is not stored, and how to make it. `db` is the `--db` that was typed.
pub(crate) fn why_not_stored(
    folder: &Folder,
    id: TableId,
    db: Option<&Path>,
) -> Result<String, TableError> {
    let hands = id.stage.hands();
    if let Some(Unsolvable { cause, cure }) = unsolvable(folder.rules(), hands) {
        return Ok(hint::cannot_be_solved(cause, cure));
    }
    if Measure::End.contents().contains(&id.content)
        && let Some(Unsolvable { cause, .. }) = unsolvable_to_the_end(folder.rules())
    {
        return Ok(hint::no_depth_to_end(cause));
    }
    let command = hint::keep_command(folder, id, db);
    // A ply that was solved and dropped leaves its counts behind. `plies_to_shot` has none.
    let was_dropped = id.may_be_dropped()
        && id.content != Content::PliesToShot
        && folder.find(counts_of(folder, id.content, hands).of(id.stage))?.is_some();
    if !was_dropped {
        return Ok(hint::table_missing(&command));
    }
    // With early moves there are many pairs of hands. A pair counts as near only if play can lead
    // from it to these hands, or from these to it.
    let mut all = Hands::all(folder.rules());
    all.retain(|&other| other.lead_to(hands) || hands.lead_to(other));
    let is_other = |other: &&Hands| **other != hands;
    let nearest = [
        first_kept(folder, id.content, all.iter().skip_while(is_other).skip(1))?,
        first_kept(folder, id.content, all.iter().rev().skip_while(is_other).skip(1))?,
    ];
    let nearest: Vec<Hands> = nearest.into_iter().flatten().collect();
    Ok(hint::ply_not_kept(hands, &nearest, &command))
}

fn first_kept<'a>(
    folder: &Folder,
    content: Content,
    plies: impl Iterator<Item = &'a Hands>,
) -> Result<Option<Hands>, TableError> {
    for stage in plies.filter_map(|hands| hands.stages(folder.rules()).next()) {
        if stored(folder, content.of(stage))?.is_some() {
            return Ok(Some(stage.hands()));
        }
    }
    Ok(None)
}
