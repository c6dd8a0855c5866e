//! Where a line of a batch holds its position: alone, in a JSON object, or in a table's column.

use std::collections::VecDeque;
use std::io;

use serde::Deserialize;

use crate::cli::exit::InvalidInput;
use crate::notation::cells::{SEPARATORS, ends_in_quotes, is_empty_row, split_cells};
use crate::notation::lines::{LONGEST_LINE, Line, Lines};

/// How far a file is read ahead, for the header under a title or for the end of a quoted cell.
const LINES_AHEAD: usize = 32;

/// What a header may call the column of positions, the preferred name first.
const HEADINGS: [&str; 2] = ["position", "fen"];

/// A line's number, and the text of its position.
pub(super) type Row = (u64, Result<String, InvalidInput>);

/// Where a table's header has `position`.
#[derive(Clone, Copy)]
struct Column {
    separator: char,
    index: usize,
}

pub(super) struct Rows {
    lines: Lines,
    /// Reading ahead on a pipe would keep a caller waiting.
    may_read_ahead: bool,
    ahead: VecDeque<Line>,
    column: Option<Column>,
}

impl Rows {
    pub fn new(lines: Lines, is_file: bool) -> io::Result<Rows> {
        let ahead = VecDeque::new();
        let mut rows = Rows { lines, may_read_ahead: is_file, ahead, column: None };
        rows.skip_title()?;
        Ok(rows)
    }

    /// The next line that is meant to hold a position.
    pub fn next_row(&mut self) -> io::Result<Option<Row>> {
        loop {
            let next = match self.ahead.pop_front() {
                None => self.lines.next_line()?,
                line => line,
            };
            let Some(mut line) = next else { return Ok(None) };
            self.complete_quoted_cell(&mut line)?;
            if let Some(text) = self.position_in(&line).transpose() {
                return Ok(Some((line.number, text)));
            }
        }
    }

    /// The text of the line that is `distance` lines ahead, if it may be read now.
    fn peek(&mut self, distance: usize) -> io::Result<Option<String>> {
        if self.may_read_ahead && distance == self.ahead.len() && distance < LINES_AHEAD {
            self.ahead.extend(self.lines.next_line()?);
        }
        Ok(self.ahead.get(distance).map(|line| line.text.clone()))
    }

    /// Drops the lines above a header, unless one of them holds a position.
    fn skip_title(&mut self) -> io::Result<()> {
        for distance in 0.. {
            let Some(text) = self.peek(distance)? else { break };
            let text = trimmed(&text);
            if Self::header(text).is_some() {
                self.ahead.drain(..distance);
                break;
            }
            if distance == 0 && numbers_columns(text) {
                self.ahead.clear();
                break;
            }
            if has_board(text) && !text.starts_with('#') || text.eq_ignore_ascii_case("start") {
                break;
            }
        }
        Ok(())
    }

    /// A cell in quotes may hold line breaks.
    fn complete_quoted_cell(&mut self, line: &mut Line) -> io::Result<()> {
        let Some(Column { separator, .. }) = self.column else { return Ok(()) };
        if !ends_in_quotes(&line.text, separator) {
            return Ok(());
        }
        let mut joined = line.text.clone();
        for distance in 0.. {
            let Some(next) = self.peek(distance)? else { break };
            joined.extend([" ", &next]);
            if next.contains('"') {
                // A quote that merely lacks its partner must not hide the next position.
                if has_board(&next) && has_board(&line.text) {
                    break;
                }
                if !ends_in_quotes(&joined, separator) {
                    line.text = joined;
                    self.ahead.drain(..=distance);
                    break;
                }
            }
        }
        Ok(())
    }

    fn header(line: &str) -> Option<Column> {
        let lower = line.to_lowercase();
        let mut headings = HEADINGS.into_iter().filter(|it| lower.contains(it));
        let is_data = || lower.starts_with(['{', '[']) || has_board(line);
        headings.find_map(|heading| (!is_data()).then(|| Self::column(&lower, heading))?)
    }

    /// The column that has `heading` in the header `lower`, which is in lower case.
    fn column(lower: &str, heading: &str) -> Option<Column> {
        let column = SEPARATORS.into_iter().rev().find_map(|separator| {
            let cells = split_cells(lower, separator);
            // `#` may head a column of numbers. Followed by words, it starts a comment.
            let is_comment = lower.starts_with('#') && cells[0] != "#";
            let index = cells.iter().position(|cell| cell == heading)?;
            (!is_comment).then_some(Column { separator, index })
        });
        column.or_else(|| {
            let is_alone = before_comment(lower).trim() == heading;
            is_alone.then_some(Column { separator: ',', index: 0 })
        })
    }

    /// Gives `None` for a comment, a header, and a line or row with nothing in it.
    fn position_in(&mut self, line: &Line) -> Result<Option<String>, InvalidInput> {
        let text = trimmed(&line.text);
        if line.is_cut && (text.starts_with('{') || !text.contains('#')) {
            let limit = LONGEST_LINE >> 20;
            return Err(InvalidInput(format!(
                "the line is over {limit} MiB: give one position a line"
            )));
        }
        if text.trim_start().starts_with(['{', '[']) && self.column.is_none_or(|it| it.index == 0) {
            return position_in_json(text).map(Some);
        }
        if let Some(column) = Self::header(text) {
            self.column = Some(column);
            return Ok(None);
        }
        // Excel may name the separator on a line of its own.
        let names_separator = text.trim_matches('"').to_ascii_lowercase().starts_with("sep=");
        let is_markdown_fence = text.starts_with("```");
        if is_empty_row(text) || names_separator || is_markdown_fence {
            return Ok(None);
        }
        if let Some(Column { separator, index }) = self.column.filter(|it| it.index > 0) {
            let cells = Self::cells(text, separator);
            let cell = cells.get(index).cloned().unwrap_or_default();
            let is_comment = text.starts_with('#') && !is_position(&cell);
            // pandas numbers an empty row too.
            let is_empty = cells.len() > 1
                && cells[1..].iter().all(String::is_empty)
                && !is_position(&cells[0]);
            if is_comment || is_empty {
                return Ok(None);
            }
            if cells.len() > index {
                return Ok(Some(before_comment(&cell).to_owned()));
            }
        }
        self.position_in_any_cell(before_comment(text))
    }

    /// The first cell if it is a position, else the only other that is, else the whole line.
    fn position_in_any_cell(&self, text: &str) -> Result<Option<String>, InvalidInput> {
        if is_empty_row(text) {
            return Ok(None);
        }
        let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let after_quotes = quoted.and_then(|(_, rest)| rest.chars().next());
        let likeliest = [after_quotes, self.column.map(|it| it.separator)].into_iter().flatten();
        let separators = likeliest.filter(|it| SEPARATORS.contains(it)).chain(SEPARATORS);
        for separator in separators.filter(|&it| text.contains(it)) {
            let cells = Self::cells(text, separator);
            // A clock or a ban may follow a tab.
            let is_history = |cell: &String| {
                ["clock", "ban"]
                    .iter()
                    .any(|it| cell.to_lowercase().replace(' ', "").starts_with(&format!("{it}=")))
            };
            if cells.iter().any(is_history) {
                continue;
            }
            let is_whole = |cell: &&String| {
                is_position(cell) && !cell.contains([';', '\t', '"']) && is_more_than_board(cell)
            };
            let mut positions = cells.iter().filter(is_whole);
            match (positions.next(), positions.next()) {
                (Some(first), _) if *first == cells[0] => return Ok(Some(first.clone())),
                _ if self.column.is_some() || has_board(&cells[0]) => {}
                (Some(only), None) => return Ok(Some(only.clone())),
                (Some(_), Some(_)) => {
                    let cause = "the row has two positions: add a header that names one `position`";
                    return Err(InvalidInput(cause.into()));
                }
                _ => {}
            }
        }
        // The position is at fault, and its own error says how.
        let text = quoted.map_or(text, |(first, _)| first);
        Ok((!text.trim().is_empty()).then(|| text.to_owned()))
    }

    /// The cells of a row. Where the comma of the hands was left unquoted, it splits no cell.
    fn cells(text: &str, separator: char) -> Vec<String> {
        let mut cells: Vec<String> = Vec::new();
        let mut lacks_hand = false;
        for cell in split_cells(text, separator) {
            let is_hand = lacks_hand && cell.starts_with(|c: char| c.is_ascii_digit());
            lacks_hand = separator == ',' && has_board(&cell) && !cell.contains([',', '*', '@']);
            match cells.last_mut().filter(|_| is_hand) {
                Some(position) => position.extend([",", &cell]),
                None => cells.push(cell),
            }
        }
        cells
    }
}

/// Whether `line` is the header that pandas gives columns without names, such as `,0,1`.
fn numbers_columns(line: &str) -> bool {
    let cells = line.strip_prefix(SEPARATORS).unwrap_or(line).split(SEPARATORS);
    cells.enumerate().all(|(index, cell)| cell.parse() == Ok(index))
}

fn position_in_json(text: &str) -> Result<String, InvalidInput> {
    #[derive(Deserialize)]
    struct Object {
        position: String,
    }
    let mut objects = serde_json::Deserializer::from_str(text).into_iter();
    let cause = match objects.next() {
        Some(Err(error)) => error.to_string(),
        Some(Ok(Object { position }))
            if before_comment(&text[objects.byte_offset()..]).trim().is_empty() =>
        {
            return Ok(position);
        }
        _ => "more follows the object".to_owned(),
    };
    Err(InvalidInput(format!("{cause}: give one JSON object a line, with its `position` as text")))
}

/// Keeps tabs, which may end empty cells.
fn trimmed(line: &str) -> &str {
    // DOS ends a file with Ctrl-Z.
    line.trim_matches(|c: char| {
        c.is_whitespace() && c != '\t' || matches!(c, '\u{feff}' | '\u{1a}')
    })
}

fn before_comment(text: &str) -> &str {
    text.split('#').next().unwrap_or(text)
}

/// Whether `text` shows a board, as every position but `start` does.
fn has_board(text: &str) -> bool {
    let is_ring = |part: &str| part.len() >= 7 && part.chars().all(|c| "WBwb.Oo@*".contains(c));
    // A small board may have no whole ring, and is known by the turn and the hand that follow it.
    let is_board = |word: &&str| !word.is_empty() && word.chars().all(|c| "WBwb./".contains(c));
    let starts_position = |three: &[&str]| {
        three[0].rsplit(['"', ',', ';']).next().as_ref().is_some_and(is_board)
            && ["w", "b", "white", "black"].iter().any(|it| it.eq_ignore_ascii_case(three[1]))
            && three[2].starts_with(|c: char| c.is_ascii_digit())
    };
    text.split('/').skip(1).any(|part| is_ring(part.trim()))
        || text.split_whitespace().collect::<Vec<_>>().windows(3).any(starts_position)
}

fn is_position(cell: &str) -> bool {
    has_board(cell) || cell.eq_ignore_ascii_case("start") || cell.starts_with("position startpos")
}

/// Tabs may also stand between the parts of a position, and then leave the board in a cell alone.
fn is_more_than_board(cell: &str) -> bool {
    !has_board(cell) || cell.trim_end_matches(',').contains(',') || cell.split(' ').count() > 10
}
