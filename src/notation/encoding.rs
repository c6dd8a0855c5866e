//! Bytes to text. `encoding_rs` decodes, but without a byte-order mark it must be told the encoding.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The kind of UTF-16 that `bytes` are in, if any.
pub(crate) fn utf16_of(bytes: &[u8]) -> Option<&'static Encoding> {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return (marked != UTF_8).then_some(marked);
    }
    // Plies and positions are ASCII, whose high byte in UTF-16 is zero.
    let zeros = |start| bytes.iter().skip(start).step_by(2).filter(|&&byte| byte == 0).count();
    let [even, odd] = [0, 1].map(zeros);
    let are_many = even.max(odd) >= (bytes.len() / 16).max(1);
    are_many.then_some(if odd > even { UTF_16LE } else { UTF_16BE })
}

/// The text of `bytes` in UTF-8, or in Windows-1252 if they are not valid UTF-8.
pub(crate) fn eight_bit_text(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    encoding.decode(bytes).0
}
