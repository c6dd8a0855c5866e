//! A record's bytes as text.

use encoding_rs::UTF_8;

use super::{FileError, MOST_BYTES};
use crate::notation::encoding::if_unmarked;

/// The text of a file in UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String, FileError> {
    if bytes.len() > MOST_BYTES {
        return Err(FileError::TooLarge);
    }
    let (text, encoding, is_malformed) = if_unmarked(bytes).decode(bytes);
    let is_binary = text.contains('\0') || is_malformed && encoding != UTF_8;
    if is_binary { Err(FileError::NotText) } else { Ok(text.into_owned()) }
}
