//! Score sheets: a row for each move, with semicolons, tabs or commas between the cells.
//!
//! A semicolon also starts a comment, and commas and tabs also stand in plain lists. So a sheet
//! starts only at a header, or at a row that could hardly be anything else.

use super::lines::Lines;
use super::scan::opens_comment;
use super::token::Token;
use super::words::{self, PlyNames};
use super::{Fault, tags};
use crate::notation::cells::{SEPARATORS, ends_in_quotes, is_empty_row, split_cells};

/// The first words of headings over move numbers. That of pandas' index is empty.
const NUMBER_HEADINGS: [&str; 9] =
    ["", "n", "no", "nr", "number", "move", "turn", "round", "index"];

/// What people, R and pandas put in a cell that has no ply.
const PLACEHOLDERS: [&str; 10] = ["-", "--", "–", "—", "...", "…", "na", "n/a", "nan", "none"];

pub(super) enum SheetLine {
    Header,
    Row {
        /// The move number, or the fault that a ply is missing.
        opening: Option<Token>,
        plies: String,
        /// The other cells.
        notes: Vec<String>,
    },
}

/// Which cell holds what.
#[derive(Clone, Copy)]
struct Columns {
    separator: char,
    number: Option<usize>,
    white: usize,
    black: usize,
    /// The width of the header, or 0 if there is none.
    headings: usize,
}

/// Follows the sheet that the lines are part of, if any.
#[derive(Default)]
pub(super) struct Sheet {
    columns: Option<Columns>,
    rows: u32,
    rows_since_gap: u32,
    counts_from_zero: bool,
    last_row_was_short: bool,
}

impl Sheet {
    /// Gives `None` for a line that is not part of a sheet.
    pub fn read(&mut self, mut line: String, ahead: &mut Lines) -> Option<SheetLine> {
        if line.trim().is_empty() {
            if !self.spans_gap() {
                self.start(self.columns.filter(|it| it.headings > 0));
            }
            self.rows_since_gap = 0;
            return None;
        }
        if is_empty_row(&line) {
            return Some(SheetLine::Row { opening: None, plies: String::new(), notes: Vec::new() });
        }
        // Separators inside a comment make no cells.
        let is_open = |cell: &str| cell.rfind('{') > cell.rfind('}');
        let opens_with_comment = line.split(SEPARATORS).next().is_some_and(is_open);
        if opens_with_comment
            || line.trim_start().starts_with('%')
            || tags::starts(line.trim_start())
        {
            return None;
        }
        if let Some(columns) = Self::header(&line) {
            self.start(Some(columns));
            return Some(SheetLine::Header);
        }
        // A spreadsheet's error, such as `#N/A`, may stand in a row's first cell.
        let is_comment = line.trim_start().starts_with('#');
        let plies_come_later = self.columns.is_some_and(|it| it.headings > 0 && it.white > 0);
        if is_comment && (!plies_come_later || line.contains("# ")) {
            return None;
        }
        if let Some(columns) = self.columns {
            if ends_in_quotes(&line, columns.separator) {
                ahead.complete(&mut line, |joined| !ends_in_quotes(joined, columns.separator));
            }
            let cells = split_cells(&line, columns.separator);
            // Only the last row of a sheet can lack a separator.
            let is_list = cells.len() == 1 && self.rows == 0;
            if !is_list && columns.fit(&line, &cells) {
                return Some(self.row(columns, cells));
            }
            // A header also serves the games that follow a title.
            self.start(Some(columns).filter(|it| it.headings > 0));
        }
        let separator = SEPARATORS.into_iter().find(|&it| !is_comment && line.contains(it))?;
        let cells = split_cells(&line, separator);
        let columns = Self::first_row(&line, &cells, separator, ahead)
            .or_else(|| Self::first_row_after_margin(&line, &cells, separator));
        let Some(columns) = columns else {
            return run_of_plies(&cells).filter(|_| separator == ';' && !line.contains(" ;"));
        };
        self.start(Some(columns));
        Some(self.row(columns, cells))
    }

    /// Whether `line` heads a sheet in words that are not known here, such as the players' names.
    pub fn is_other_header(line: &str, ahead: &Lines) -> bool {
        let Some(separator) = SEPARATORS.into_iter().find(|&it| line.contains(it)) else {
            return false;
        };
        let cells = split_cells(line, separator);
        let is_name =
            |cell: &String| is_lettered(cell) && !cell.contains(|c: char| c.is_ascii_digit());
        // Brackets and numbers belong to tags, comments and plies.
        if line.contains(|c| "[(".contains(c) || opens_comment(c))
            || line.starts_with(['#', '%', ';'])
            || !cells.iter().all(|cell| is_name(cell) || cell.is_empty() || cell == "#")
        {
            return false;
        }
        let mut ahead = ahead.clone();
        let row = ahead.next().unwrap_or_default();
        Self::first_row(&row, &split_cells(&row, separator), separator, &ahead).is_some()
    }

    /// Whether the game would go on after a blank line. Some programs write one after every row,
    /// but after several rows without numbers it parts two games.
    pub fn spans_gap(&self) -> bool {
        self.columns
            .is_some_and(|it| it.number.is_some() || it.headings > 0 && self.rows_since_gap < 2)
    }

    fn start(&mut self, columns: Option<Columns>) {
        self.columns = columns;
        (self.rows, self.rows_since_gap) = (0, 0);
        self.last_row_was_short = false;
    }

    fn header(line: &str) -> Option<Columns> {
        SEPARATORS.into_iter().filter(|&it| line.contains(it)).find_map(|separator| {
            let cells = split_cells(&line.to_lowercase(), separator);
            // pandas numbers the columns that have no names. No point is called 0.
            let is_unnamed = cells == ["0", "1"] || cells == ["", "0", "1"];
            let column = |player, short, unnamed| {
                let heads = |cell: &String| is_heading_of(player, cell) || cell == short;
                cells.iter().position(|cell| heads(cell) || is_unnamed && cell == unnamed)
            };
            let white = column("white", "p1", "0")?;
            let black = column("black", "p2", "1")?;
            let number = cells[..white.min(black)].iter().rposition(|cell| {
                let first_word = cell.split(|c: char| !c.is_alphanumeric()).next();
                first_word.is_some_and(|word| NUMBER_HEADINGS.contains(&word))
            });
            // A comment may speak of the players: "1. a7 c5 ; White; Black".
            let is_comment = cells[0].starts_with("# ") || has_ply_word(&cells[0]);
            let columns = Columns { separator, number, white, black, headings: cells.len() };
            (!is_comment).then_some(columns)
        })
    }

    /// The columns of a sheet that starts at `line` without a header.
    fn first_row(line: &str, cells: &[String], separator: char, ahead: &Lines) -> Option<Columns> {
        let next = ahead.clone().find(|line| !is_empty_row(line)).unwrap_or_default();
        let next = split_cells(&next, separator);
        let number = move_number(cell(cells, 0));
        let counts_on = number
            .and_then(|it| it.checked_add(1))
            .is_some_and(|it| number <= Some(1) && move_number(cell(&next, 0)) == Some(it));
        let holds_ply = |at| is_ply(cell(cells, at));
        // The first cell may also be a point, in the numbers notation.
        let has_full_stop = cell(cells, 0).ends_with(['.', ')']);
        let has_letters = (1..3).any(|at| is_lettered(cell(cells, at)) && holds_ply(at));
        let is_move_one = separator == ';' && number == Some(1) && holds_ply(2);
        let heads_two_cells = counts_on && !cell(cells, 2).is_empty();
        let is_numbered =
            number.is_some() && (has_full_stop || has_letters || is_move_one || heads_two_cells);
        let white = usize::from(is_numbered);
        let number = is_numbered.then_some(0);
        let columns = Columns { separator, number, white, black: white + 1, headings: 0 };

        let is_full = |cells: &[String]| (white..white + 2).all(|at| is_ply(cell(cells, at)));
        let has_ply = holds_ply(white) || holds_ply(white + 1);
        // People put a space before a comment, and spreadsheets put none between cells.
        let is_tight = !line.contains(" ;");
        let is_row = match separator {
            ';' if is_numbered => has_ply && (is_tight || counts_on || is_full(cells)),
            ';' if is_full(cells) => {
                is_tight || next.len() > 1 && is_ply(&next[0]) && is_ply_or_empty(&next[1])
            }
            ';' => has_ply && is_tight && is_full(&next) && !cell(cells, 1).contains(' '),
            _ => is_full(cells) || has_ply && (line.contains('"') || is_numbered && counts_on),
        };
        (is_row && columns.fit(line, cells)).then_some(columns)
    }

    /// The same for a sheet that does not start in the spreadsheet's first column.
    fn first_row_after_margin(line: &str, cells: &[String], separator: char) -> Option<Columns> {
        // Other separators hide nothing, and a space shows a comment: "; a7; c5".
        let margin = cells.iter().take_while(|cell| cell.is_empty()).count();
        if separator != ';' || margin == 0 || line.trim_start_matches(';').starts_with(' ') {
            return None;
        }
        let is_numbered =
            move_number(cell(cells, margin)) == Some(1) && is_ply(cell(cells, margin + 2));
        let white = margin + usize::from(is_numbered);
        let number = is_numbered.then_some(margin);
        let columns = Columns { separator, number, white, black: white + 1, headings: 0 };
        let is_full = (white..white + 2).all(|at| is_ply(cell(cells, at)));
        (is_full && columns.fit(line, cells)).then_some(columns)
    }

    fn row(&mut self, columns: Columns, cells: Vec<String>) -> SheetLine {
        let [white, black] = columns.plies(&cells);
        let lacks_white = !black.is_empty() && white.chars().all(|c| ".…-–".contains(c));
        let is_filled = !(white.is_empty() && black.is_empty());
        let opening = match columns.number.and_then(|at| move_number(cell(&cells, at))) {
            Some(number) => {
                self.counts_from_zero = number == 0 || self.counts_from_zero && self.rows > 0;
                let number = number.saturating_add(self.counts_from_zero.into());
                let resumes = lacks_white || cell(&cells, 0).ends_with("..");
                // Under a header, one ply to each number is no way of counting.
                let follows_gap = columns.headings > 0 && self.last_row_was_short && !resumes;
                is_filled.then_some(match follows_gap && number > 1 {
                    true => Token::Fault(Fault::MissingPly(number - 1)),
                    false => Token::MoveNumber { number, resumes },
                })
            }
            None if !is_filled || is_result(white) => None,
            None if self.last_row_was_short => Some(Token::Fault(Fault::MissingPly(self.rows))),
            None if lacks_white && self.rows > 0 => {
                Some(Token::Fault(Fault::MissingPly(self.rows + 1)))
            }
            None => lacks_white.then_some(Token::MoveNumber { number: 1, resumes: true }),
        };
        self.rows += 1;
        self.rows_since_gap += 1;
        self.last_row_was_short = black.is_empty() && !is_result(white);
        let plies = if lacks_white { black.to_owned() } else { format!("{white} {black}") };
        let notes = cells.into_iter().skip(columns.white.max(columns.black) + 1);
        SheetLine::Row { opening, plies, notes: notes.filter(|note| !note.is_empty()).collect() }
    }
}

impl Columns {
    /// White's cell and Black's, which are empty if they hold a placeholder.
    fn plies<'a>(&self, cells: &'a [String]) -> [&'a str; 2] {
        let is_placeholder = |text| PLACEHOLDERS.iter().any(|it| it.eq_ignore_ascii_case(text));
        let texts = [self.white, self.black].map(|at| cell(cells, at));
        texts.map(|text| if is_placeholder(text) { "" } else { text })
    }

    /// Whether `line`, which has these `cells`, is a row under the columns.
    fn fit(&self, line: &str, cells: &[String]) -> bool {
        let [white, black] = self.plies(cells);
        let number = self.number.map(|at| cell(cells, at));
        let has_number = number.and_then(move_number).is_some();
        let has_move = has_number || is_ply(white) || is_ply(black) || is_result(white);
        let is_under_header = cells.len() <= self.headings;
        let has_other_first_cell = !has_number && number.is_some_and(|text| !text.is_empty());
        if !has_move
            || has_other_first_cell
                && !(is_under_header && is_ply(white) && !number.is_some_and(has_ply_word))
        {
            return false;
        }
        // Two tabs may only line up a list. Its move numbers still show a ply that is missing.
        let is_typed = cell(cells, 0).ends_with(['.', ')']) || !is_under_header;
        if is_typed && line.trim().contains("\t\t") {
            return false;
        }
        if is_under_header {
            return cells.len() > 1 || is_ply(white);
        }
        // Without a heading, further cells may be plies of a plain list, which notes would hide.
        let mut further = cells.iter().skip(self.black + 1).filter(|cell| !cell.is_empty());
        if self.separator == ';' {
            let is_point =
                |cell: &String| is_ply(cell) && (is_lettered(cell) || !is_lettered(white));
            return !further.any(is_point);
        }
        let is_note = |cell: &String| has_number && cell.split(' ').next().is_some_and(is_word);
        (cells.len() > 1 || line.contains('"'))
            && !line.contains([';', '{', '(', '（'])
            && [white, black].into_iter().all(|cell| is_ply_or_empty(cell) || is_result(cell))
            && further.all(is_note)
    }
}

/// Whether `cell` is a heading such as `white`, `w`, `white's move` or `white (thabo)`.
fn is_heading_of(player: &str, cell: &str) -> bool {
    let is_filler = |word| ["", "s", "move", "moves", "ply", "plies"].contains(&word);
    let without_name = cell.split('(').next().unwrap_or(cell);
    let mut words = without_name.split([' ', '_', '\'', '’']);
    words.next().is_some_and(|word| word == player || word == &player[..1]) && words.all(is_filler)
}

/// A line with nothing but plies between its semicolons.
fn run_of_plies(cells: &[String]) -> Option<SheetLine> {
    let is_run = cells.iter().all(|cell| is_ply_or_empty(cell) || is_result(cell));
    let row = || SheetLine::Row { opening: None, plies: cells.join(" "), notes: Vec::new() };
    (is_run && is_ply(cell(cells, 0))).then(row)
}

fn cell(cells: &[String], column: usize) -> &str {
    cells.get(column).map_or("", String::as_str)
}

/// Reads `7`, `7.`, `7)`, or the `7.0` of a column of floats.
fn move_number(cell: &str) -> Option<u32> {
    cell.strip_suffix(".0").unwrap_or(cell).trim_end_matches(['.', ')']).parse().ok()
}

/// Whether `cell` is shaped like one ply, with any move number, shot, marks and closing comment.
fn is_ply(cell: &str) -> bool {
    let has_comment = cell.ends_with(['}', '）']) && cell.matches(opens_comment).count() == 1;
    let cell = cell.split(|c| has_comment && opens_comment(c)).next().unwrap_or(cell);
    let mut words = Vec::new();
    words::split(&cell.replace(['!', '?'], " "), |token| {
        if let Token::Word(word) = token {
            words.push(word);
        }
    });
    let is_one = words.windows(2).all(|pair| pair[0].ends_with('x') || pair[1].starts_with('x'));
    let ply = words.concat();
    is_one && ply.split('x').all(|part| PlyNames::of(part).is_some())
}

fn has_ply_word(cell: &str) -> bool {
    cell.to_lowercase().split(' ').any(words::is_ply)
}

fn is_ply_or_empty(cell: &str) -> bool {
    cell.is_empty() || is_ply(cell)
}

fn is_lettered(cell: &str) -> bool {
    cell.starts_with(char::is_alphabetic)
}

fn is_word(text: &str) -> bool {
    is_lettered(text) && text != "x" && !text.contains(|c: char| c.is_ascii_digit())
}

fn is_result(cell: &str) -> bool {
    let mut tokens = Vec::new();
    words::split(cell, |token| tokens.push(token));
    matches!(tokens[..], [Token::Result(_)])
}
