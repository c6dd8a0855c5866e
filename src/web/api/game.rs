//! All that the page shows of one moment of a game.

use serde::{Deserialize, Serialize};

use super::replay;
use crate::game::{Player, Ply, Point, Position};
use crate::notation::record::Notation;
use crate::play::{Analysis, Answer, Finish};
use crate::present::{AnalysisJson, player_name};
use crate::web::call::{Call, Reply};
use crate::web::{Refusal, Site};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GameRequest {
    rules: Option<String>,
    position: String,
    #[serde(default)]
    moves: String,
    /// The plies played at the moment to show. The default is all of them.
    at: Option<usize>,
}

#[derive(Serialize)]
struct View<'a> {
    at: usize,
    turn: &'static str,
    white: Side,
    black: Side,
    clock: u16,
    query: &'a Answer,
    /// The points of each of the query's moves, in the same order.
    steps: Vec<Step>,
    last: Option<Step>,
    verdict: String,
    provenance: Option<&'static str>,
    finish: Option<String>,
    /// Why something is unknown, and the command that would make it known.
    advice: Option<String>,
    solve: Option<String>,
    analysis: AnalysisJson<'a>,
    pgn: String,
}

#[derive(Serialize)]
struct Side {
    cows: Vec<&'static str>,
    hand: u8,
    ban: Option<String>,
}

#[derive(Serialize)]
struct Step {
    from: Option<&'static str>,
    to: &'static str,
    shot: Option<&'static str>,
}

pub(in crate::web) fn game(site: &Site, call: &Call) -> Result<Reply, Refusal> {
    let GameRequest { rules, position, moves, at } = call.json()?;
    let tables = &*site.tables(rules.as_deref())?;
    let mut whole = replay::play(*tables.rules(), &position, &moves)?;
    whole.result = Finish::of(&whole).map(Finish::result);
    let mut so_far = whole.clone();
    while at.is_some_and(|at| so_far.plies().len() > at) {
        so_far.pop();
    }
    let position = so_far.end();
    let query = &Answer::new(tables, position)?;
    let analysis = &Analysis::new(tables, &whole)?;
    Reply::of(&View {
        at: so_far.plies().len(),
        turn: player_name(position.turn()),
        white: Side::of(position, Player::White),
        black: Side::of(position, Player::Black),
        clock: position.setup().clock,
        query,
        steps: query.report.plies.iter().map(|ranked| ranked.ply.into()).collect(),
        last: so_far.plies().last().map(|recorded| recorded.ply.into()),
        verdict: query.verdict(),
        provenance: query.provenance(),
        finish: Finish::of(&so_far).map(|finish| finish.to_string()),
        advice: query.missing.as_ref().map(|missing| site.hint(missing)),
        solve: query.missing.as_ref().and_then(|missing| site.solve_command(missing)),
        analysis: analysis.json(),
        pgn: analysis.to_pgn(Notation::Grid).map_err(Refusal::failed)?,
    })
}

impl Side {
    fn of(position: &Position, player: Player) -> Side {
        Side {
            cows: position.cows(player).iter().map(Point::name).collect(),
            hand: position.hand(player),
            ban: position.setup().bans[player.index()].map(|ban| ban.to_string()),
        }
    }
}

impl From<Ply> for Step {
    fn from(Ply { from, to, shot }: Ply) -> Step {
        Step { from: from.map(Point::name), to: to.name(), shot: shot.map(Point::name) }
    }
}
