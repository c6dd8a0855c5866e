//! An answer as people read it: the board, the verdict and the ranked plies.

use std::io::{self, Write};
use std::path::Path;

use crate::cli::heading::rules_line;
use crate::game::{Player, Point, Value};
use crate::notation::{draw, draw_labels};
use crate::probe::{RankedPly, Source};
use crate::study::Answer;

/// The columns that a list of plies may fill, so that a line stays within 80.
const LIST_WIDTH: usize = 54;

pub(super) fn write(answer: &Answer, db: Option<&Path>, out: &mut impl Write) -> io::Result<()> {
    let Answer { position, report, gap } = answer;
    writeln!(out, "{}\n{position}\n\n{}", rules_line(position.rules()), draw(position))?;
    let [white, black] = Player::BOTH.map(|player| position.hand(player));
    if white + black > 0 {
        writeln!(out, "In hand: White {white}, Black {black}.")?;
    }
    writeln!(out, "{}", answer.verdict())?;
    if report.source == Some(Source::Book) {
        writeln!(out, "This comes from the opening book.")?;
    }
    if report.plies.iter().any(|ranked| ranked.ply.from.is_none() && ranked.value.is_some()) {
        let picture = draw_labels(position.rules().board(), |point| label(answer, point));
        write!(out, "\nWhat each placement is worth to {}:\n\n{picture}", position.turn())?;
    }
    if !report.plies.is_empty() {
        write_plies(&report.plies, out)?;
    }
    if answer.missing().is_none()
        && let Some(command) = gap.as_ref().and_then(|gap| gap.command(db))
    {
        writeln!(out, "\nThe known opening ends here. For the plies, run: {command}")?;
    }
    Ok(())
}

/// The cow on `point`, or the outcome of placing one there with the best shot.
fn label(answer: &Answer, point: Point) -> &'static str {
    let places_there = |ranked: &&RankedPly| ranked.ply.from.is_none() && ranked.ply.to == point;
    match answer.report.plies.iter().find(places_there) {
        Some(best) => best.value.map_or("?", |value| value.outcome.name()),
        None if answer.position.cows(Player::White).contains(point) => "W",
        None => "B",
    }
}

/// Plies of equal value share a line.
fn write_plies(plies: &[RankedPly], out: &mut impl Write) -> io::Result<()> {
    let depth = |value: Option<Value>| value.and_then(|value| value.plies_to_shot);
    let has_depths = plies.iter().any(|ranked| depth(ranked.value).is_some());
    let mut line = |mark: &str, outcome: &str, depth: &str, plies: &str| match has_depths {
        true => writeln!(out, "{mark:<6}{outcome:<9}{depth:>7}  {plies}"),
        false => writeln!(out, "{mark:<6}{outcome:<9}{plies}"),
    };
    line("\n      ", "outcome", "to shot", "plies")?;
    for equals in plies.chunk_by(|a, b| a.value == b.value) {
        let RankedPly { value, best, .. } = equals[0];
        let outcome = value.map_or("unknown", |value| value.outcome.name());
        let depth = depth(value).map(|plies| plies.to_string()).unwrap_or_default();
        let names: Vec<String> = equals.iter().map(|ranked| ranked.ply.to_string()).collect();
        let widest = names.iter().map(String::len).max().unwrap_or_default();
        let mut heading = (if best { "best" } else { "" }, outcome, depth.as_str());
        for names in names.chunks(LIST_WIDTH / (widest + 1)) {
            let (mark, outcome, depth) = std::mem::take(&mut heading);
            line(mark, outcome, depth, &names.join(" "))?;
        }
    }
    Ok(())
}
