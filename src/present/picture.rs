//! Counts as SVG pictures, which need no script, font file or style sheet.

mod bars;
mod heat_map;

use std::fmt::Display;

pub(crate) use bars::draw_histogram;
pub(crate) use heat_map::draw_heat_map;

use crate::game::Outcome;

const INK: &str = "#222";
const FAINT: &str = "#ddd";

/// Blue and orange stay apart for colour-blind readers.
const fn colour(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win => "#1a5fa8",
        Outcome::Draw => "#505050",
        Outcome::Loss => "#b84a00",
    }
}

const fn participle(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win => "Won",
        Outcome::Draw => "Drawn",
        Outcome::Loss => "Lost",
    }
}

/// A picture being drawn.
struct Svg(String);

impl Svg {
    /// What the two lines of the heading take from the top.
    const HEADING: f64 = 64.0;

    fn new(width: f64, height: f64, title: &str, subtitle: &str) -> Svg {
        let mut svg = Svg(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" role="img"><title>{}</title>"#,
            escaped(title)
        ));
        svg.rectangle([0.0, 0.0, width, height], r#"fill="white""#, "");
        svg.text([16.0, 28.0], r#"font-size="17" font-weight="bold""#, title);
        svg.text([16.0, 48.0], "", subtitle);
        svg
    }

    fn rectangle(&mut self, [x, y, width, height]: [f64; 4], style: &str, tooltip: &str) {
        let start = format!(
            r#"rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" {style}"#
        );
        self.0 += &match tooltip {
            "" => format!("\n<{start}/>"),
            _ => format!("\n<{start}><title>{}</title></rect>", escaped(tooltip)),
        };
    }

    fn text(&mut self, [x, y]: [f64; 2], style: &str, text: impl Display) {
        let text = escaped(&text.to_string());
        self.0 += &format!("\n<text x=\"{x:.1}\" y=\"{y:.1}\" {style}>{text}</text>");
    }

    fn centred(&mut self, at: [f64; 2], fill: &str, text: impl Display) {
        self.text(at, &format!(r#"text-anchor="middle" fill="{fill}""#), text);
    }

    /// The name of an upright axis, centred on a point.
    fn upright(&mut self, [x, y]: [f64; 2], text: &str) {
        let style = format!(r#"text-anchor="middle" transform="rotate(-90 {x:.1} {y:.1})""#);
        self.text([x, y], &style, text);
    }

    fn panel_title(&mut self, at: [f64; 2], outcome: Outcome) {
        let style = format!(r#"font-size="14" font-weight="bold" fill="{}""#, colour(outcome));
        self.text(at, &style, participle(outcome));
    }

    fn finish(self) -> String {
        self.0 + "\n</svg>\n"
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
