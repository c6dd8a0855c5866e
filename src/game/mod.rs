//! Boards, rules, positions and legal plies: plain, one position at a time, and without I/O.

mod board;
mod legality;
mod options;
mod player;
mod ply;
mod point;
mod position;
mod rules;
mod setup;
mod value;

pub use board::Board;
pub(crate) use board::{Geometry, Symmetry};
pub use legality::IllegalPly;
pub use options::{AllInMills, CentreMills, FullBoard, RuleOptions};
pub(crate) use options::{FEWEST_COWS, MOST_COWS};
pub use player::Player;
pub use ply::{Move, Ply};
pub use point::{Point, PointSet};
pub use position::{Ending, Position};
pub use rules::{Preset, Rules, RulesError};
pub use setup::{PositionError, Setup};
pub use value::{Outcome, Plies, Value};
