//! Lines to tokens.

use super::token::Token;
use super::{Fault, Mark, tags, words};
use crate::notation::typing::excerpt;

/// The brackets of a comment. The wide ones are those of Chinese and Japanese keyboards.
const COMMENT_BRACKETS: [(char, char); 9] = [
    ('{', '}'),
    ('（', '）'),
    ('【', '】'),
    ('｛', '｝'),
    ('［', '］'),
    ('〔', '〕'),
    ('「', '」'),
    ('『', '』'),
    ('《', '》'),
];

/// Splits lines into tokens, and remembers the comment and variations that are open at the end of a
/// line.
#[derive(Default)]
pub(super) struct Scanner {
    /// The text so far, and the bracket that will close it.
    comment: Option<(String, char)>,
    variations: usize,
}

impl Scanner {
    pub fn is_in_brackets(&self) -> bool {
        self.comment.is_some() || self.variations > 0
    }

    pub fn is_in_comment(&self) -> bool {
        self.comment.is_some()
    }

    /// Gives up on open brackets, so that they do not swallow the next game.
    pub fn abandon_brackets(&mut self) -> Option<Fault> {
        let Scanner { comment, variations } = std::mem::take(self);
        comment
            .map(|(_, closer)| closer)
            .or((variations > 0).then_some(')'))
            .map(Fault::MissingBracket)
    }

    /// Gives `emit` the tokens of a line that lie outside variations.
    pub fn scan(&mut self, mut rest: &str, mut emit: impl FnMut(Token)) {
        while !rest.is_empty() {
            let in_main_line = self.variations == 0;
            rest = self.step(rest, |token| {
                if in_main_line {
                    emit(token);
                }
            });
        }
    }

    /// Reads from the start of `text`, and returns what is left.
    fn step<'a>(&mut self, text: &'a str, mut emit: impl FnMut(Token)) -> &'a str {
        if let Some((mut comment, closer)) = self.comment.take() {
            let closes = |c| c == closer || (closer, c) == ('）', ')');
            let Some((end, rest)) = text.split_once(closes) else {
                self.comment = Some((comment + text + " ", closer));
                return "";
            };
            comment.push_str(end);
            emit(Token::Comment(one_line(&comment)));
            return rest;
        }
        for (opener, closer) in COMMENT_BRACKETS {
            if let Some(rest) = text.strip_prefix(opener) {
                self.comment = Some((String::new(), closer));
                return rest;
            }
        }
        let (token, rest) = match text.as_bytes()[0] {
            b'}' => (Token::Fault(Fault::MissingBracket('{')), &text[1..]),
            b';' => (Token::Comment(one_line(&text[1..])), ""),
            b'(' => {
                self.variations += 1;
                (Token::Variation, &text[1..])
            }
            b')' => {
                self.variations = self.variations.saturating_sub(1);
                (Token::Fault(Fault::MissingBracket('(')), &text[1..])
            }
            b'[' => match tags::parse(text) {
                Some((name, value, rest)) => (Token::Tag(name.to_owned(), value), rest),
                None => (Token::Fault(Fault::NotATag(excerpt(text))), ""),
            },
            b'!' | b'?' | b'$' => mark(text),
            _ => {
                let (plain, rest) = text.split_at(self.end_of_words(text));
                words::split(plain, emit);
                return rest;
            }
        };
        emit(token);
        rest
    }

    fn end_of_words(&self, text: &str) -> usize {
        // Outside variations, the bracket of `7)` belongs to a move number.
        let numbers = |at: usize| self.variations == 0 && text[..at].ends_with(char::is_numeric);
        let mut stops = text.match_indices(|c| "};()[!?$".contains(c) || opens_comment(c));
        stops.find(|&(at, stop)| stop != ")" || !numbers(at)).map_or(text.len(), |(at, _)| at)
    }
}

pub(super) fn opens_comment(symbol: char) -> bool {
    COMMENT_BRACKETS.iter().any(|&(opener, _)| opener == symbol)
}

/// The mark at the start of `text`, and what follows it.
fn mark(text: &str) -> (Token, &str) {
    let rest = match text.strip_prefix('$') {
        Some(digits) => digits.trim_start_matches(|c: char| c.is_ascii_digit()),
        None => text.trim_start_matches(['!', '?']),
    };
    let word = &text[..text.len() - rest.len()];
    let mark = Mark::from_symbol(word).or_else(|| word[1..].parse().ok().map(Mark));
    (mark.map_or_else(|| Token::Word(word.to_owned()), Token::Mark), rest)
}

pub(super) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
