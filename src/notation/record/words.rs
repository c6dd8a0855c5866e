//! The words of a record outside its tags and comments.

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

/// Whether `word` is a ply whose points exist in some notation.
pub(super) fn is_ply(word: &str) -> bool {
    PlyNames::of(word).is_some_and(|ply| Notation::ALL.iter().any(|&it| ply.exist_in(it)))
}

/// Whether `word` is a ply in grid or ring names, which no move number can be taken for.
pub(super) fn is_lettered_ply(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && is_ply(word)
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
        let (word, result) = without_result(word.trim_matches('.'));
        match word.trim_end_matches(['+', '#']) {
            // `TXT` is the label of a link that is copied along with PlayOK's records.
            "" | "txt" => {}
            word => emit(Token::Word(word.to_owned())),
        }
        result.into_iter().for_each(&mut emit);
    }
}

/// Splits off a result, which needs no space before it.
fn without_result(word: &str) -> (&str, Option<Token>) {
    let word = word.trim_end_matches(['+', '#']);
    for score in ["*", "1-0", "0-1", "1/2-1/2"] {
        let Some(ply) = word.strip_suffix(score) else { continue };
        let step = ply.trim_start_matches('x').trim_end_matches(['+', '#']);
        // `10-1` is a ply.
        if ply.is_empty() || is_ply(step) && !is_ply(word) {
            return (ply, Some(Token::Result(GameResult::from_score(score))));
        }
    }
    (word, None)
}

/// Tidies `text`, and the arrows, halves, ellipses and fences that only records have.
fn plain(text: &str) -> String {
    let spellings = [("→", "-"), ("->", "-"), ("½", "1/2"), ("…", "..."), ("```", " ")];
    let text = text.replace([',', '，', '？', '！'], " ");
    let text = spellings.iter().fold(text, |text, (from, to)| text.replace(from, to));
    let mut joined = String::new();
    let mut after_number = false;
    for word in tidy(&text, &['-']).split(' ') {
        // PGN allows space between a move number and its full stops.
        let continues_number = after_number && word.starts_with('.');
        joined.extend([if continues_number { "" } else { " " }, word]);
        after_number = word.trim_end_matches('.').parse::<u32>().is_ok();
    }
    joined
}
