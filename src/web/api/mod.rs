//! The endpoints. docs/web.md describes their JSON.

mod game;
mod record;
mod replay;
mod rules;

use fastrand::Rng;
use serde::Deserialize;
use serde_json::json;

pub(super) use game::game;
pub(super) use record::record;
pub(super) use rules::rules;

use super::call::{Call, Reply};
use super::{Refusal, Site};
use crate::game::{Position, Setup};
use crate::notation::{parse_hands, parse_points, parse_turn};
use crate::play::{self, Answer, Level};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct QueryRequest {
    rules: Option<String>,
    position: String,
    #[serde(default)]
    moves: String,
}

/// The object of `query --json`.
pub(super) fn query(site: &Site, call: &Call) -> Result<Reply, Refusal> {
    let QueryRequest { rules, position, moves } = call.parameters()?;
    let tables = &*site.tables(rules.as_deref())?;
    let game = replay::play(*tables.rules(), &position, &moves)?;
    Reply::of(&Answer::new(tables, game.end())?)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChooseRequest {
    rules: Option<String>,
    position: String,
    #[serde(default)]
    moves: String,
    level: Option<String>,
    seed: Option<u64>,
}

/// The program's next ply.
pub(super) fn choose(site: &Site, call: &Call) -> Result<Reply, Refusal> {
    let ChooseRequest { rules, position, moves, level, seed } = call.json()?;
    let tables = &*site.tables(rules.as_deref())?;
    let game = replay::play(*tables.rules(), &position, &moves)?;
    let level = level.as_deref().map_or(Ok(Level::default()), level_named)?;
    let mut rng = seed.map_or_else(Rng::new, Rng::with_seed);
    let choice = play::choose(tables, &game, level, &mut rng)?;
    let choice = choice.ok_or_else(|| Refusal::invalid("the game is over: take a ply back"))?;
    Reply::of(&json!({ "move": choice.ply.to_string(), "guess": choice.is_guess }))
}

fn level_named(name: &str) -> Result<Level, Refusal> {
    let mut levels = Level::ALL.iter().copied();
    levels.find(|level| level.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names: Vec<&str> = Level::ALL.iter().map(|level| level.name()).collect();
        Refusal::invalid(format!("no such level: choose from {}", names.join(", ")))
    })
}

/// Each part is written as for the flag of the same name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SetupRequest {
    rules: Option<String>,
    white: String,
    black: String,
    turn: String,
    hands: String,
}

/// The text of the position that the editor shows.
pub(super) fn setup(site: &Site, call: &Call) -> Result<Reply, Refusal> {
    let SetupRequest { rules, white, black, turn, hands } = call.json()?;
    let rules = *site.tables(rules.as_deref())?.rules();
    let [white, black] = [white, black].map(|cows| parse_points(&cows).map_err(Refusal::invalid));
    let mut setup = Setup::new(white?, black?, parse_turn(&turn).map_err(Refusal::invalid)?);
    setup.hands = parse_hands(&hands).map_err(Refusal::invalid)?;
    let position = Position::new(rules, setup).map_err(Refusal::invalid)?;
    Reply::of(&json!({ "position": position.to_string() }))
}
