//! The rules that a record's tags name.

use super::Warning;
use super::tags::{self, GAME_TYPE, RULES, VARIANT};
use crate::game::{Preset, Rules};
use crate::notation::typing::excerpt;

/// The variants of Sanmill that our options can express: the name, the id, and the rules.
///
/// Each of its others has a rule that we lack. Dooz shoots from the hand, Russian Mill uses a mill
/// once, Mul-Mulan captures by intervention, El Filja shoots by the count of mills, and in Nerenchi
/// Black moves first. Cham Gonu, Zhi Qi, Cheng San Qi and Da San Qi mark the points of shot cows.
const SANMILL: [(&str, &str, &str); 4] = [
    ("Nine Men's Morris", "standard_9mm", "nine-men"),
    ("Twelve Men's Morris", "twelve_mens_morris", "twelve-men --full-board loss"),
    ("Morabaraba", "morabaraba", "tournament --shot-clock 10"),
    ("Lasker Morris", "lasker_morris", "lasker"),
];

/// A warning, if the tags name a game other than `rules`.
pub(super) fn warning(tags: &[(String, String)], rules: Rules) -> Option<Warning> {
    let other = |named: Rules| (!named.is_same_game(&rules)).then_some(Warning::OtherRules(named));
    // Other programs use the tag for free text.
    if let Some(stated) = tags::value(tags, RULES).and_then(|text| text.parse().ok()) {
        return other(stated);
    }
    let filled =
        |tag| Some((tag, tags::value(tags, tag).filter(|it| !["", "?", "-"].contains(it))?));
    let (tag, value) = filled(VARIANT).or_else(|| filled(GAME_TYPE))?;
    let named = if tag == VARIANT { of_variant(value) } else { of_game_type(value) };
    let unknown = || Warning::UnknownVariant(format!("{tag} \"{}\"", excerpt(value)));
    named.map_or_else(|| Some(unknown()), other)
}

/// Sanmill's name for exactly these rules.
pub(super) fn sanmill_name(rules: Rules) -> Option<&'static str> {
    let mut names = SANMILL.into_iter().map(|(name, ..)| name);
    names.find(|name| of_variant(name).is_some_and(|named| named.is_same_game(&rules)))
}

/// The rules of one of PlayOK's games.
pub(super) fn of_game_type(value: &str) -> Option<Rules> {
    (value.replace(' ', "") == "70,0").then(|| Preset::NineMen.into())
}

fn of_variant(value: &str) -> Option<Rules> {
    // Apostrophes and spaces are typed in many ways.
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let typed = letters(value);
    let known =
        SANMILL.into_iter().find(|(name, id, _)| [name, id].map(|it| letters(it)).contains(&typed));
    known.map_or(value, |(.., rules)| rules).parse().ok()
}
