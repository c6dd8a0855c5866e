//! Why no strategy could be built.

use crate::game::Position;
use crate::store::TableError;
use crate::strategy::StrategyError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BuildError {
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Strategy(#[from] StrategyError),
    #[error("the tables give a win for {0}, but no ply that wins: run `morabaraba verify`")]
    NoWinningPly(Position),
    #[error(
        "the strategy has grown past {0} positions, which is all that the available memory holds: use a larger machine, or fewer --cows"
    )]
    TooLarge(usize),
}
