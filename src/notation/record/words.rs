//! The words of a record outside its tags and comments, and how a title differs from plies.

use super::token::Token;
use super::{GameResult, Notation};
use crate::notation::typing::tidy;

/// The names in a ply, which no notation has been applied to yet.
pub(super) struct PlyNames<'a> {
    pub from: Option<&'a str>,
    pub to: &'a str,
    pub shot: Option<&'a str>,
}

impl<'a> PlyNames<'a> {
    /// Splits `from-toxshot`, in which each name is digits after at most one letter.
    pub fn of(word: &'a str) -> Option<PlyNames<'a>> {
        let (step, shot) = word.split_once('x').unwrap_or((word, ""));
        let (from, to) = step.split_once('-').map_or((None, step), |(from, to)| (Some(from), to));
        let names = PlyNames { from, to, shot: Some(shot).filter(|shot| !shot.is_empty()) };
        let is_name = |name: &str| {
            let digits = name.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(name);
            (1..=2).contains(&digits.len()) && digits.bytes().all(|c| c.is_ascii_digit())
        };
        names.all().all(is_name).then_some(names)
    }

    pub fn all(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        [self.from, Some(self.to), self.shot].into_iter().flatten()
    }

    pub fn exist_in(&self, notation: Notation) -> bool {
        self.all().all(|name| notation.point(name).is_some())
    }
}

/// Gives `emit` the move numbers, results and other words of text without brackets or marks.
pub(super) fn split(text: &str, mut emit: impl FnMut(Token)) {
    for mut word in plain(text).split_whitespace() {
        while let Some((number, rest)) = word.split_once(['.', ')'])
            && let Ok(number) = number.parse()
        {
            emit(Token::MoveNumber { number, resumes: rest.starts_with('.') });
            word = rest.trim_start_matches('.');
        }
        match word.trim_matches('.').trim_end_matches(['+', '#']) {
            // `TXT` is the label of a link that is copied along with PlayOK's records.
            "" | "txt" => {}
            "*" => emit(Token::Result(None)),
            word => emit(match GameResult::from_score(word) {
                Some(result) => Token::Result(Some(result)),
                None => Token::Word(word.to_owned()),
            }),
        }
    }
}

/// Whether a line is prose. A line of plies with a typing error must not count as prose, or its
/// plies would be skipped.
pub(super) fn is_title(line: &str) -> bool {
    let mut lettered = 0;
    let mut numeric = 0;
    let mut prose = 0;
    let mut others = 0;
    let mut numbered = false;
    let mut opens_with_ply = false;
    let outside_notes = line.split(['{', ';', '(']).next().unwrap_or(line);
    split(&outside_notes.replace(['!', '?'], " "), |token| match token {
        Token::MoveNumber { .. } => numbered = true,
        Token::Word(word) => {
            let is_first = lettered + numeric + others == 0;
            let fits = |notation| PlyNames::of(&word).is_some_and(|ply| ply.exist_in(notation));
            if fits(Notation::Grid) || fits(Notation::Rings) {
                opens_with_ply |= is_first;
                lettered += 1;
            } else if fits(Notation::Numbers) {
                opens_with_ply |= is_first && numbered;
                numeric += 1;
            } else {
                let letters = word.split(|c: char| !c.is_alphabetic() || c == 'x');
                prose += letters.filter(|run| run.chars().count() > 1).take(1).count();
                others += 1;
            }
        }
        _ => {}
    });
    // Titles hold numbers more often than they hold points: "Round 2, board 11, 4 May".
    prose > 0 && !opens_with_ply && lettered < others && numeric <= others + 1
}

/// Tidies `text`, and the arrows, halves and ellipses that only records have.
fn plain(text: &str) -> String {
    let spellings = [("→", "-"), ("->", "-"), ("½", "1/2"), ("…", "..."), (",", " ")];
    let text = spellings.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    tidy(&text, &['-'])
}
