//! Wins and losses by depth.

use super::{FAINT, INK, Svg, colour};
use crate::game::Outcome;
use crate::survey::Histogram;

const LEFT: f64 = 76.0;
const WIDTH: f64 = 760.0;
const HEIGHT: f64 = 190.0;
/// A panel with its title and its axis.
const PITCH: f64 = HEIGHT + 72.0;
/// The scale starts this many decades below 1, so that a single position still has a bar.
const FOOT: f64 = 0.4;

/// The sum of `histograms`, on a logarithmic scale, since the counts span nine decades.
pub(crate) fn draw_histogram(histograms: &[Histogram], until: &str, subtitle: &str) -> String {
    let depths = histograms.iter().map(|histogram| histogram.bars.len()).fold(1, usize::max);
    let sums = [0, 1].map(|side| {
        let bars = |depth: usize| histograms.iter().filter_map(move |it| it.bars.get(depth));
        (0..depths).map(|depth| bars(depth).map(|bar| bar[side]).sum()).collect::<Vec<u64>>()
    });
    let decades = sums.iter().flatten().fold(1, |most, &sum| sum.max(most)).ilog10() + 1;
    let rise = |decade: f64| HEIGHT * (decade + FOOT) / (f64::from(decades) + FOOT);
    let step = WIDTH / depths as f64;
    let mut round_numbers = (0..).flat_map(|power| [1, 2, 5].map(|it| it * 10_usize.pow(power)));
    let labelled = round_numbers.find(|&every| every as f64 * step >= 32.0).unwrap_or(1);

    let title = format!("Positions by plies to {until}, for the player to move");
    let mut svg = Svg::new(LEFT + WIDTH + 24.0, Svg::HEADING + 2.0 * PITCH, &title, subtitle);
    for (panel, outcome) in [Outcome::Win, Outcome::Loss].into_iter().enumerate() {
        let top = Svg::HEADING + 26.0 + PITCH * panel as f64;
        let floor = top + HEIGHT;
        svg.panel_title([LEFT, top - 8.0], outcome);
        svg.upright([22.0, top + HEIGHT / 2.0], "positions");
        for decade in 0..=decades {
            let y = floor - rise(decade.into());
            svg.rectangle([LEFT, y, WIDTH, 1.0], &format!(r#"fill="{FAINT}""#), "");
            svg.text([LEFT - 6.0, y + 4.0], r#"text-anchor="end""#, power_of_ten(decade));
        }
        for (depth, &positions) in sums[panel].iter().enumerate() {
            let x = LEFT + step * depth as f64;
            if positions > 0 {
                let height = rise((positions as f64).log10());
                svg.rectangle(
                    [x + 0.05 * step, floor - height, 0.9 * step, height],
                    &format!(r#"fill="{}""#, colour(outcome)),
                    &format!("{outcome} in {depth}: {positions}"),
                );
            }
            if depth % labelled == 0 {
                svg.centred([x + step / 2.0, floor + 16.0], INK, depth);
            }
        }
        svg.rectangle([LEFT, floor, WIDTH, 1.0], &format!(r#"fill="{INK}""#), "");
        svg.centred([LEFT + WIDTH / 2.0, floor + 34.0], INK, format!("plies to {until}"));
    }
    svg.finish()
}

/// A short label for the scale, such as `10k`.
fn power_of_ten(exponent: u32) -> String {
    let unit = ["", "k", "M", "G", "T", "P", "E"][exponent as usize / 3];
    format!("{}{unit}", 10_u32.pow(exponent % 3))
}
