//! The cells of a line that a spreadsheet saved.

use std::cell::RefCell;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

/// What may stand between cells. The comma is last, because cells hold commas more often.
pub(crate) const SEPARATORS: [char; 3] = [';', '\t', ','];

thread_local! {
    /// A CSV reader for each of [`SEPARATORS`]. They are kept because they are slow to build.
    static READERS: RefCell<[Reader; 3]> =
        RefCell::new(SEPARATORS.map(|it| ReaderBuilder::new().delimiter(it as u8).build()));
}

/// The cells of `line`, without their quotes and the space around them.
pub(crate) fn split_cells(line: &str, separator: char) -> Vec<String> {
    READERS.with_borrow_mut(|readers| {
        let reader = &mut readers[SEPARATORS.iter().position(|&it| it == separator).unwrap_or(0)];
        reader.reset();
        // A space before a quote would make the quote part of its cell.
        let mut input = line.trim_start_matches(' ').as_bytes();
        let mut cell = vec![0; input.len() + 1];
        let mut length = 0;
        let mut cells = Vec::new();
        loop {
            let (result, read, written) = reader.read_field(input, &mut cell[length..]);
            input = &input[read..];
            length += written;
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::Field { .. } => {
                    cells.push(String::from_utf8_lossy(&cell[..length]).trim().to_owned());
                    length = 0;
                    input = &input[input.iter().take_while(|&&byte| byte == b' ').count()..];
                }
                ReadFieldResult::End | ReadFieldResult::OutputFull => return cells,
            }
        }
    })
}

/// Whether `line` is a row with nothing in its cells.
pub(crate) fn is_empty_row(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c))
}

/// Whether `line` ends inside a quoted cell, which then holds a line break.
pub(crate) fn ends_in_quotes(line: &str, separator: char) -> bool {
    let mut is_quoted = false;
    let mut previous = separator;
    for next in line.chars() {
        // A quote opens only at the start of a cell, or as the second of a doubled pair.
        if next == '"' && (is_quoted || previous == separator || previous == '"') {
            is_quoted = !is_quoted;
        }
        if next != ' ' || previous != separator {
            previous = next;
        }
    }
    is_quoted
}
