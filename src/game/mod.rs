//! Boards, rules, positions and legal plies: plain, one position at a time, and without I/O.

mod board;
mod legality;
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
pub use player::Player;
pub use ply::{Move, Ply};
pub use point::{Point, PointSet};
pub use position::{Ending, Position};
pub use rules::{AllInMills, CentreMills, FullBoard, Preset, RuleOptions, Rules, RulesError};
pub(crate) use rules::{FEWEST_COWS, MOST_COWS};
pub use setup::{PositionError, Setup};
pub use value::{Outcome, Plies, Value};
