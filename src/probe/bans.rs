//! Pending bans. Tables hold each position without them, so a search looks through the plies that
//! they last. It ends, because each new ban costs a cow.

use std::collections::HashMap;

use super::Tablebase;
use crate::game::{Outcome, Player, Plies, Position};
use crate::store::{Content, TableError};

impl Tablebase {
    pub(super) fn outcome_under_bans(
        &self,
        position: &Position,
    ) -> Result<Option<Outcome>, TableError> {
        let mut search = Search { tables: self, known: HashMap::new(), lacks_table: false };
        let outcome = if search.reaches(position, Outcome::Win)? {
            Outcome::Win
        } else if search.reaches(position, Outcome::Draw)? {
            Outcome::Draw
        } else {
            Outcome::Loss
        };
        Ok((!search.lacks_table).then_some(outcome))
    }

    pub(super) fn plies_to_shot_under_bans(
        &self,
        position: &Position,
        outcome: Outcome,
    ) -> Result<Option<Plies>, TableError> {
        if self.table(position, Content::PliesToShot)?.is_none() {
            return Ok(None);
        }
        self.best_depth(position, outcome, |ply, next, reply| match ply.shot {
            Some(_) => Ok(Some(Plies(0))),
            None => self.plies_to_shot(next, reply),
        })
    }
}

struct Search<'a> {
    tables: &'a Tablebase,
    /// In a race of shots, many orders meet in one position.
    known: HashMap<(Position, Outcome), bool>,
    /// Once set, the search only unwinds, and its answers mean nothing.
    lacks_table: bool,
}

impl Search<'_> {
    /// Whether the player to move gets at least `goal`, a win or a draw.
    fn reaches(&mut self, position: &Position, goal: Outcome) -> Result<bool, TableError> {
        if let Some(ending) = position.ending() {
            return Ok(ending.outcome() >= goal);
        }
        if let Some(&known) = self.known.get(&(*position, goal)) {
            return Ok(known);
        }
        // A ban can only hurt its owner.
        let promised = self.promises(position, goal)?;
        let doubted = if promised { position.turn() } else { !position.turn() };
        if !is_banned(position, doubted) || self.lacks_table {
            return Ok(promised);
        }
        let reached = promised && self.has_promised_ply(position, goal)?
            || self.exploits_ban(position, goal)?;
        self.known.insert((*position, goal), reached);
        Ok(reached)
    }

    /// Whether the player to move would get `goal` without the bans.
    fn promises(&mut self, position: &Position, goal: Outcome) -> Result<bool, TableError> {
        let outcome = self.tables.outcome(&position.without_bans())?;
        self.lacks_table |= outcome.is_none();
        Ok(outcome.is_some_and(|outcome| outcome >= goal))
    }

    /// Nearly every goal is reached this way, so trying it first keeps the tree small.
    fn has_promised_ply(&mut self, position: &Position, goal: Outcome) -> Result<bool, TableError> {
        let mut successors: Vec<Position> = position.successors().map(|(_, next)| next).collect();
        successors.sort_by_key(|next| is_banned(next, position.turn()));
        for next in &successors {
            if !self.promises(next, thwarting(goal))? && !self.reaches(next, thwarting(goal))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether some ply reaches `goal` while the opponent's ban holds.
    fn exploits_ban(&mut self, position: &Position, goal: Outcome) -> Result<bool, TableError> {
        for (_, next) in position.successors() {
            if is_banned(&next, next.turn()) && !self.reaches(&next, thwarting(goal))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn is_banned(position: &Position, player: Player) -> bool {
    position.setup().bans[player.index()].is_some()
}

/// The least that the opponent needs to deny `goal`.
fn thwarting(goal: Outcome) -> Outcome {
    if goal == Outcome::Win { Outcome::Draw } else { Outcome::Win }
}
