//! Tag pairs, and the ones that change how a game is read.

use crate::game::{Preset, Rules};

pub(super) const RESULT: &str = "Result";
pub(super) const RULES: &str = "Rules";
pub(super) const NOTATION: &str = "Notation";
pub(super) const POSITION: &str = "Position";
// Sanmill's tags.
pub(super) const FEN: &str = "FEN";
pub(super) const SET_UP: &str = "SetUp";
pub(super) const VARIANT: &str = "Variant";

/// Sanmill's name for the variant nearest to each preset.
pub(super) const VARIANTS: [(Preset, &str); 4] = [
    (Preset::TwelveMen, "Twelve Men's Morris"),
    (Preset::Tournament, "Morabaraba"),
    (Preset::NineMen, "Nine Men's Morris"),
    (Preset::Lasker, "Lasker Morris"),
];

const QUOTES: [char; 4] = ['"', '“', '”', '„'];

pub(super) fn value<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
}

/// The rules that the tags name, if they are not `rules`.
pub(super) fn other_rules(tags: &[(String, String)], rules: Rules) -> Option<Rules> {
    // Other programs use the tag for free text.
    if let Some(stated) = value(tags, RULES).and_then(|text| text.parse::<Rules>().ok()) {
        return (!stated.is_same_game(&rules)).then_some(stated);
    }
    let variant = value(tags, VARIANT)?;
    let (preset, _) = VARIANTS.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(variant))?;
    // A variant says nothing of options, so any that start from its preset agree with it.
    let stated = Rules::from(preset);
    (preset != rules.preset() && !stated.is_same_game(&rules)).then_some(stated)
}

/// Whether `text` starts as a tag does, with a bracket, a name and a quote.
pub(super) fn starts(text: &str) -> bool {
    opening(text).is_some()
}

/// The name and value of the tag at the start of `text`, and the text after it.
pub(super) fn parse(text: &str) -> Option<(&str, String, &str)> {
    let (name, quoted) = opening(text)?;
    let mut value = String::new();
    let mut rest = quoted.chars();
    loop {
        let next = rest.next()?;
        // People leave quotes in names unescaped, so only a quote before the bracket closes.
        if QUOTES.contains(&next)
            && let Some(after) = rest.as_str().trim_start().strip_prefix(']')
        {
            return Some((name, value, after));
        }
        let escapes = next == '\\' && rest.as_str().starts_with(is_escaped);
        value.push(if escapes { rest.next()? } else { next });
    }
}

/// A tag as one line, whatever its name and value hold.
pub(super) fn line(name: &str, value: &str) -> String {
    let name = if name.is_empty() { "_".into() } else { name.replace(|c| !is_in_name(c), "_") };
    let mut escaped = String::new();
    for next in value.chars() {
        // A typographic quote needs its backslash only where it would close the tag.
        if next == ']' && escaped.trim_end().ends_with(&QUOTES[1..]) || matches!(next, '"' | '\\') {
            escaped.push('\\');
        }
        escaped.push(if next.is_control() { ' ' } else { next });
    }
    format!("[{name} \"{escaped}\"]\n")
}

fn opening(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('[')?.trim_start();
    let (name, rest) = inside.split_at(inside.find(|c| !is_in_name(c))?);
    Some((name, rest.trim_start().strip_prefix(QUOTES)?)).filter(|_| !name.is_empty())
}

fn is_in_name(symbol: char) -> bool {
    symbol.is_alphanumeric() || matches!(symbol, '_' | '-')
}

fn is_escaped(symbol: char) -> bool {
    matches!(symbol, '"' | '\\' | ']')
}
