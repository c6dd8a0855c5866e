//! The return ban.
//!
//! A ban starts with a shot and is gone two plies later, so tables hold only positions without
//! one, and all that changes is what some shots are worth. A ban can only hurt its owner, so each
//! shot lies between two bounds, both found on the kernel:
//!
//! - at best, it is worth what it would be without the ban;
//! - at worst, it is worth what the shooter can then keep with a quiet ply, which no ban forbids.
//!
//! Only where those differ does a [`Search`] look through the plies that the ban lasts.

mod lower;
mod node;
mod search;

use super::SolveError;
use super::cows::Cows;
use super::marks::Marks;
use super::pre::{ByGait, Pre};
use super::rows::{Rows, Tile, update};
use super::shots::best_shots;
use crate::game::FEWEST_COWS;
use crate::index::members;
use crate::kernel::{Mills, Plane};
pub(super) use lower::LowerLayers;
use search::Search;

/// What the player to move wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Goal {
    Win,
    AtLeastDraw,
}

impl Goal {
    /// The opponent's goal that thwarts this one.
    const fn thwarted_by(self) -> Goal {
        match self {
            Goal::Win => Goal::AtLeastDraw,
            Goal::AtLeastDraw => Goal::Win,
        }
    }
}

/// Corrects the positions that a shot `wins`, and those that are `losable` since no shot saves
/// them, which were found as if there were no ban.
pub(super) fn enforce(
    rows: &Rows,
    pre: &mut Pre<'_>,
    lower: &LowerLayers,
    wins: &mut Marks,
    losable: &mut Plane,
) -> Result<(), SolveError> {
    if !rows.rules.options().return_ban || rows.cows() == 2 * FEWEST_COWS {
        return Ok(());
    }
    let sure = sure_shots(rows, lower, Goal::Win)?;
    pre.sweep(&sure, Mills::Inside, ByGait::BOTH).mark(wins, |tile, wins, [sure, _]| {
        let mut doubts = Doubts::new(rows, lower, tile, Goal::Win);
        for (word, (wins, sure)) in wins.iter_mut().zip(sure).enumerate() {
            *wins &= !doubts.spoilt(word, *wins & !sure);
        }
    });
    drop(sure);

    let sure = sure_shots(rows, lower, Goal::AtLeastDraw)?;
    pre.sweep(&sure, Mills::Inside, ByGait::BOTH).write(losable, |tile, losable, [sure, scope]| {
        let mut doubts = Doubts::new(rows, lower, tile, Goal::AtLeastDraw);
        for (word, (losable, won)) in losable.iter_mut().zip(tile.of(wins.plane())).enumerate() {
            *losable |= doubts.spoilt(word, scope[word] & !(*losable | sure[word] | won));
        }
    });
    Ok(())
}

/// The positions after a mill in which some shot reaches `goal` under any ban: whatever the reply,
/// the shooter has a quiet ply that keeps it. Nothing is sure where a player may fly, or a clock run.
fn sure_shots(rows: &Rows, lower: &LowerLayers, goal: Goal) -> Result<Plane, SolveError> {
    let [shot, shot_back] = [1, 2].map(|shots| rows.with_cows(rows.cows() - shots));
    let (mut replies, mut sure, timed) = (Pre::of_slides(&shot), shot.plane()?, shot.timed());

    // No reply that shoots may leave the shooter without such a ply.
    let left_without = without_quiet_ply(&shot_back, &mut Pre::of_slides(&shot_back), lower, goal)?;
    let [by_shooting] = best_shots(&shot, Some([left_without]))?;
    replies.sweep(&by_shooting, Mills::Inside, ByGait::SLIDING).write(
        &mut sure,
        |_, sure, [pre, scope]| {
            update(sure, [pre, scope, &timed], |_, [pre, scope, timed]| !pre & scope & !timed);
        },
    );
    drop(by_shooting);

    // Nor may a quiet reply.
    let left_without = without_quiet_ply(&shot, &mut replies, lower, goal)?;
    replies.sweep(&left_without, Mills::Outside, ByGait::SLIDING).write(
        &mut sure,
        |_, sure, [pre, _]| {
            update(sure, [pre], |sure, [pre]| sure & !pre);
        },
    );
    drop(left_without);
    best_shots(rows, Some([sure])).map(|[shots]| shots)
}

/// The positions of a lower layer in which no quiet slide is known to reach `goal`.
fn without_quiet_ply(
    rows: &Rows,
    slides: &mut Pre<'_>,
    lower: &LowerLayers,
    goal: Goal,
) -> Result<Plane, SolveError> {
    let Some(reached) = lower.missing(goal.thwarted_by(), rows.cows()) else {
        return rows.plane_of(u64::MAX);
    };
    let (mut plane, timed) = (rows.plane()?, rows.timed());
    slides.sweep(reached, Mills::Outside, ByGait::SLIDING).write(
        &mut plane,
        |_, words, [pre, scope]| {
            update(words, [pre, scope, &timed], |_, [pre, scope, timed]| !(pre & scope) | timed);
        },
    );
    Ok(plane)
}

/// Settles the positions of a tile in which a shot reaches the goal unless the ban spoils it.
struct Doubts<'a> {
    rows: &'a Rows,
    first_bit: u64,
    goal: Goal,
    search: Search<'a>,
}

impl<'a> Doubts<'a> {
    fn new(rows: &'a Rows, lower: &'a LowerLayers, tile: &Tile, goal: Goal) -> Doubts<'a> {
        let first_bit = (tile.rows.start as u64) << rows.row_shift();
        Doubts { rows, first_bit, goal, search: Search::new(rows, lower) }
    }

    /// Those of the `doubtful` bits of a word in which no shot reaches the goal after all.
    #[inline]
    fn spoilt(&mut self, word: usize, doubtful: u64) -> u64 {
        if doubtful == 0 {
            return 0;
        }
        let first = self.first_bit + 64 * word as u64;
        self.rows.kernel.enter(
            #[inline(always)]
            |kernel| {
                let mut spoilt = 0;
                for bit in members(doubtful) {
                    let cows = Cows::at(self.rows, kernel, first + bit as u64);
                    spoilt |= u64::from(self.search.is_spoilt(cows, self.goal)) << bit;
                }
                spoilt
            },
        )
    }
}
