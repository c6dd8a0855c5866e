//! Presets, and the options that override them.

use super::{Board, Geometry, Player};

/// A player with fewer cows than this has lost, and one with exactly as many may fly.
pub(crate) const FEWEST_COWS: u8 = 3;
pub(crate) const MOST_COWS: u8 = 12;

/// A named set of rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Preset {
    /// The 25-point game as R. Coertze recorded it.
    #[default]
    Sotho,
    /// The 24-point game that Gévay and Danner solved as "Morabaraba".
    TwelveMen,
    /// Mind Sports South Africa's Generally Accepted Rules.
    Tournament,
    /// Nine Men's Morris.
    NineMen,
    /// Lasker Morris.
    Lasker,
}

impl Preset {
    /// Every preset.
    pub const ALL: &[Preset] =
        &[Preset::Sotho, Preset::TwelveMen, Preset::Tournament, Preset::NineMen, Preset::Lasker];

    /// The name that `--rules` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Preset::Sotho => "sotho",
            Preset::TwelveMen => "twelve-men",
            Preset::Tournament => "tournament",
            Preset::NineMen => "nine-men",
            Preset::Lasker => "lasker",
        }
    }

    /// The board that the preset is played on.
    pub const fn board(self) -> Board {
        match self {
            Preset::Sotho => Board::Sotho,
            Preset::TwelveMen | Preset::Tournament => Board::Diagonal,
            Preset::NineMen | Preset::Lasker => Board::Plain,
        }
    }

    /// The preset's choice for every option.
    pub fn options(self) -> RuleOptions {
        let usual = RuleOptions {
            cows: [12, 12],
            all_in_mills: AllInMills::Any,
            centre_mills: CentreMills::All,
            flying: true,
            full_board: FullBoard::Draw,
            shot_clock: None,
            return_ban: false,
            early_moves: false,
        };
        match self {
            Preset::Sotho => RuleOptions { all_in_mills: AllInMills::LastThree, ..usual },
            Preset::TwelveMen => usual,
            Preset::Tournament => RuleOptions { return_ban: true, shot_clock: Some(20), ..usual },
            Preset::NineMen => RuleOptions { cows: [9, 9], ..usual },
            Preset::Lasker => RuleOptions { cows: [10, 10], early_moves: true, ..usual },
        }
    }
}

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
            AllInMills::LastThree => herd == FEWEST_COWS,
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

/// A choice for every option. Start from [`Preset::options`], and check with [`Rules::new`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RuleOptions {
    /// The cows in White's and in Black's hand at the start, 3 to 12.
    pub cows: [u8; 2],
    /// What may be shot when every opposing cow stands in a mill.
    pub all_in_mills: AllInMills,
    /// Which triples at the centre of the Sotho board are mills.
    pub centre_mills: CentreMills,
    /// Whether a player with three cows may move to any empty point.
    pub flying: bool,
    /// How the game ends when every point is taken.
    pub full_board: FullBoard,
    /// The plies without a shot that draw the game, once a player is down to three cows.
    pub shot_clock: Option<u16>,
    /// Whether a cow that went from one mill into another is barred from going straight back.
    pub return_ban: bool,
    /// Whether a player with cows in hand may move instead of placing.
    pub early_moves: bool,
}

/// Why options do not make a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// A hand is too small or too large.
    #[error("a hand of {0} cows is out of range: give each player {FEWEST_COWS} to {MOST_COWS}")]
    Cows(u8),
    /// `centre-mills through` on a board without a centre.
    #[error("only the Sotho board has a centre: drop --centre-mills, or use --rules sotho")]
    NoCentre,
    /// A shot clock of no plies.
    #[error("a shot clock of 0 plies allows no play: give 1 or more, or `off`")]
    ZeroClock,
}

/// A preset with its options, known to make a game.
///
/// `==` compares the presets too. [`Rules::is_same_game`] does not.
///
/// ```
/// use morabaraba::{Preset, Rules};
///
/// let mut options = Preset::Sotho.options();
/// options.cows = [11, 12];
/// assert_eq!(Rules::new(Preset::Sotho, options)?, "sotho --cows 11,12".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    preset: Preset,
    options: RuleOptions,
}

impl Rules {
    /// The game on `preset`'s board with these options.
    pub fn new(preset: Preset, options: RuleOptions) -> Result<Rules, RulesError> {
        let out_of_range = |cows: &u8| !(FEWEST_COWS..=MOST_COWS).contains(cows);
        if let Some(cows) = options.cows.into_iter().find(out_of_range) {
            return Err(RulesError::Cows(cows));
        }
        if options.centre_mills == CentreMills::Through && preset.board() != Board::Sotho {
            return Err(RulesError::NoCentre);
        }
        if options.shot_clock == Some(0) {
            return Err(RulesError::ZeroClock);
        }
        Ok(Rules { preset, options })
    }

    /// The preset that these rules start from.
    pub const fn preset(&self) -> Preset {
        self.preset
    }

    /// The options in force.
    pub const fn options(&self) -> &RuleOptions {
        &self.options
    }

    /// The board.
    pub const fn board(&self) -> Board {
        self.preset.board()
    }

    /// The cows in `player`'s hand at the start.
    pub const fn cows(&self, player: Player) -> u8 {
        self.options.cows[player.index()]
    }

    /// Whether both have the same board and options, whichever presets they start from.
    pub fn is_same_game(&self, other: &Rules) -> bool {
        self.board() == other.board() && self.options == other.options
    }

    pub(crate) fn geometry(&self) -> &'static Geometry {
        self.board().geometry(self.options.centre_mills)
    }
}

impl From<Preset> for Rules {
    fn from(preset: Preset) -> Rules {
        Rules { preset, options: preset.options() }
    }
}

impl Default for Rules {
    fn default() -> Rules {
        Preset::default().into()
    }
}
