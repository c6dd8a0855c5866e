//! Where each game of a file starts and ends, and which words make one ply.

use std::collections::HashSet;

use super::limits::{MOST_GAMES, MOST_PLIES};
use super::scan::{self, Scanner};
use super::token::Token;
use super::{Fault, FileError, GameResult, Notes, tags, words};

/// A game as it was written, before any notation or rule is applied.
#[derive(Default)]
pub(super) struct Draft {
    pub tags: Vec<(String, String)>,
    pub comments: Vec<String>,
    pub plies: Vec<(String, Notes)>,
    pub result: Option<GameResult>,
    pub first_move_number: Option<u32>,
    pub has_variations: bool,
    /// The first fault in the text.
    pub fault: Option<Fault>,
}

pub(super) fn split(text: &str) -> Result<Vec<Draft>, FileError> {
    let mut splitter = Splitter::default();
    let mut scanner = Scanner::default();
    for line in scan::lines(text) {
        if tags::starts(&line) {
            splitter.fail(scanner.abandon_brackets());
        }
        splitter.at_line_start = true;
        if scanner.is_in_brackets() || !splitter.take_whole_line(&line) {
            scanner.scan(&line, |token| splitter.take(token));
        }
        if splitter.drafts.len() > MOST_GAMES {
            break;
        }
    }
    splitter.fail(scanner.abandon_brackets());
    splitter.next_game();
    match splitter.drafts.len() {
        0 => Err(FileError::NoGames),
        1..=MOST_GAMES => Ok(splitter.drafts),
        _ => Err(FileError::TooManyGames),
    }
}

#[derive(Default)]
struct Splitter {
    drafts: Vec<Draft>,
    draft: Draft,
    tag_names: HashSet<String>,
    /// The draft has had its result.
    ended: bool,
    /// No token has come since the last blank line.
    after_gap: bool,
    at_line_start: bool,
}

impl Splitter {
    /// Handles a line that is blank, a position or a title, and says whether it was one of those.
    fn take_whole_line(&mut self, line: &str) -> bool {
        let first_word = line.split(' ').next().unwrap_or(line);
        if line.chars().all(|c| "-–—=_~ ".contains(c)) {
            self.after_gap = true;
        } else if let Some(remark) = line.strip_prefix(['#', '%']) {
            self.take(Token::Comment(scan::one_line(remark)));
        } else if first_word.split('/').map(str::len).take(3).eq([8; 3]) {
            self.take(Token::Tag(tags::POSITION.to_owned(), line.to_owned()));
        } else if (self.draft.plies.is_empty() || self.ended || self.after_gap)
            && !tags::starts(line)
            && words::is_title(line)
        {
            if self.has_begun() {
                self.next_game();
            }
            self.draft.comments.push(scan::one_line(line));
        } else {
            return false;
        }
        true
    }

    fn take(&mut self, token: Token) {
        if self.starts_next_game(&token) {
            self.next_game();
        }
        (self.after_gap, self.at_line_start) = (false, false);
        let draft = &mut self.draft;
        match (token, draft.plies.last_mut()) {
            (Token::Tag(name, value), _) => {
                self.tag_names.insert(name.to_lowercase());
                draft.tags.push((name, value));
            }
            (Token::Comment(text), Some((_, notes))) => notes.comments.push(text),
            (Token::Comment(text), None) => draft.comments.push(text),
            (Token::Mark(mark), Some((_, notes))) => notes.marks.push(mark),
            (Token::Mark(_), None) => {}
            (Token::MoveNumber { number, .. }, last) => {
                // Where plies came first, the game has begun with move 1.
                draft.first_move_number.get_or_insert(if last.is_some() { 1 } else { number });
            }
            // A shot, or its `x`, may stand apart from its ply.
            (Token::Word(word), Some((ply, _))) if word.starts_with('x') || ply.ends_with('x') => {
                ply.push_str(&word);
            }
            (Token::Word(word), _) => self.add_ply(word),
            (Token::Result(result), _) => (draft.result, self.ended) = (result, true),
            (Token::Variation, _) => draft.has_variations = true,
            (Token::Fault(fault), _) => self.fail(Some(fault)),
        }
    }

    fn add_ply(&mut self, word: String) {
        if self.draft.plies.len() < MOST_PLIES {
            self.draft.plies.push((word, Notes::default()));
        } else {
            self.fail(Some(Fault::TooLong));
        }
    }

    fn starts_next_game(&self, token: &Token) -> bool {
        let Draft { tags, plies, first_move_number, .. } = &self.draft;
        match token {
            Token::Tag(name, _) => {
                self.has_begun() || self.tag_names.contains(&name.to_lowercase())
            }
            Token::Fault(Fault::NotATag(_)) => self.ended || self.after_gap && self.has_begun(),
            Token::MoveNumber { number: 1, resumes: false } => {
                self.ended || self.at_line_start && plies.len() > 1
            }
            Token::MoveNumber { .. } => self.ended,
            Token::Word(_) => {
                let is_bare = tags.is_empty() && first_move_number.is_none();
                self.ended || self.after_gap && is_bare && self.has_begun()
            }
            _ => self.ended && self.after_gap,
        }
    }

    fn has_begun(&self) -> bool {
        self.ended || !self.draft.plies.is_empty()
    }

    fn fail(&mut self, fault: Option<Fault>) {
        self.draft.fault = self.draft.fault.take().or(fault);
    }

    fn next_game(&mut self) {
        let draft = std::mem::take(&mut self.draft);
        let is_game = !draft.plies.is_empty() || !draft.tags.is_empty() || draft.fault.is_some();
        // One game past the limit is enough to refuse the file.
        if is_game && self.drafts.len() <= MOST_GAMES {
            self.drafts.push(draft);
        }
        (self.tag_names, self.ended) = (HashSet::new(), false);
    }
}
