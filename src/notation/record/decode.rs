//! Bytes to text, in the encodings that editors save.

use super::{FileError, MOST_BYTES};

/// Windows-1252 from 0x80 to 0x9f. Its other bytes are their own code points.
const WINDOWS_1252: [char; 32] = [
    '€', '�', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '�', 'Ž', '�', //
    '�', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '�', 'ž', 'Ÿ',
];

/// The text of a file in UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String, FileError> {
    if bytes.len() > MOST_BYTES {
        return Err(FileError::TooLarge);
    }
    let text = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        // Plies are ASCII, so UTF-16 shows itself by zeros, mostly in each pair's high byte.
        _ if bytes.contains(&0) => {
            let zeros = |start| bytes[start..].iter().step_by(2).filter(|&&byte| byte == 0).count();
            match [zeros(0), zeros(1)] {
                [even, odd] if even.max(odd) < bytes.len() / 16 => return Err(FileError::NotText),
                [even, odd] if odd > even => utf16(bytes, u16::from_le_bytes)?,
                _ => utf16(bytes, u16::from_be_bytes)?,
            }
        }
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => bytes.iter().copied().map(windows_1252).collect(),
        },
    };
    if text.contains('\0') { Err(FileError::NotText) } else { Ok(text) }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, FileError> {
    let (pairs, []) = bytes.as_chunks() else { return Err(FileError::NotText) };
    let units = pairs.iter().copied().map(unit);
    char::decode_utf16(units).collect::<Result<_, _>>().map_err(|_| FileError::NotText)
}

fn windows_1252(byte: u8) -> char {
    match byte {
        0x80..=0x9f => WINDOWS_1252[usize::from(byte - 0x80)],
        _ => byte.into(),
    }
}
