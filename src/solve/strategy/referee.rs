//! What the tables allow the winner to play.

use std::collections::HashMap;

use super::BuildError;
use super::replies::{Cover, Replies, Turn};
use crate::game::{Outcome, Position};
use crate::index::Stage;
use crate::probe::Tablebase;
use crate::store::TableError;
use crate::strategy::{Candidate, Key, KeyHashing};

/// A *detour* is a ply that brings the next shot no nearer. The quickest shot often leaves the loser
/// three cows that fly, and a long hunt. So the winner may take this many before each shot.
pub(super) const DETOURS: u8 = 3;

pub(super) struct Referee<'a> {
    tables: &'a Tablebase,
    /// With cows in hand an answer can take a search, and the same ones are asked for again.
    is_lost: HashMap<Key, bool, KeyHashing>,
}

impl Referee<'_> {
    pub fn new(tables: &Tablebase) -> Referee<'_> {
        Referee { tables, is_lost: HashMap::default() }
    }

    /// The least cover whose picks are allowed, as far as they are `asked` about. Refused choices
    /// leave their turns.
    pub fn cover(
        &mut self,
        replies: &mut Replies,
        detours: u8,
        asked: impl Fn(&Turn, u64) -> bool,
    ) -> Result<Cover, BuildError> {
        loop {
            let Some(cover) = replies.cover() else {
                let stuck = replies.turns.iter().min_by_key(|turn| turn.choices.len());
                return Err(BuildError::NoWinningPly(
                    stuck.expect("some turn has no choice").position,
                ));
            };
            let mut is_allowed = true;
            for (turn, pick) in replies.turns.iter_mut().zip(&cover.picks) {
                if asked(turn, replies.sizes[pick.target])
                    && self.detours_after(&turn.position, &pick.candidate, detours)?.is_none()
                {
                    turn.choices.retain(|other| other.rank != pick.rank);
                    is_allowed = false;
                }
            }
            if is_allowed {
                return Ok(cover);
            }
        }
    }

    /// The detours that are left after a ply, or `None` if it is not allowed. It must keep the win.
    pub fn detours_after(
        &mut self,
        from: &Position,
        to: &Candidate,
        detours: u8,
    ) -> Result<Option<u8>, TableError> {
        let is_lost = match self.is_lost.get(&to.key) {
            Some(&known) => known,
            None => self.tables.outcome(&to.after)? == Some(Outcome::Loss),
        };
        self.is_lost.insert(to.key, is_lost);
        if !is_lost || to.ply.is_irreversible() || !Stage::of(from).hands().can_repeat(from.rules())
        {
            return Ok(is_lost.then_some(DETOURS));
        }
        let before = self.tables.plies_to_shot(from, Outcome::Win)?;
        let is_nearer = self.tables.plies_to_shot(&to.after, Outcome::Loss)? < before;
        Ok(if is_nearer { Some(detours) } else { detours.checked_sub(1) })
    }
}
