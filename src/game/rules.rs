//! Presets, and rules: a preset with the options that override it.

use super::{
    AllInMills, Board, CentreMills, FEWEST_COWS, FullBoard, Geometry, MOST_COWS, Player,
    RuleOptions,
};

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

    /// The cows of the player who is dealt more.
    pub(crate) fn larger_hand(&self) -> u8 {
        self.cows(Player::White).max(self.cows(Player::Black))
    }

    /// The same game with other hands at the start, if those are in range.
    pub(crate) fn with_cows(&self, cows: [u8; 2]) -> Option<Rules> {
        Rules::new(self.preset, RuleOptions { cows, ..self.options }).ok()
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
