//! Rules, positions, plies and game records as text.

#[cfg(feature = "cli")]
mod drawing;
mod error;
mod options;
mod ply;
#[cfg(feature = "cli")]
mod points;
mod position;
pub mod record;
mod rules;
mod sanmill;
mod typing;

#[cfg(feature = "cli")]
pub(crate) use self::{
    drawing::{draw, draw_labels},
    options::RuleOption,
    ply::ply_words,
    points::parse_points,
    position::{parse_hands, parse_turn},
};
pub use error::ParseError;
pub(crate) use options::OPTIONS;
pub use sanmill::{FenError, FenIds};
