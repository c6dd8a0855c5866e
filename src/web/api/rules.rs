//! The rule sets on offer, with the boards to draw for them.

use std::fs;

use serde_json::{Value, json};

use crate::game::Point;
use crate::play::Level;
use crate::probe::Tablebase;
use crate::store::Folder;
use crate::web::call::{Call, Reply};
use crate::web::{Refusal, Site};

pub(in crate::web) fn rules(site: &Site, _: &Call) -> Result<Reply, Refusal> {
    Reply::of(&json!({
        "rule_sets": site.rule_sets().map(|tables| rule_set(&tables)).collect::<Vec<_>>(),
        "levels": Level::ALL.iter().map(|level| level.name()).collect::<Vec<_>>(),
    }))
}

fn rule_set(tables: &Tablebase) -> Value {
    let rules = tables.rules();
    let board = tables.rules().board();
    let point = |point: Point| {
        let (x, y) = point.coordinates();
        json!({ "name": point.name(), "x": x, "y": y })
    };
    let has_files =
        |folder: &Folder| fs::read_dir(folder.path()).is_ok_and(|mut it| it.next().is_some());
    let line = |line: &Vec<Point>| line.iter().map(|&it| it.coordinates()).collect::<Vec<_>>();
    json!({
        "name": rules.to_string(),
        "has_tables": has_files(tables.folder()) || tables.folder().larger().iter().any(has_files),
        "shot_clock": rules.options().shot_clock,
        "points": board.points().iter().map(point).collect::<Vec<_>>(),
        "lines": board.lines().iter().map(line).collect::<Vec<_>>(),
    })
}
