//! What the board shows of one position.

use serde::Serialize;

use crate::game::{Player, Ply, Point, PointSet, Position};

#[derive(Serialize)]
pub(super) struct Scene {
    white: Side,
    black: Side,
    last: Option<Step>,
}

#[derive(Serialize)]
struct Side {
    cows: Vec<&'static str>,
    hand: u8,
    ban: Option<String>,
    mills: Vec<Vec<&'static str>>,
    /// The points on which this player's next ply could close a mill.
    threats: Vec<&'static str>,
}

/// The points of a ply.
#[derive(Serialize)]
pub(super) struct Step {
    from: Option<&'static str>,
    to: &'static str,
    shot: Option<&'static str>,
}

impl Scene {
    /// `last` has led to `position`.
    pub fn of(position: &Position, last: Option<Ply>) -> Scene {
        let [white, black] = Player::BOTH.map(|player| Side::of(position, player));
        Scene { white, black, last: last.map(Step::from) }
    }
}

impl Side {
    fn of(position: &Position, player: Player) -> Side {
        let names = |points: PointSet| points.iter().map(Point::name).collect();
        let cows = position.cows(player);
        let mills = position.rules().geometry().mills.iter().copied();
        Side {
            cows: names(cows),
            hand: position.hand(player),
            ban: position.setup().bans[player.index()].map(|ban| ban.to_string()),
            mills: mills.filter(|&mill| cows.includes(mill)).map(names).collect(),
            threats: names(position.threats(player)),
        }
    }
}

impl From<Ply> for Step {
    fn from(Ply { from, to, shot }: Ply) -> Step {
        Step { from: from.map(Point::name), to: to.name(), shot: shot.map(Point::name) }
    }
}
