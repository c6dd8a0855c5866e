//! The tree of all plies from a position, with symmetric plies merged.

use crate::game::{Ply, Position, Value};
use crate::probe::Tablebase;
use crate::store::TableError;

pub(crate) struct Branch {
    /// They lead to images of one position. The tree goes on after the first.
    pub plies: Vec<Ply>,
    /// For the player who makes the ply.
    pub value: Option<Value>,
    pub branches: Vec<Branch>,
}

impl Branch {
    /// In a report's order.
    pub fn all_from(
        tables: &Tablebase,
        position: &Position,
        depth: u8,
    ) -> Result<Vec<Branch>, TableError> {
        let Some(below) = depth.checked_sub(1) else { return Ok(Vec::new()) };
        let ranked = tables.report(position)?.plies;
        let branch = |plies: Vec<Ply>| {
            let value = ranked.iter().find(|it| it.ply == plies[0]).and_then(|it| it.value);
            let branches = Branch::all_from(tables, &position.after(plies[0]), below)?;
            Ok(Branch { plies, value, branches })
        };
        merged(position, ranked.iter().map(|it| it.ply)).into_iter().map(branch).collect()
    }

    /// What is left of `room` for branches, if the tree fits. This takes no probe.
    pub fn room_after(position: &Position, depth: u8, room: usize) -> Option<usize> {
        let Some(below) = depth.checked_sub(1) else { return Some(room) };
        merged(position, position.plies()).iter().try_fold(room, |room, plies| {
            Branch::room_after(&position.after(plies[0]), below, room.checked_sub(1)?)
        })
    }
}

fn merged(position: &Position, plies: impl IntoIterator<Item = Ply>) -> Vec<Vec<Ply>> {
    let mut symmetries = position.rules().geometry().symmetries.clone();
    let setup = position.setup();
    let banned = || setup.bans.iter().flatten().flat_map(|ban| [ban.from, ban.to]);
    symmetries.retain(|it| {
        setup.cows.map(|cows| it.map_set(cows)) == setup.cows && banned().all(|at| it.map(at) == at)
    });
    let mut groups: Vec<Vec<Ply>> = Vec::new();
    for ply in plies {
        let is_image = |first: Ply| {
            symmetries.iter().any(|it| {
                let [from, shot] = [ply.from, ply.shot].map(|point| point.map(|at| it.map(at)));
                first == Ply { from, to: it.map(ply.to), shot }
            })
        };
        match groups.iter_mut().find(|group| symmetries.len() > 1 && is_image(group[0])) {
            Some(group) => group.push(ply),
            None => groups.push(vec![ply]),
        }
    }
    groups
}
