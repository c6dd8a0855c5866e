//! The counts that each table carries, one tally for each material.

use serde::Serialize;

use crate::game::{Outcome, Rules};
use crate::index::{Material, Stage};
use crate::store::{Content, Count, Folder, TableError};

/// The raw positions of one material and pair of hands. The fields are the columns of `stats`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Tally {
    pub mover: u8,
    pub opponent: u8,
    pub mover_hand: u8,
    pub opponent_hand: u8,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub longest_win_to_shot: Option<usize>,
    pub longest_loss_to_shot: Option<usize>,
    pub longest_win_to_end: Option<usize>,
    pub longest_loss_to_end: Option<usize>,
}

/// A tally for every solved material, in the order of solving.
pub(crate) fn tallies(folder: &Folder) -> Result<Vec<Tally>, TableError> {
    let mut tallies = Vec::new();
    for stage in folder.stages() {
        // A placing ply leaves its counts behind, even when its outcomes are not kept.
        let counted = if stage.is_moving() { Content::Outcomes } else { Content::Counts };
        let Some(outcomes) = folder.open(counted.of(stage))? else { continue };
        let to_end = if stage.is_moving() { Content::PliesToEnd } else { Content::EndCounts };
        let depths = [folder.open(Content::PliesToShot.of(stage))?, folder.open(to_end.of(stage))?];
        for (at, count) in outcomes.description().counts.iter().enumerate() {
            if is_dealt(count.material(), folder.rules()) {
                let depths =
                    depths.each_ref().map(|table| table.as_ref()?.description().counts.get(at));
                tallies.push(Tally::new(folder.rules(), stage, count, depths));
            }
        }
    }
    Ok(tallies)
}

/// Unequal hands share the tables of the larger hand, which hold materials that they never deal.
fn is_dealt(Material { mover, opponent }: Material, rules: &Rules) -> bool {
    let [white, black] = rules.options().cows;
    mover.min(opponent) <= white.min(black)
}

impl Tally {
    fn new(
        rules: &Rules,
        stage: Stage,
        count: &Count,
        [to_shot, to_end]: [Option<&Count>; 2],
    ) -> Tally {
        Tally {
            mover: count.mover,
            opponent: count.opponent,
            mover_hand: stage.mover_hand,
            opponent_hand: stage.opponent_hand,
            wins: count.wins,
            draws: count.material().raw_positions(rules) - count.wins - count.losses,
            losses: count.losses,
            longest_win_to_shot: to_shot.and_then(|depths| depths.longest(Outcome::Win)),
            longest_loss_to_shot: to_shot.and_then(|depths| depths.longest(Outcome::Loss)),
            longest_win_to_end: to_end.and_then(|depths| depths.longest(Outcome::Win)),
            longest_loss_to_end: to_end.and_then(|depths| depths.longest(Outcome::Loss)),
        }
    }

    pub fn positions(&self) -> u64 {
        self.wins + self.draws + self.losses
    }
}
