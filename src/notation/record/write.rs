//! Games as text that reads back in.

use super::scan::one_line;
use super::tags::{self, FEN, NOTATION, POSITION, RESULT, RULES, SET_UP, VARIANT, VARIANTS};
use super::{Game, GameResult, Notation, Notes, UnnamedPoint};
use crate::game::{Player, Ply, Position, Rules};
use crate::notation::FenIds;

const LINE_WIDTH: usize = 80;

/// The tags that are written from the game itself, whatever its record said.
const DERIVED: [&str; 6] = [RESULT, RULES, NOTATION, POSITION, FEN, SET_UP];

impl Game {
    /// The plies alone, on one line.
    pub fn to_list(&self, notation: Notation) -> Result<String, UnnamedPoint> {
        let plies = self.written_plies().map(|(ply, _)| notation.ply_text(ply));
        Ok(plies.collect::<Result<Vec<_>, _>>()?.join(" "))
    }

    /// The game as PGN. It ends in a blank line, so that games can follow one another in a file.
    ///
    /// PGN cannot escape a brace, so those in comments become round brackets.
    pub fn to_pgn(&self, notation: Notation) -> Result<String, UnnamedPoint> {
        let score = self.result.or(GameResult::at(self.end())).map_or("*", GameResult::score);
        let mut words: Vec<String> = self.comments.iter().map(|text| braced(text)).collect();
        let first = usize::from(self.start().turn() == Player::Black);
        let mut interrupted = true;
        for ((ply, notes), index) in self.written_plies().zip(first..) {
            let number = match (index / 2 + 1, index % 2) {
                (number, 0) => format!("{number}. "),
                (number, _) if interrupted => format!("{number}... "),
                _ => String::new(),
            };
            words.push(number + &notation.ply_text(ply)? + &marks(notes));
            words.extend(notes.comments.iter().map(|text| braced(text)));
            interrupted = !notes.comments.is_empty();
        }
        words.push(score.to_owned());
        Ok(format!("{}\n{}\n\n", self.tag_lines(score, notation), wrapped(&words)))
    }

    fn written_plies(&self) -> impl Iterator<Item = (Ply, &Notes)> {
        let whole = self.plies().iter().map(|recorded| (recorded.ply, &recorded.notes));
        whole.chain(self.unfinished.iter().map(|(ply, notes)| (*ply, notes)))
    }

    fn tag_lines(&self, score: &str, notation: Notation) -> String {
        let start = self.start();
        let rules = *self.start().rules();
        let is_derived = |name: &str| DERIVED.iter().any(|tag| tag.eq_ignore_ascii_case(name));
        let kept = self.tags.iter().filter(|(name, _)| !is_derived(name));
        let mut lines: String = kept.map(|(name, value)| tags::line(name, value)).collect();
        let mut add = |name, value: &str| lines += &tags::line(name, value);
        let variant = VARIANTS.into_iter().find(|&(preset, _)| Rules::from(preset) == rules);
        if let (Some((_, variant)), None) = (variant, self.tag(VARIANT)) {
            add(VARIANT, variant);
        }
        add(RESULT, score);
        add(RULES, &rules.to_string());
        add(NOTATION, notation.name());
        if *start != Position::start(rules) {
            add(POSITION, &start.to_string());
            if let Ok(fen) = start.to_sanmill_fen(FenIds::Nodes) {
                add(FEN, &fen);
                add(SET_UP, "1");
            }
        }
        lines
    }
}

/// Only the first mark may be a symbol: `!` and then `?` would read as `!?`.
fn marks(notes: &Notes) -> String {
    let texts = notes.marks.iter().enumerate().map(|(index, mark)| match mark.symbol() {
        Some(symbol) if index == 0 => symbol.to_owned(),
        _ => format!(" ${}", mark.0),
    });
    texts.collect()
}

fn braced(comment: &str) -> String {
    let safe = comment.replace('{', "(").replace('}', ")").replace(char::is_control, " ");
    format!("{{{}}}", one_line(&safe))
}

/// A comment is never broken, because a line of it could look like a tag.
fn wrapped(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_WIDTH => line.extend([" ", word]),
            _ => lines.push(word.clone()),
        }
    }
    lines.join("\n")
}
