//! A running clock and pending bans. Tables hold each position only without them.

use super::{SEARCH_PLIES, Tablebase};
use crate::game::{Outcome, Player, Plies, Position, Value};
use crate::store::{Content, TableError};

impl Tablebase {
    /// What the clock leaves of a `stored` outcome: a draw, if the next shot would come too late.
    #[inline]
    pub(super) fn within_clock(
        &self,
        position: &Position,
        stored: Outcome,
    ) -> Result<Option<Outcome>, TableError> {
        let Some(left) =
            position.clock_left().filter(|_| position.setup().clock > 0 && stored != Outcome::Draw)
        else {
            return Ok(Some(stored));
        };
        let needed = self.stored_plies_to_shot(position, stored)?;
        Ok(needed.map(|needed| if needed <= left { stored } else { Outcome::Draw }))
    }

    /// Looks through the plies that the bans last. It ends, because each new ban costs a cow.
    pub(super) fn outcome_under_bans(
        &self,
        position: &Position,
        floor: Outcome,
        ceiling: Outcome,
    ) -> Result<Option<Outcome>, TableError> {
        let Some(unbanned) = self.outcome(&position.without_bans())? else { return Ok(None) };
        // A ban can only hurt its owner.
        let is_banned = |player: Player| position.setup().bans[player.index()].is_some();
        let least = if is_banned(position.turn()) { Outcome::Loss } else { unbanned };
        let most = if is_banned(!position.turn()) { Outcome::Win } else { unbanned };
        if least == most || least >= ceiling || most <= floor {
            return Ok(Some(unbanned));
        }
        let best =
            self.best_outcome(position, SEARCH_PLIES, floor.max(least), ceiling.min(most))?;
        Ok(best.map(|best| best.clamp(least, most)))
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

    /// The value that a drawn position would have with the clock at 0, if that is no draw.
    pub(super) fn too_late(
        &self,
        position: &Position,
        outcome: Outcome,
    ) -> Result<Option<Value>, TableError> {
        if outcome != Outcome::Draw || position.setup().clock == 0 || position.ending().is_some() {
            return Ok(None);
        }
        Ok(self.value(&position.with_clock_reset())?.filter(|value| value.outcome != Outcome::Draw))
    }
}
