//! The options in which mill games differ.

use super::{AllInMills, Board, CentreMills, FullBoard};

/// A choice for every option. Start from [`Preset::options`](crate::Preset::options), and check
/// with [`Rules::new`](crate::Rules::new).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RuleOptions {
    /// The board, if it is not the preset's.
    pub board: Option<Board>,
    /// The cows in White's and in Black's hand at the start, 3 to 12.
    pub cows: [u8; 2],
    /// What may be shot when every opposing cow stands in a mill.
    pub all_in_mills: AllInMills,
    /// Which triples at the centre of the Sotho board are mills.
    pub centre_mills: CentreMills,
    /// Whether a player with few cows may move to any empty point.
    pub flying: bool,
    /// How the game ends when every point is taken.
    pub full_board: FullBoard,
    /// The plies without a shot that draw the game, once a player is down to three cows.
    pub shot_clock: Option<u16>,
    /// Whether a cow that went from one mill into another is barred from going straight back.
    pub return_ban: bool,
    /// Whether a player with cows in hand may move instead of placing.
    pub early_moves: bool,
    /// Whether a mill protects its cows from a shot. If not, `all_in_mills` does not apply.
    pub safe_mills: bool,
    /// A player with fewer cows than this, board and hand together, has lost. 1 to 4.
    pub fewest: u8,
    /// With `flying`, a player with this many cows or fewer flies. 3 or 4.
    pub flying_at: u8,
}
