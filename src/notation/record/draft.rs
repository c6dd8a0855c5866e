//! Where each game of a file starts and ends, and which words make one ply.

use std::collections::HashSet;

use super::limits::{MOST_GAMES, MOST_PLIES};
use super::numbering::{self, MoveNumber};
use super::token::Token;
use super::words::{PlyNames, is_lettered_ply};
use super::{Fault, GameResult, Notes};
use crate::game::Player;

/// A game as it was written, before any notation or rule is applied.
#[derive(Default)]
pub(super) struct Draft {
    pub tags: Vec<(String, String)>,
    pub comments: Vec<String>,
    pub plies: Vec<(String, Notes)>,
    pub result: Option<GameResult>,
    pub numbers: Vec<MoveNumber>,
    pub has_variations: bool,
    /// A blank line next would only space out the rows of a score sheet.
    pub spans_gap: bool,
    /// The start of the first line that was skipped although it may have held plies.
    pub skipped_line: Option<String>,
    /// The first fault in the text.
    pub fault: Option<Fault>,
}

impl Draft {
    /// Checks the move numbers, where `first` makes the first ply.
    pub fn check_numbers(&self, first: Player) -> Result<(), Fault> {
        let Err((plies_before, fault)) = numbering::check(&self.numbers, self.plies.len(), first)
        else {
            return Ok(());
        };
        // A stray word upsets the count too, and is better blamed when the game is played.
        let is_stray = |word: &str| PlyNames::of(word.trim_start_matches('x')).is_none();
        let has_stray = self.plies[..plies_before].iter().any(|(word, _)| is_stray(word));
        if has_stray { Ok(()) } else { Err(fault) }
    }

    /// Takes back the last ply if it is an integer among lettered plies, and so a move number.
    fn pop_bare_number(&mut self) -> Option<(u32, Notes)> {
        let ((last, _), earlier) = self.plies.split_last()?;
        let is_lettered = |word: &str| word.starts_with(char::is_alphabetic);
        let among_letters = earlier.last().is_none_or(|(word, _)| is_lettered(word));
        let is_numbered = self.numbers.last().is_some_and(|it| it.plies_before >= earlier.len());
        // A long word is no move number, and parsing it after each added shot would be quadratic.
        let may_be_number = among_letters && !is_numbered && last.len() < 10;
        let number = may_be_number.then(|| last.parse().ok())??;
        self.plies.pop().map(|(_, notes)| (number, notes))
    }

    /// Drops the move numbers without full stops that only the whole game shows to be such.
    fn drop_bare_numbers(&mut self) {
        let is = |word: &str, number: usize| word.parse() == Ok(number);
        if let Some(last) = self.numbers.last()
            && self.plies.last().is_some_and(|(word, _)| is(word, last.number as usize + 1))
            && self.plies.len() > 1
        {
            self.pop_bare_number();
        }
        // Points may be integers too. A short list may count 1, 2 in every third word by chance.
        let fewest_moves = if self.tags.is_empty() { 3 } else { 2 };
        if self.numbers.is_empty()
            && self.plies.len().div_ceil(3) >= fewest_moves
            && self.plies.iter().step_by(3).zip(1..).all(|((word, _), number)| is(word, number))
        {
            let words = std::mem::take(&mut self.plies).into_iter().enumerate();
            self.plies = words.filter(|(at, _)| at % 3 != 0).map(|(_, ply)| ply).collect();
        }
    }
}

/// Gathers tokens into drafts.
#[derive(Default)]
pub(super) struct Drafter {
    pub drafts: Vec<Draft>,
    pub draft: Draft,
    /// The draft has had its result.
    pub ended: bool,
    /// No token has come since the last blank line.
    pub after_gap: bool,
    pub at_line_start: bool,
    /// The fault of a remark, should plies follow it with no move number to show that none is lost.
    pub doubt: Option<Fault>,
    tag_names: HashSet<String>,
    last_ply_started_line: bool,
}

impl Drafter {
    pub fn take(&mut self, token: Token) {
        if matches!(&token, Token::Word(word) if is_lettered_ply(word)) {
            self.take_bare_number();
        }
        if self.starts_next_game(&token) {
            self.next_game();
        }
        let at_line_start = std::mem::take(&mut self.at_line_start);
        self.after_gap = false;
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
            (Token::MoveNumber { number, resumes }, _) => {
                draft.numbers.push(MoveNumber { number, resumes, plies_before: draft.plies.len() });
                self.doubt = None;
            }
            // A shot, or its `x`, may stand apart from its ply.
            (Token::Word(word), Some((ply, _))) if word.starts_with('x') || ply.ends_with('x') => {
                ply.push_str(&word);
            }
            (Token::Word(word), _) => {
                self.last_ply_started_line = at_line_start;
                self.add_ply(word);
            }
            (Token::Result(result), _) => (draft.result, self.ended) = (result, true),
            (Token::Variation, _) => draft.has_variations = true,
            (Token::Fault(fault), _) => self.fail(Some(fault)),
        }
    }

    /// PGN allows a move number without a full stop. The lettered ply after it shows it to be one.
    fn take_bare_number(&mut self) {
        let is_apart = self.ended || self.after_gap && self.draft.numbers.is_empty();
        if !is_apart && let Some((number, notes)) = self.draft.pop_bare_number() {
            self.at_line_start = self.last_ply_started_line;
            self.take(Token::MoveNumber { number, resumes: false });
            notes.comments.into_iter().for_each(|text| self.take(Token::Comment(text)));
        }
    }

    fn add_ply(&mut self, word: String) {
        let doubt = self.doubt.take();
        self.fail(doubt);
        if self.draft.plies.len() < MOST_PLIES {
            self.draft.plies.push((word, Notes::default()));
        } else {
            self.fail(Some(Fault::TooLong));
        }
    }

    fn starts_next_game(&self, token: &Token) -> bool {
        let Draft { tags, plies, numbers, spans_gap, .. } = &self.draft;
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
                let is_bare = tags.is_empty() && numbers.is_empty() && !spans_gap;
                self.ended || self.after_gap && is_bare && self.has_begun()
            }
            _ => self.ended && self.after_gap,
        }
    }

    pub fn has_begun(&self) -> bool {
        self.ended || !self.draft.plies.is_empty()
    }

    pub fn fail(&mut self, fault: Option<Fault>) {
        self.draft.fault = self.draft.fault.take().or(fault);
    }

    pub fn next_game(&mut self) {
        let mut draft = std::mem::take(&mut self.draft);
        draft.drop_bare_numbers();
        let is_game = !draft.plies.is_empty() || !draft.tags.is_empty() || draft.fault.is_some();
        // One game past the limit is enough to refuse the file.
        if is_game && self.drafts.len() <= MOST_GAMES {
            self.drafts.push(draft);
        }
        self.tag_names = HashSet::new();
        self.ended = false;
        self.doubt = None;
    }
}
