//! The opening book: copies of the first plies' tables, built into the library.
//!
//! After an 8-byte name and a 4-byte version come the entries. Each is a path within a database
//! folder and then that file's bytes, both with a 4-byte length before them.

static BOOK: &[u8] = include_bytes!("../../data/openings.book");
const START: &[u8] = b"MORABOOK\x01\0\0\0";

/// The bytes of the file `table` of the folder `rules`, if the book has them.
pub(super) fn find(rules: &str, table: &str) -> Option<&'static [u8]> {
    let wanted = format!("{rules}/{table}");
    let mut rest = BOOK.strip_prefix(START)?;
    let mut field = || {
        let (length, after) = rest.split_first_chunk()?;
        let (field, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        rest = after;
        Some(field)
    };
    let mut entries = std::iter::from_fn(|| Some((field()?, field()?)));
    entries.find(|(path, _)| *path == wanted.as_bytes()).map(|(_, bytes)| bytes)
}
