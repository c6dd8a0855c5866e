//! Why a ply loses: the play that follows it, scene by scene.

use serde::Deserialize;
use serde_json::json;

use super::scene::Scene;
use super::{Call, Refusal, Reply, Site, replay};
use crate::play::refutation;
use crate::present::moral;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RefuteRequest {
    rules: Option<String>,
    position: String,
    /// The last is the losing ply.
    moves: String,
}

pub(super) fn refute(site: &Site, call: &Call) -> Result<Reply, Refusal> {
    let RefuteRequest { rules, position, moves } = call.json()?;
    let tables = &*site.tables(rules.as_deref())?;
    let game = replay::play(*tables.rules(), &position, &moves)?;
    let unproved = || Refusal::invalid("the last ply is not known to lose: choose one that is");
    let losing = game.plies().last().ok_or_else(unproved)?;
    let (line, reason) = refutation(tables, game.end())?.ok_or_else(unproved)?;
    let plies = [losing].into_iter().chain(line.plies());
    let scenes = plies.map(
        |it| json!({ "move": it.ply.to_string(), "scene": Scene::of(&it.after, Some(it.ply)) }),
    );
    Reply::of(&json!({ "plies": scenes.collect::<Vec<_>>(), "moral": moral(&line, reason) }))
}
