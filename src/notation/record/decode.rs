//! A record's bytes as text.

use super::{FileError, MOST_BYTES};
use crate::notation::encoding::{eight_bit_text, utf16_of};

/// The text of a file in UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String, FileError> {
    if bytes.len() > MOST_BYTES {
        return Err(FileError::TooLarge);
    }
    let text = match utf16_of(bytes).map(|utf16| utf16.decode(bytes)) {
        Some((_, _, true)) => return Err(FileError::NotText),
        Some((text, ..)) => text,
        None => eight_bit_text(bytes),
    };
    if text.contains('\0') { Err(FileError::NotText) } else { Ok(text.into_owned()) }
}
