//! Which function answers each path.

use super::{Call, Refusal, Reply, Site, editor, game, query, record, refutation, rules};

pub(crate) struct Route {
    pub path: &'static str,
    pub has_body: bool,
    pub work: Work,
    /// It may block.
    pub answer: Endpoint,
}

type Endpoint = fn(&Site, &Call) -> Result<Reply, Refusal>;

/// What an endpoint works on.
#[derive(Clone, Copy)]
pub(crate) enum Work {
    /// One position.
    Position,
    /// Whole games, or a search. The time grows with the body.
    Games,
}

pub(crate) static ROUTES: &[Route] = &[
    get("/api/query", query::query),
    get("/api/rules", rules::rules),
    post("/api/game", Work::Games, game::game),
    post("/api/choose", Work::Games, query::choose),
    post("/api/refute", Work::Games, refutation::refute),
    post("/api/setup", Work::Position, editor::setup),
    post("/api/parts", Work::Position, editor::parts),
    post("/api/record", Work::Games, record::record),
];

const fn get(path: &'static str, answer: Endpoint) -> Route {
    Route { path, has_body: false, work: Work::Position, answer }
}

const fn post(path: &'static str, work: Work, answer: Endpoint) -> Route {
    Route { path, has_body: true, work, answer }
}
