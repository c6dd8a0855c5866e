//! The share of each outcome, by material.

use super::{FAINT, INK, Svg, colour};
use crate::game::Outcome;
use crate::survey::{OUTCOMES, Tally};

const CELL: f64 = 32.0;
/// Room for an axis, to the left of a panel and below it.
const AXIS: f64 = 56.0;
const LEAST_WIDTH: f64 = 640.0;

/// One panel for each outcome. The tallies are those of one pair of hands.
pub(crate) fn draw_heat_map(tallies: &[Tally], subtitle: &str) -> String {
    let range = |cows: fn(&Tally) -> u8| {
        let all = || tallies.iter().map(cows);
        all().min().unwrap_or(0)..=all().max().unwrap_or(0)
    };
    let movers = range(|tally| tally.mover);
    let opponents = range(|tally| tally.opponent);
    let (width, height) = (CELL * opponents.len() as f64, CELL * movers.len() as f64);
    // A small grid still needs room for the names of its axes.
    let pitch = AXIS + width.max(4.0 * CELL);
    let top = Svg::HEADING + 28.0;
    let mut svg = Svg::new(
        (3.0 * pitch + 16.0).max(LEAST_WIDTH),
        top + height + AXIS,
        "Outcomes for the player to move, in per cent of positions",
        subtitle,
    );
    for (panel, outcome) in OUTCOMES.into_iter().enumerate() {
        let left = AXIS + pitch * panel as f64;
        let x = |opponent: u8| left + CELL * f64::from(opponent - opponents.start());
        let y = |mover: u8| top + CELL * f64::from(movers.end() - mover);
        svg.panel_title([left, top - 10.0], outcome);
        for mover in movers.clone() {
            svg.centred([left - 12.0, y(mover) + 20.0], INK, mover);
        }
        for opponent in opponents.clone() {
            svg.centred([x(opponent) + CELL / 2.0, top + height + 16.0], INK, opponent);
        }
        svg.upright([left - 30.0, top + height / 2.0], "mover's cows");
        svg.centred([left + width / 2.0, top + height + 36.0], INK, "opponent's cows");
        for tally in tallies {
            draw_cell(&mut svg, [x(tally.opponent), y(tally.mover)], tally, outcome);
        }
    }
    svg.finish()
}

fn draw_cell(svg: &mut Svg, [x, y]: [f64; 2], tally: &Tally, outcome: Outcome) {
    let count = tally.with_outcome(outcome);
    let all = tally.positions();
    let share = count as f64 / all as f64;
    let style = format!(r#"fill="{}" fill-opacity="{share:.3}" stroke="{FAINT}""#, colour(outcome));
    let tooltip = format!("{} v {}: {count} of {all}", tally.mover, tally.opponent);
    svg.rectangle([x, y, CELL, CELL], &style, &tooltip);
    // Rounding must not hide the few exceptions.
    let label = match 100.0 * share {
        ..1.0 if count > 0 => "<1".to_owned(),
        percent if percent > 99.0 && count < all => ">99".to_owned(),
        percent => format!("{percent:.0}"),
    };
    svg.centred([x + CELL / 2.0, y + 20.0], if share > 0.7 { "white" } else { INK }, label);
}
