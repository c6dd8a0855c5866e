//! The opening book: copies of the first plies' tables, built into the library.
//!
//! After an 8-byte name and a 4-byte version come the entries. Each is a path within a database
//! folder and then that file's bytes, both with a 4-byte length before them.

const START: &[u8] = b"MORABOOK\x01\0\0\0";

/// The bytes of the file `table` of the folder `rules`, if the book has them.
#[cfg(not(all(feature = "page", target_family = "wasm")))]
pub(super) fn find(rules: &str, table: &str) -> Option<&'static [u8]> {
    static BOOK: &[u8] = include_bytes!("../../data/openings.book");
    entry(BOOK, &format!("{rules}/{table}"))
}

/// The site's book leaves its large entries empty. Each is a file, fetched when first needed.
#[cfg(all(feature = "page", target_family = "wasm"))]
pub(super) fn find(rules: &str, table: &str) -> Option<&'static [u8]> {
    use super::host::Mailbox;
    let path = format!("{rules}/{table}");
    let bytes = entry(Mailbox::own_file("book/openings.book")?, &path)?;
    if bytes.is_empty() { Mailbox::own_file(&format!("book/{path}")) } else { Some(bytes) }
}

fn entry(book: &'static [u8], wanted: &str) -> Option<&'static [u8]> {
    let mut rest = book.strip_prefix(START)?;
    let mut field = || {
        let (length, after) = rest.split_first_chunk()?;
        let (field, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        rest = after;
        Some(field)
    };
    let mut entries = std::iter::from_fn(|| Some((field()?, field()?)));
    entries.find(|(path, _)| *path == wanted.as_bytes()).map(|(_, bytes)| bytes)
}
