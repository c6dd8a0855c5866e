//! What an annotator says about a ply.

/// The marks and comments that follow a ply.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notes {
    /// Such as `?` or `$10`.
    pub marks: Vec<Mark>,
    /// Each without its braces.
    pub comments: Vec<String>,
}

/// A numeric annotation glyph of PGN. The first six have symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mark(pub u8);

const SYMBOLS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

impl Mark {
    /// `?`
    pub const MISTAKE: Mark = Mark(2);
    /// `??`
    pub const BLUNDER: Mark = Mark(4);

    /// The mark's symbol, if it has one.
    pub fn symbol(self) -> Option<&'static str> {
        SYMBOLS.get(usize::from(self.0).checked_sub(1)?).copied()
    }

    /// The mark for a run of `!` and `?`. A third and further ones only add emphasis.
    pub(super) fn from_symbol(run: &str) -> Option<Mark> {
        let symbol = run.get(..2).unwrap_or(run);
        SYMBOLS.into_iter().zip(1..).find(|&(known, _)| known == symbol).map(|(_, n)| Mark(n))
    }
}
