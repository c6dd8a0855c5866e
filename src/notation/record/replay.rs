//! A draft becomes a game: choose its notation, find its start, and play it.

use super::draft::Draft;
use super::words::PlyNames;
use super::{Fault, Game, GameError, GameResult, Notation, Warning, tags, variants};
use crate::game::{IllegalPly, Ply, Position, Preset, Rules};
use crate::notation::ply::has_two_shots;
use crate::notation::sanmill::Fen;
use crate::notation::typing::excerpt;

/// A fault, with the number of the ply that has it.
type Failure = (Option<usize>, Fault);

pub(super) fn game(
    draft: &Draft,
    number: usize,
    rules: Rules,
    notation: Option<Notation>,
) -> Result<Game, GameError> {
    let stated = notation.or_else(|| Notation::named(tags::value(&draft.tags, tags::NOTATION)?));
    let notation = stated.unwrap_or_else(|| likeliest_notation(draft));
    let mut others = Notation::ALL.iter().copied().filter(|&other| other != notation);
    let tag_warning = variants::warning(&draft.tags, rules);

    let mut game = play(draft, rules, notation).map_err(|(ply, fault)| GameError {
        game: number,
        ply,
        fault,
        legal_under: legal_preset(draft, rules, notation, tag_warning.as_ref()),
        tag_warning: tag_warning.clone().map(Box::new),
        legal_in: others.clone().find(|&other| play(draft, rules, other).is_ok()),
    })?;

    let is_guess = stated.is_none() && !draft.plies.is_empty();
    let rival = others.find(|&other| is_guess && fitting(draft, other) == draft.plies.len());
    let from_empty_board = *game.start() == Position::start(rules);
    let opening = draft.numbers.first().filter(|it| it.plies_before == 0).map(|it| it.number);
    let late_start = opening.filter(|&first| first > 1 && from_empty_board);
    game.warnings.extend(rival.map(Warning::AlsoFits));
    game.warnings.extend(tag_warning);
    game.warnings.extend(draft.skipped_line.clone().map(Warning::SkippedLine));
    game.warnings.extend(late_start.map(Warning::StartsAtMove));
    game.warnings.extend(draft.has_variations.then_some(Warning::Variations));
    game.tags.clone_from(&draft.tags);
    game.comments.clone_from(&draft.comments);
    game.result = draft.result.or_else(|| GameResult::from_score(game.tag(tags::RESULT)?));
    Ok(game)
}

/// The first notation that fits the most plies, so that an error blames the ply that does not fit.
pub(super) fn likeliest_notation(draft: &Draft) -> Notation {
    let misfits = |&notation: &Notation| draft.plies.len() - fitting(draft, notation);
    Notation::ALL.iter().copied().min_by_key(misfits).unwrap_or_default()
}

/// The number of plies whose points all exist in `notation`.
fn fitting(draft: &Draft, notation: Notation) -> usize {
    let names =
        draft.plies.iter().filter_map(|(word, _)| PlyNames::of(lone_shot(word).unwrap_or(word)));
    names.filter(|names| names.exist_in(notation)).count()
}

/// A preset that allows the whole record: the one that it names, else one on the same board.
fn legal_preset(
    draft: &Draft,
    rules: Rules,
    notation: Notation,
    tag_warning: Option<&Warning>,
) -> Option<Preset> {
    let named = match tag_warning {
        Some(Warning::OtherRules(named)) => Some(named.preset()),
        _ => None,
    };
    let legal = Preset::ALL.iter().filter(|&&preset| play(draft, preset.into(), notation).is_ok());
    legal.min_by_key(|&&preset| (named != Some(preset), preset.board() != rules.board())).copied()
}

fn play(draft: &Draft, rules: Rules, notation: Notation) -> Result<Game, Failure> {
    if let Some(fault) = &draft.fault {
        return Err((None, fault.clone()));
    }
    let mut game = start(draft, rules, notation).map_err(|reason| (None, Fault::Start(reason)))?;
    let starts_with_shot = game.warnings.contains(&Warning::StartsWithShot);
    let first = if starts_with_shot { !game.start().turn() } else { game.start().turn() };
    draft.check_numbers(first).map_err(|fault| (None, fault))?;
    let plies = &draft.plies[usize::from(starts_with_shot)..];
    for ((word, notes), number) in plies.iter().zip(1..) {
        let ply = ply(word, notation).map_err(|fault| (Some(number), fault))?;
        match game.push(ply) {
            Ok(kept) => kept.clone_from(notes),
            Err(IllegalPly::MustShoot(_)) if number == plies.len() => {
                game.unfinished = Some((ply, notes.clone()));
                game.warnings.push(Warning::Unfinished(ply));
            }
            Err(rule) => {
                // The message of an illegal ply uses grid names, whatever the record's notation.
                let is_grid = notation == Notation::Grid;
                let text = if is_grid { ply.to_string() } else { format!("{word} ({ply})") };
                return Err((Some(number), Fault::Illegal { text, rule }));
            }
        }
    }
    Ok(game)
}

/// The game before its first whole ply.
fn start(draft: &Draft, rules: Rules, notation: Notation) -> Result<Game, String> {
    let tag = |name| tags::value(&draft.tags, name).filter(|value| !value.is_empty());
    let Some(text) = tag(tags::POSITION).or_else(|| tag(tags::FEN)) else {
        return Ok(Game::new(Position::start(rules)));
    };
    // Sanmill can set up a position between a mill and its shot.
    if let Some(victim) = draft.plies.first().and_then(|(word, _)| notation.point(lone_shot(word)?))
        && let Ok(fen) = Fen::parse(text)
        && let Some(pending) = fen.pending_shot(rules).map_err(|error| error.to_string())?
    {
        let after = pending.shoot(victim).ok_or_else(|| {
            format!("the FEN stands before a shot, but {victim} holds no cow that may be shot")
        })?;
        let mut game = Game::new(after);
        game.warnings.push(Warning::StartsWithShot);
        return Ok(game);
    }
    Position::parse(rules, text).map(Game::new).map_err(|error| error.to_string())
}

fn lone_shot(word: &str) -> Option<&str> {
    word.strip_prefix('x')
}

pub(super) fn ply(word: &str, notation: Notation) -> Result<Ply, Fault> {
    if has_two_shots(word) {
        return Err(Fault::TwoShots(excerpt(word)));
    }
    let names = PlyNames::of(word).ok_or_else(|| Fault::NotAPly(excerpt(word)))?;
    let point =
        |name| notation.point(name).ok_or_else(|| Fault::NoSuchPoint(name.into(), notation));
    Ok(Ply {
        from: names.from.map(point).transpose()?,
        to: point(names.to)?,
        shot: names.shot.map(point).transpose()?,
    })
}
