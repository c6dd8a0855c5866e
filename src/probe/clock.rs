//! A running shot clock. Tables hold each position with the clock at 0.

use super::Tablebase;
use crate::game::{Outcome, Plies, Position, Value};
use crate::store::TableError;

impl Position {
    /// The plies that are left for a shot, if the clock can turn the `stored` outcome into a draw.
    #[inline]
    pub(super) fn clock_against(&self, stored: Outcome) -> Option<Plies> {
        self.clock_left().filter(|_| self.setup().clock > 0 && stored != Outcome::Draw)
    }
}

impl Tablebase {
    /// Applies the running clock to a `stored` outcome, which becomes a draw if the next shot would
    /// come too late.
    #[inline]
    pub(super) fn within_clock(
        &self,
        position: &Position,
        stored: Outcome,
    ) -> Result<Option<Outcome>, TableError> {
        let Some(left) = position.clock_against(stored) else { return Ok(Some(stored)) };
        let needed = self.stored_plies_to_shot(position, stored)?;
        Ok(needed.map(|needed| if needed <= left { stored } else { Outcome::Draw }))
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
