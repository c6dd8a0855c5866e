//! An analysis as PGN.

use super::{Analysis, JudgedPly, Mistake};
use crate::game::Outcome;
use crate::notation::record::{Mark, Notation, UnnamedPoint};

/// Starts each comment of ours, so that a second analysis replaces those of the first.
const SIGNATURE: &str = "tables: ";

impl Analysis<'_> {
    /// Whether an earlier analysis wrote this comment.
    pub(crate) fn has_written(comment: &str) -> bool {
        comment.starts_with(SIGNATURE)
    }

    /// The game with its own notes, a comment on each known ply, and a mark on each mistake.
    pub fn to_pgn(&self, notation: Notation) -> Result<String, UnnamedPoint> {
        let mut game = self.game.clone();
        for (notes, judged) in game.notes_mut().zip(&self.plies) {
            let Some(comment) = comment(judged, notation)? else { continue };
            notes.comments.retain(|earlier| !Analysis::has_written(earlier));
            notes.comments.push(format!("{SIGNATURE}{comment}"));
            if let Some(mark) = judged.mistake.as_ref().map(Mistake::mark) {
                notes.marks.retain(|&earlier| earlier != mark);
                notes.marks.insert(0, mark);
            }
        }
        game.to_pgn(notation)
    }
}

impl Mistake {
    /// `??` for a win that became a loss, and `?` for any other mistake.
    pub fn mark(&self) -> Mark {
        match (self.from, self.to) {
            (Outcome::Win, Outcome::Loss) => Mark::BLUNDER,
            _ => Mark::MISTAKE,
        }
    }
}

fn comment(judged: &JudgedPly, notation: Notation) -> Result<Option<String>, UnnamedPoint> {
    let Some(Mistake { from, to, kept_by }) = &judged.mistake else {
        return Ok(judged.after.map(|outcome| outcome.to_string()));
    };
    let names: Result<Vec<_>, _> = kept_by.iter().map(|&ply| notation.ply_text(ply)).collect();
    Ok(Some(format!("{from} to {to}, kept by {}", names?.join(" "))))
}
