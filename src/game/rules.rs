//! Rules: a preset with the options that override it.

use super::{Board, CentreMills, Geometry, LEAST_HAND, MOST_COWS, Player, Preset, RuleOptions};

/// Why options do not make a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// A hand is too small or too large.
    #[error("a hand of {0} cows is out of range: give each player {LEAST_HAND} to {MOST_COWS}")]
    Cows(u8),
    /// `centre-mills through` on another board than the Sotho one.
    #[error(
        "only the Sotho board has a centre that can be read in two ways: drop --centre-mills, or use --rules sotho"
    )]
    NoCentre,
    /// A shot clock of no plies.
    #[error("a shot clock of 0 plies allows no play: give 1 or more, or `off`")]
    ZeroClock,
    /// `fewest` is out of range.
    #[error("--fewest cannot be {0}: give 1 to 4")]
    Fewest(u8),
    /// `flying_at` is out of range.
    #[error("--flying-at cannot be {0}: give 3 or 4")]
    FlyingAt(u8),
    /// A hand is smaller than `fewest`.
    #[error(
        "with {0} cows a player has lost before the first ply: raise --cows, or lower --fewest"
    )]
    LostAtStart(u8),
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
    /// The game with these options, on `preset`'s board unless they name another.
    pub fn new(preset: Preset, mut options: RuleOptions) -> Result<Rules, RulesError> {
        options.board.take_if(|board| *board == preset.board());
        let rules = Rules { preset, options };
        let out_of_range = |cows: &u8| !(LEAST_HAND..=MOST_COWS).contains(cows);
        if let Some(cows) = options.cows.into_iter().find(out_of_range) {
            return Err(RulesError::Cows(cows));
        }
        if options.centre_mills == CentreMills::Through && rules.board() != Board::Sotho {
            return Err(RulesError::NoCentre);
        }
        if options.shot_clock == Some(0) {
            return Err(RulesError::ZeroClock);
        }
        if !(1..=4).contains(&options.fewest) {
            return Err(RulesError::Fewest(options.fewest));
        }
        if !(3..=4).contains(&options.flying_at) {
            return Err(RulesError::FlyingAt(options.flying_at));
        }
        let short_hand = options.cows.into_iter().find(|&cows| cows < options.fewest);
        short_hand.map(RulesError::LostAtStart).map_or(Ok(rules), Err)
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
        match self.options.board {
            Some(board) => board,
            None => self.preset.board(),
        }
    }

    /// The cows in `player`'s hand at the start.
    pub const fn cows(&self, player: Player) -> u8 {
        self.options.cows[player.index()]
    }

    /// Whether both have the same board and options, whichever presets they start from.
    pub fn is_same_game(&self, other: &Rules) -> bool {
        self.board() == other.board()
            && self.options == RuleOptions { board: self.options.board, ..other.options }
    }

    /// Whether a player with `herd` cows, board and hand together, flies.
    pub(crate) const fn flies(&self, herd: u8) -> bool {
        self.options.flying && herd <= self.options.flying_at
    }

    /// The fewest cows on the board with which a game goes on once both hands are empty.
    pub(crate) const fn least_endgame(&self) -> u8 {
        2 * self.options.fewest
    }

    /// The cows of the player who is dealt more.
    pub(crate) fn larger_hand(&self) -> u8 {
        self.cows(Player::White).max(self.cows(Player::Black))
    }

    /// The same game with other hands at the start, if those are in range.
    pub(crate) fn with_cows(&self, cows: [u8; 2]) -> Option<Rules> {
        Rules::new(self.preset, RuleOptions { cows, ..self.options }).ok()
    }

    #[inline]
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
