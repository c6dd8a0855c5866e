//! The lines of a stream, in the encodings that editors save, each as soon as it is complete.

use std::io::{self, BufRead, Bytes, Chain, Cursor, Read};

/// The longest line that is read, in bytes or UTF-16 units. No position needs a tenth of it.
pub(super) const LONGEST_LINE: usize = 4096;

pub(super) struct Line {
    pub text: String,
    /// Whether the line went on past [`LONGEST_LINE`], where `text` stops.
    pub is_cut: bool,
}

/// Reads UTF-8 or UTF-16. A line ends with LF, CRLF or CR.
pub(super) struct Lines<R> {
    bytes: Bytes<Chain<Cursor<Vec<u8>>, R>>,
    utf16: Option<fn([u8; 2]) -> u16>,
    after_return: bool,
    in_cut_line: bool,
}

impl<R: BufRead> Lines<R> {
    /// Gives `None` if the stream does not start as text does.
    pub fn new(mut input: R) -> io::Result<Option<Lines<R>>> {
        let mut start = Vec::new();
        input.by_ref().take(2).read_to_end(&mut start)?;
        // Positions are ASCII, so UTF-16 without a byte-order mark shows itself by a zero.
        let utf16: Option<fn([u8; 2]) -> u16> = match start[..] {
            [0, 0] => return Ok(None),
            [0xff, 0xfe] | [_, 0] => Some(u16::from_le_bytes),
            [0xfe, 0xff] | [0, _] => Some(u16::from_be_bytes),
            _ => None,
        };
        let bytes = Cursor::new(start).chain(input).bytes();
        Ok(Some(Lines { bytes, utf16, after_return: false, in_cut_line: false }))
    }

    pub fn next_line(&mut self) -> io::Result<Option<Line>> {
        let mut units = Vec::new();
        while let Some(unit) = self.next_unit()? {
            let [is_return, is_feed] = [b'\r', b'\n'].map(|end| unit == u16::from(end));
            // The LF of a CRLF is skipped here. Looking ahead for it after the CR would keep a
            // caller waiting.
            if std::mem::replace(&mut self.after_return, is_return) && is_feed {
                continue;
            }
            if self.in_cut_line {
                self.in_cut_line = !(is_return || is_feed);
            } else if is_return || is_feed {
                return Ok(Some(self.line(&units)));
            } else if units.len() == LONGEST_LINE {
                self.in_cut_line = true;
                return Ok(Some(self.line(&units)));
            } else {
                units.push(unit);
            }
        }
        Ok((!units.is_empty()).then(|| self.line(&units)))
    }

    fn next_unit(&mut self) -> io::Result<Option<u16>> {
        let Some(first) = self.bytes.next().transpose()? else { return Ok(None) };
        let Some(unit) = self.utf16 else { return Ok(Some(first.into())) };
        let second = self.bytes.next().transpose()?;
        Ok(Some(second.map_or(char::REPLACEMENT_CHARACTER as u16, |second| unit([first, second]))))
    }

    fn line(&self, units: &[u16]) -> Line {
        let text = if self.utf16.is_some() {
            String::from_utf16_lossy(units)
        } else {
            // What is not UTF-8 is taken for Latin-1, whose no-break space is then a space.
            let bytes = units.iter().map(|&unit| unit as u8);
            String::from_utf8(bytes.clone().collect())
                .unwrap_or_else(|_| bytes.map(char::from).collect())
        };
        Line { text, is_cut: self.in_cut_line }
    }
}
