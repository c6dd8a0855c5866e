//! Game records: PGN-style files and bare lists of plies, in any of the usual point names.
//!
//! ```
//! use morabaraba::Preset;
//! use morabaraba::record::{self, Notation};
//!
//! let text = record::decode(b"E1 R1 E2 R2 E3xR2\r\n")?;
//! for game in record::read(&text, Preset::TwelveMen.into(), None)? {
//!     assert_eq!(game?.to_list(Notation::Grid)?, "a7 c5 d7 d5 g7xd5");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each line becomes tokens (`split`, with `scan` and `sheet`), tokens become one draft for each
//! game (`draft`), and a draft becomes a [`Game`] by playing it (`replay`).

mod decode;
mod draft;
mod error;
#[cfg(test)]
mod form_tests;
mod game;
mod limits;
mod lines;
#[cfg(feature = "cli")]
mod list;
mod names;
mod notes;
mod numbering;
mod prose;
mod replay;
mod scan;
mod sheet;
mod split;
mod tags;
#[cfg(test)]
mod tests;
mod token;
mod variants;
mod words;
mod write;

pub use decode::decode;
pub use error::{Fault, FileError, GameError, Warning};
pub use game::{Game, GameResult, RecordedPly};
pub use limits::MOST_BYTES;
#[cfg(feature = "cli")]
pub(super) use list::PlyList;
pub use names::{Notation, UnnamedPoint};
pub use notes::{Mark, Notes};

use self::draft::Draft;
use crate::game::Rules;

/// Reads every game of `text` under `rules`. A game that is at fault does not spoil the others.
///
/// Without a `notation`, each game is read in the one in which all its points exist.
pub fn read(
    text: &str,
    rules: Rules,
    notation: Option<Notation>,
) -> Result<Vec<Result<Game, GameError>>, FileError> {
    Ok(drafts(text)?.map(|(draft, number)| replay::game(&draft, number, rules, notation)).collect())
}

/// As [`read`], but a game whose tags name its rules is read under those.
#[cfg(feature = "page")]
pub(crate) fn read_as_tagged(
    text: &str,
    rules: Rules,
    notation: Option<Notation>,
) -> Result<Vec<Result<Game, GameError>>, FileError> {
    let read = |(draft, number): (Draft, usize)| {
        let under = |rules| replay::game(&draft, number, rules, notation);
        match variants::warning(&draft.tags, rules) {
            // Where the tag is wrong, the warning of the second reading says so.
            Some(Warning::OtherRules(own)) => under(own).or_else(|it| under(rules).or(Err(it))),
            _ => under(rules),
        }
    };
    Ok(drafts(text)?.map(read).collect())
}

/// Each comes with its number in the file.
fn drafts(text: &str) -> Result<impl Iterator<Item = (Draft, usize)>, FileError> {
    if text.len() > MOST_BYTES {
        return Err(FileError::TooLarge);
    }
    Ok(split::games(text)?.into_iter().zip(1..))
}
