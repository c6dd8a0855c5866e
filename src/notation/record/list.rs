//! A list of plies outside a record, such as that of `--moves`.

use super::draft::Drafter;
use super::lines::{self, Lines};
use super::prose::Tally;
use super::scan::Scanner;
use super::{Fault, Notation, replay};
use crate::game::Player;
use crate::notation::typing::excerpt;

/// The text of each ply, in grid names.
pub(in crate::notation) struct PlyList(pub Vec<String>);

impl PlyList {
    /// Reads plies with a record's move numbers, marks and comments. `first` makes the first ply.
    pub fn read(text: &str, first: Player) -> Result<PlyList, Fault> {
        let mut drafter = Drafter::default();
        let mut scanner = Scanner::default();
        for line in Lines(text) {
            let mut line = lines::plain(&line);
            if line.starts_with(['#', '%']) && !scanner.is_in_comment() {
                continue;
            }
            // On a command line, a semicolon before plies is likelier to separate than to comment.
            if line.split_once(';').is_some_and(|(_, after)| !Tally::of(after).has_long_word()) {
                line = line.replace(';', " ");
            }
            scanner.scan(&line, |token| drafter.take(token));
        }
        drafter.fail(scanner.abandon_brackets());
        drafter.next_game();
        let draft = match &drafter.drafts[..] {
            [] => return Ok(PlyList(Vec::new())),
            [draft] if draft.tags.is_empty() => draft,
            _ => return Err(Fault::NotAPly(excerpt(text))),
        };
        draft.fault.clone().map_or_else(|| draft.check_numbers(first), Err)?;
        // Without move numbers, a mistyped point is likelier than another notation.
        let is_numbered = !draft.numbers.is_empty();
        let notation = if is_numbered { replay::likeliest_notation(draft) } else { Notation::Grid };
        let in_grid_names = |word: &String| match replay::ply(word, notation) {
            Ok(ply) => Ok(ply.to_string()),
            Err(_) if notation == Notation::Grid => Ok(word.clone()),
            Err(fault) => Err(fault),
        };
        let plies = draft.plies.iter().map(|(word, _)| in_grid_names(word));
        plies.collect::<Result<_, _>>().map(PlyList)
    }
}
