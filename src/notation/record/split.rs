//! What each line of a file is: plies, a row of a score sheet, an engine line, or prose.

use super::draft::{Draft, Drafter};
use super::limits::MOST_GAMES;
use super::lines::{self, Lines};
use super::prose::Tally;
use super::scan::{Scanner, one_line, opens_comment};
use super::sheet::{Sheet, SheetLine};
use super::token::Token;
use super::{Fault, FileError, Notation, tags};
use crate::notation::engine_line::EngineLine;
use crate::notation::typing::excerpt;

/// A draft of each game in `text`.
pub(super) fn games(text: &str) -> Result<Vec<Draft>, FileError> {
    let mut splitter = Splitter::default();
    let mut lines = Lines(text);
    while splitter.drafter.drafts.len() <= MOST_GAMES
        && let Some(mut line) = lines.next()
    {
        lines.complete_tag(&mut line);
        splitter.take_line(line, &mut lines);
    }
    splitter.drafter.fail(splitter.scanner.abandon_brackets());
    splitter.take_engine_games();
    splitter.drafter.next_game();
    match splitter.drafter.drafts.len() {
        0 => Err(FileError::NoGames),
        1..=MOST_GAMES => Ok(splitter.drafter.drafts),
        _ => Err(FileError::TooManyGames),
    }
}

#[derive(Default)]
struct Splitter {
    drafter: Drafter,
    scanner: Scanner,
    sheet: Sheet,
    /// The engine lines since the last list. A list that follows is the game, and they are part of
    /// the settings that Sanmill prints above it.
    engine_lines: Vec<String>,
    /// The open comment is known to close no later than where this much of the text is left.
    comment_closes_at: Option<usize>,
}

impl Splitter {
    fn take_line(&mut self, raw: String, ahead: &mut Lines) {
        let line = lines::plain(&raw);
        if tags::starts(&line) && !self.comment_goes_on(&line, ahead) {
            self.drafter.fail(self.scanner.abandon_brackets());
        }
        self.drafter.at_line_start = true;
        if self.scanner.is_in_brackets() {
            if self.scanner.is_in_comment() || !line.starts_with('%') {
                self.scan(&line);
            }
        } else if let Some(of_sheet) = self.sheet.read(raw.clone(), ahead) {
            self.take_sheet_line(of_sheet, &line);
        } else if !self.drafter.has_begun() && Sheet::is_other_header(&raw, ahead) {
            self.take_title(&line);
        } else if !self.take_whole_line(&line) {
            self.scan(&line);
            self.warn_of_plies_in_comment(&line);
        }
        if self.drafter.has_begun() {
            self.skip_engine_lines();
        }
    }

    fn scan(&mut self, text: &str) {
        self.scanner.scan(text, |token| self.drafter.take(token));
    }

    /// PGN makes a comment of what follows the semicolon in `1. a7 c5; 2. d7 d5`.
    fn warn_of_plies_in_comment(&mut self, line: &str) {
        if let Some((before, after)) = line.split_once(';')
            && before.ends_with(|c| c != ' ')
            && before.rfind('{') <= before.rfind('}')
            && !tags::starts(line)
            && Tally::of(&after.replace(';', " ")).is_list()
        {
            self.drafter.draft.skipped_line.get_or_insert_with(|| excerpt(after.trim()));
        }
    }

    /// Whether a comment is open, and closes before another opens. It may then quote a tag.
    fn comment_goes_on(&mut self, line: &str, ahead: &Lines) -> bool {
        if !self.scanner.is_in_comment() {
            return false;
        }
        if self.comment_closes_at.is_some_and(|left| left <= ahead.0.len()) {
            return true;
        }
        if let Some(at) = line.find(['{', '}']) {
            return line[at..].starts_with('}');
        }
        let rest =
            &ahead.0[ahead.0.find(|c| c == '}' || opens_comment(c)).unwrap_or(ahead.0.len())..];
        self.comment_closes_at = rest.starts_with('}').then_some(rest.len());
        self.comment_closes_at.is_some()
    }

    fn take_sheet_line(&mut self, of_sheet: SheetLine, line: &str) {
        match of_sheet {
            SheetLine::Header => self.take_title(line),
            SheetLine::Row { opening, plies, notes } => {
                opening.into_iter().for_each(|token| self.drafter.take(token));
                self.scan(&plies);
                self.drafter.draft.spans_gap = self.sheet.spans_gap();
                for note in notes {
                    self.drafter.take(Token::Comment(one_line(&note)));
                }
            }
        }
    }

    /// Handles a line that is not a run of tokens, and says whether it was one.
    fn take_whole_line(&mut self, line: &str) -> bool {
        let first_word = line.split(' ').next().unwrap_or(line);
        if line.chars().all(|c| "-–—=_~ ".contains(c)) {
            self.drafter.after_gap = true;
        } else if let Some(remark) = line.strip_prefix(['#', '%']) {
            self.drafter.take(Token::Comment(one_line(remark)));
        } else if !first_word.contains('{')
            && first_word.split('/').map(str::len).take(3).eq([8; 3])
        {
            self.drafter.take(Token::Tag(tags::POSITION.to_owned(), line.to_owned()));
        } else if first_word == "bestmove" && !self.engine_lines.is_empty() {
            // The engine's answer is no ply of the game.
        } else if EngineLine::parse(line).is_some() {
            if self.drafter.has_begun() {
                self.drafter.next_game();
            }
            self.engine_lines.push(one_line(line));
        } else {
            return !tags::starts(line) && self.take_prose(line);
        }
        true
    }

    /// Handles a title or a remark, and says whether the line was one.
    fn take_prose(&mut self, line: &str) -> bool {
        let drafter = &mut self.drafter;
        let tally = Tally::of(line);
        let is_apart = drafter.ended || drafter.after_gap;
        if tally.is_title() && (is_apart || drafter.draft.plies.is_empty()) {
            self.take_title(line);
            return true;
        }
        let follows_plies =
            drafter.has_begun() || !drafter.drafts.is_empty() || !self.engine_lines.is_empty();
        let listed = if drafter.has_begun() { Some(&drafter.draft) } else { drafter.drafts.last() };
        let last_number = listed.and_then(|it| it.numbers.last()).map(|it| it.number);
        let is_quotation = !tally.is_remark() && tally.quotes_plies(last_number, is_apart);
        if !(follows_plies && (tally.is_remark() || is_quotation)) {
            return false;
        }
        if tally.names_points() && (is_quotation || !is_apart) {
            drafter.draft.skipped_line.get_or_insert_with(|| excerpt(line));
        }
        drafter.take(Token::Comment(one_line(line)));
        // The next line of the same paragraph stands apart from the plies too.
        drafter.after_gap = is_apart && !drafter.draft.numbers.is_empty();
        drafter.doubt = Some(Fault::NotAPly(excerpt(line)));
        true
    }

    fn take_title(&mut self, line: &str) {
        if self.drafter.has_begun() {
            self.drafter.next_game();
        }
        self.drafter.draft.comments.push(one_line(line));
    }

    /// Keeps the engine lines above a list as its comments.
    fn skip_engine_lines(&mut self) {
        let draft = &mut self.drafter.draft;
        // Plies without a move number could also be the rest of an engine line that was wrapped.
        if let Some(line) = self.engine_lines.last().filter(|_| draft.numbers.is_empty()) {
            draft.skipped_line.get_or_insert_with(|| excerpt(line));
        }
        draft.comments.append(&mut self.engine_lines);
    }

    /// Makes a game of each engine line that no list followed.
    fn take_engine_games(&mut self) {
        let lines = std::mem::take(&mut self.engine_lines);
        // Settings may stand under a list too.
        if let Some((listed, line)) = self.drafter.drafts.last_mut().zip(lines.first()) {
            listed.skipped_line.get_or_insert_with(|| excerpt(line));
            return;
        }
        for EngineLine { fen, moves } in lines.iter().filter_map(|line| EngineLine::parse(line)) {
            // A remark under the line is not among its plies.
            self.drafter.doubt = None;
            let tags = &mut self.drafter.draft.tags;
            tags.push((tags::NOTATION.to_owned(), Notation::Grid.name().to_owned()));
            tags.extend(fen.map(|fen| (tags::FEN.to_owned(), fen)));
            // A point that is not understood must not pass for a variation.
            if let Some(word) = moves.split(' ').find(|word| word.contains('(')) {
                self.drafter.fail(Some(Fault::NotAPly(excerpt(word))));
            }
            self.scan(&moves);
            self.drafter.fail(self.scanner.abandon_brackets());
            self.drafter.next_game();
        }
    }
}
