//! Our engine's answer to one `go`: a move and its score, from the tables or by search.

use std::time::Instant;

use fastrand::Rng;

use super::limits::Limits;
use super::settings::Settings;
use crate::game::{Outcome, Player, Plies, Ply, Position, Value};
use crate::notation::PendingShot;
use crate::notation::record::{Game, GameResult};
use crate::play::{Finish, Level, ShotAnswer, Thought, choose_by};
use crate::store::TableError;

/// Sanmill's scale: a cow is worth 5, and a score above 48 is a forced win.
const COW: f64 = 5.0;
const MOST_UNFORCED: f64 = 48.0;
const FORCED: i32 = 70;

pub(super) struct Verdict {
    /// The lines to print. The last holds `bestmove`.
    pub lines: Vec<String>,
    /// Where the whole ply leads, for the shot that is asked for next.
    pub intent: Option<Position>,
}

pub(super) struct Thinker<'a> {
    pub settings: &'a Settings,
    pub limits: Limits,
    pub started: Instant,
    pub stop: &'a dyn Fn() -> bool,
}

impl Thinker<'_> {
    pub fn ply(&self, game: &Game, rng: &mut Rng) -> Result<Verdict, TableError> {
        let position = game.end();
        let tables = &*self.settings.tables;
        let mut thought = None;
        let search = |mut plies: Vec<Ply>, is_guess, rng: &mut Rng| {
            rng.shuffle(&mut plies);
            let next: Vec<Position> = plies.iter().map(|&ply| position.after(ply)).collect();
            plies.get(thought.insert(self.think(&next, is_guess)).best).copied()
        };
        let Some(choice) = choose_by(tables, game, self.settings.level, rng, search)? else {
            let is_drawn = Finish::of(game).map(Finish::result) == Some(GameResult::Drawn);
            return Ok(Verdict::without_move(if is_drawn { "draw" } else { "none" }, None));
        };
        let ranked = tables.report(position)?.plies.into_iter().find(|it| it.ply == choice.ply);
        let value = ranked.and_then(|it| it.value).filter(|_| !choice.is_guess);
        let word = Ply { shot: None, ..choice.ply }.to_string();
        Ok(Verdict::new(word, position.after(choice.ply), value, thought))
    }

    /// The shot of the `intent` is kept, since the mill was chosen for it.
    pub fn shot(
        &self,
        pending: &PendingShot,
        intent: Option<Position>,
    ) -> Result<Verdict, TableError> {
        let answer = ShotAnswer::new(&self.settings.tables, pending.clone())?;
        let next: Vec<Position> = pending.shots.iter().map(|&(_, after)| after).collect();
        let recommended = answer.recommended().and_then(|shot| pending.shoot(shot.victim));
        let known = [intent, recommended]
            .into_iter()
            .find_map(|it| next.iter().position(|&next| Some(next) == it));
        let thought = self.think(known.map_or(&next, |at| &next[at..=at]), true);
        let (victim, after) = pending.shots[known.unwrap_or(thought.best)];
        let value =
            answer.shots.iter().find(|shot| shot.victim == victim).and_then(|shot| shot.value);
        Ok(Verdict::new(format!("x{victim}"), after, value, Some(thought)))
    }

    /// Only the perfect level's guess takes all its time. Elsewhere the search just breaks ties.
    fn think(&self, next: &[Position], is_guess: bool) -> Thought {
        let (level, Limits { time, depth, nodes, .. }) = (self.settings.level, self.limits);
        let deepest =
            if is_guess && level == Level::Perfect { u8::MAX } else { level.searcher().plies };
        Thought::about(next, depth.unwrap_or(deepest).min(deepest), |visited| {
            (self.stop)()
                || nodes.is_some_and(|nodes| visited >= nodes)
                || time.is_some_and(|time| self.started.elapsed() >= time)
        })
    }
}

impl Verdict {
    pub fn without_move(word: &str, reason: Option<String>) -> Verdict {
        let reason = reason.map(|reason| format!("info string error: {reason}"));
        Verdict {
            lines: reason.into_iter().chain([format!("bestmove {word}")]).collect(),
            intent: None,
        }
    }

    /// `value` is the move's own, where that is known.
    fn new(
        word: String,
        after: Position,
        value: Option<Value>,
        thought: Option<Thought>,
    ) -> Verdict {
        let for_white = if after.turn() == Player::Black { 1 } else { -1 };
        let lead = thought.map_or(0.0, |thought| thought.lead());
        let (sign, to_end) = match value {
            Some(value) => (value.outcome.cmp(&Outcome::Draw) as i32, value.plies_to_end),
            None => (lead.signum() as i32, thought.and_then(|thought| thought.plies_to_end())),
        };
        let score = match (to_end, value) {
            (Some(Plies(plies)), _) => format!("mate {}", for_white * sign * i32::from(plies)),
            (None, Some(_)) => format!("cp {}", for_white * sign * FORCED),
            (None, None) => {
                format!(
                    "cp {}",
                    for_white * (COW * lead).clamp(-MOST_UNFORCED, MOST_UNFORCED).round() as i32
                )
            }
        };
        let source = match value {
            Some(value) => format!("info string known: this move leads to a {}", value.outcome),
            None => "info string searched: no table answers here, so this move may not be perfect"
                .into(),
        };
        let (depth, nodes) = thought.map_or((0, 0), |thought| (thought.depth, thought.nodes));
        let last = format!("info depth {depth} score {score} nodes {nodes} bestmove {word}");
        Verdict { lines: vec![source, last], intent: Some(after) }
    }
}
