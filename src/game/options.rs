//! The values that the options of a game can take.

/// The cows, board and hand together, that `last-three` and the shot clock ask for.
pub(crate) const LAST_THREE: u8 = 3;
/// A player starts with this many cows in hand at least, and at most.
pub(crate) const LEAST_HAND: u8 = 3;
pub(crate) const MOST_COWS: u8 = 12;

/// What may be shot when every opposing cow on the board stands in a mill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AllInMills {
    /// Any of them.
    Any,
    /// None of them.
    None,
    /// Any of them, but only if their owner has exactly three cows, board and hand together.
    LastThree,
}

impl AllInMills {
    pub(crate) const ALL: &[Self] = &[Self::Any, Self::None, Self::LastThree];

    /// The value that `--all-in-mills` takes.
    pub const fn name(self) -> &'static str {
        match self {
            AllInMills::Any => "any",
            AllInMills::None => "none",
            AllInMills::LastThree => "last-three",
        }
    }

    /// Whether a player with `herd` cows, board and hand together, can lose one from a mill.
    pub(crate) const fn exposes(self, herd: u8) -> bool {
        match self {
            AllInMills::Any => true,
            AllInMills::None => false,
            AllInMills::LastThree => herd == LAST_THREE,
        }
    }
}

/// Which triples at the centre of the Sotho board are mills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CentreMills {
    /// Any three consecutive points of a midline.
    All,
    /// Not the four triples that end at d4.
    Through,
}

impl CentreMills {
    pub(crate) const ALL: &[Self] = &[Self::All, Self::Through];

    /// The value that `--centre-mills` takes.
    pub const fn name(self) -> &'static str {
        match self {
            CentreMills::All => "all",
            CentreMills::Through => "through",
        }
    }
}

/// How the game ends when every point is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FullBoard {
    /// In a draw.
    Draw,
    /// The player to move is blocked, and loses.
    Loss,
}

impl FullBoard {
    pub(crate) const ALL: &[Self] = &[Self::Draw, Self::Loss];

    /// The value that `--full-board` takes.
    pub const fn name(self) -> &'static str {
        match self {
            FullBoard::Draw => "draw",
            FullBoard::Loss => "loss",
        }
    }
}
