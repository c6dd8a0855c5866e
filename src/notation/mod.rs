//! Rules, positions, plies and game records as text.

#[cfg(feature = "cli")]
mod drawing;
mod error;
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
    ply::ply_words,
    points::parse_points,
    position::{parse_hands, parse_turn},
    rules::{parse_clock, parse_cows, switch},
};
pub use error::ParseError;
pub use sanmill::{FenError, FenIds};
