//! Plies as text: `d6`, `d6-d5`, `g7xd2` and `g7-g4xd1`.

use std::str::FromStr;

use super::ParseError;
use super::typing::{excerpt, tidy};
use crate::game::{Ply, Point};

const JOINTS: &[char] = &['-', 'x'];

/// Reads a ply in either letter case. Any dash stands for `-`, and `×` for `x`.
impl FromStr for Ply {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Ply, ParseError> {
        let text = tidy(text, JOINTS);
        if has_two_shots(&text) {
            return Err(ParseError::TwoShots(excerpt(&text)));
        }
        let point = |name: &str| match name.as_bytes() {
            [b'a'..=b'z', b'0'..=b'9'] => parse_point(name),
            _ => Err(ParseError::Ply(excerpt(&text))),
        };
        let (step, shot) = text.split_once('x').map_or((&*text, None), |(a, b)| (a, Some(b)));
        let (from, to) = step.split_once('-').map_or((None, step), |(a, b)| (Some(a), b));
        Ok(Ply {
            from: from.map(point).transpose()?,
            to: point(to)?,
            shot: shot.map(point).transpose()?,
        })
    }
}

/// The text of each ply in a list that has spaces or commas between them.
#[cfg(feature = "page")]
pub(crate) fn ply_words(text: &str) -> Vec<String> {
    let text = tidy(text, JOINTS);
    text.split([',', ' ']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Whether `word` is shaped like `g7xd2xd5`.
pub(super) fn has_two_shots(word: &str) -> bool {
    let ends_as_point = |part: &str| part.ends_with(|c: char| c.is_ascii_digit());
    word.split('x').skip(1).filter(|part| ends_as_point(part)).count() > 1
}

pub(super) fn parse_point(name: &str) -> Result<Point, ParseError> {
    Point::named(name).ok_or_else(|| ParseError::Point(excerpt(name)))
}
