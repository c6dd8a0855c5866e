//! The encoding of text that has no byte-order mark, which `encoding_rs` must be told.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The encoding to give the decoder. A byte-order mark overrides it there.
pub(crate) fn if_unmarked(bytes: &[u8]) -> &'static Encoding {
    // Plies and positions are ASCII, whose high byte in UTF-16 is zero.
    let zeros = |start| bytes.iter().skip(start).step_by(2).filter(|&&byte| byte == 0).count();
    let [even, odd] = [0, 1].map(zeros);
    if even.max(odd) >= (bytes.len() / 16).max(1) {
        if odd > even { UTF_16LE } else { UTF_16BE }
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}
