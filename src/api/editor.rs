//! Between a position's text, and the parts that the editor shows.

use serde::Deserialize;
use serde_json::json;

use super::{Call, Refusal, Reply, Site};
use crate::game::{Point, Position, Setup};
use crate::notation::{parse_hands, parse_points, parse_setup, parse_turn, setup_text};
use crate::present::player_name;

/// Each part is written as for the flag of the same name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SetupRequest {
    rules: Option<String>,
    white: String,
    black: String,
    turn: String,
    hands: String,
    /// Gives the text even of what is no position, as a board is while it is being edited.
    #[serde(default)]
    draft: bool,
}

/// The text of the position that the editor shows.
pub(super) fn setup(site: &Site, call: &Call) -> Result<Reply, Refusal> {
    let SetupRequest { rules, white, black, turn, hands, draft } = call.json()?;
    let rules = site.rules(rules.as_deref())?;
    let [white, black] = [white, black].map(|cows| parse_points(&cows).map_err(Refusal::invalid));
    let mut setup = Setup::new(white?, black?, parse_turn(&turn).map_err(Refusal::invalid)?);
    setup.hands = parse_hands(&hands).map_err(Refusal::invalid)?;
    if !draft {
        Position::new(rules, setup).map_err(Refusal::invalid)?;
    }
    Reply::of(&json!({ "position": setup_text(rules.board(), &setup) }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PartsRequest {
    rules: Option<String>,
    position: String,
}

/// What a text puts on the board, whether or not the rules allow it.
pub(super) fn parts(site: &Site, call: &Call) -> Result<Reply, Refusal> {
    let PartsRequest { rules, position } = call.json()?;
    let rules = site.rules(rules.as_deref())?;
    let setup = match Position::parse(rules, &position) {
        Ok(position) => *position.setup(),
        Err(error) => parse_setup(rules, &position).map_err(|_| Refusal::invalid(error))?,
    };
    let [white, black] = setup.cows.map(|cows| cows.iter().map(Point::name).collect::<Vec<_>>());
    let text = setup_text(rules.board(), &setup);
    let plain = setup_text(rules.board(), &Setup { clock: 0, bans: [None, None], ..setup });
    Reply::of(&json!({
        "position": text,
        "white": white,
        "black": black,
        "turn": player_name(setup.turn),
        "hands": setup.hands,
        "history": text.strip_prefix(&plain),
    }))
}
