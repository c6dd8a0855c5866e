//! The moving phase: one layer, level by level.
//!
//! ```text
//! won = Pre(lost)        lost = not Pre(not won)
//! ```
//!
//! Level d applies both to the sets of level d − 1, and the level that settles a position is its
//! `plies_to_shot`. A shot leaves the layer, so every shot enters at level 1. What is never settled
//! is drawn.

mod choice;
mod settle;

use super::SolveError;
use super::journal::{Depths, Journal, Level};
use super::marks::Marks;
use super::planes::Outcomes;
use super::pre::{ByGait, Pre};
use super::rows::{Rows, update};
use super::shots::best_shots;
use super::sparse::{mark_predecessors, unmark_escaping};
use super::stuck::{Lacking, mark_stuck};
use crate::game::{Outcome, Plies};
use crate::kernel::{Mills, Plane};

/// Solves a layer from the one `below`.
pub(super) fn solve(
    rows: &Rows,
    below: Option<Outcomes>,
    journal: &Journal,
    on_level: impl Fn(Plies),
) -> Result<(Outcomes, Depths), SolveError> {
    let mut layer = Retrograde::after_shots(rows, below, journal)?;

    mark_stuck(rows, Lacking::AnyPly, &layer.losable, &mut layer.new_losses);
    let mut levels = vec![layer.settle(Outcome::Loss, Plies(0))?];
    layer.mark_wins_before(&levels[0])?;
    mark_stuck(rows, Lacking::QuietPly, &layer.losable, &mut layer.new_losses);

    for depth in (1..).map(Plies) {
        on_level(depth);
        let (wins, losses) =
            (layer.settle(Outcome::Win, depth)?, layer.settle(Outcome::Loss, depth)?);
        if wins.census.total() + losses.census.total() == 0 {
            break;
        }
        layer.mark_wins_before(&losses)?;
        layer.mark_losses_before(&wins)?;
        levels.extend([wins, losses]);
    }
    Ok((layer.outcomes, Depths { levels, second: layer.second }))
}

struct Retrograde<'a> {
    rows: &'a Rows,
    pre: Pre<'a>,
    journal: &'a Journal,
    outcomes: Outcomes,
    /// The unsettled positions in which every shot loses.
    losable: Plane,
    new_wins: Marks,
    new_losses: Marks,
    /// See [`Depths::second`].
    second: Plane,
}

impl<'a> Retrograde<'a> {
    /// Looks at every shot: one into a loss wins, and one into anything but a win saves.
    fn after_shots(
        rows: &'a Rows,
        mut below: Option<Outcomes>,
        journal: &'a Journal,
    ) -> Result<Self, SolveError> {
        let shots = best_shots(rows, 0, below.as_mut())?;
        drop(below);
        let (mut pre, mut new_wins, mut losable) =
            (Pre::new(rows)?, Marks::new(rows)?, rows.plane()?);

        let sweep = pre.sweep(&shots.lost, Mills::Inside, ByGait::BOTH);
        new_wins.add_by_tile(
            rows,
            || sweep.workspace(),
            #[inline(always)]
            |workspace, tile, marks| {
                update(marks, [sweep.of(tile, workspace), &sweep.scope], |_, [wins, scope]| {
                    wins & scope
                });
                true
            },
        );
        let sweep = pre.sweep(&shots.not_won, Mills::Inside, ByGait::BOTH);
        rows.for_each_tile(
            [&mut losable],
            || sweep.workspace(),
            #[inline(always)]
            |workspace, tile, [losable]| {
                update(losable, [sweep.of(tile, workspace), &sweep.scope], |_, [saved, scope]| {
                    !saved & scope
                });
            },
        );
        drop(shots);

        let outcomes = Outcomes { lost: rows.plane_of(0)?, not_won: rows.plane_of(u64::MAX)? };
        let (new_losses, second) = (Marks::new(rows)?, rows.plane_of(0)?);
        Ok(Retrograde { rows, pre, journal, outcomes, losable, new_wins, new_losses, second })
    }

    /// Wins are the predecessors of losses.
    fn mark_wins_before(&mut self, losses: &Level) -> Result<(), SolveError> {
        let (rows, Outcomes { lost, not_won }) = (self.rows, &self.outcomes);
        let (one_by_one, swept) = choice::split(rows, &self.pre, losses);
        if let Some(lists) = losses.lists.as_ref().filter(|_| one_by_one.any()) {
            mark_predecessors(
                rows,
                (self.journal, lists),
                one_by_one,
                not_won,
                &mut self.new_wins,
            )?;
        }
        if swept.any() {
            let sweep = self.pre.sweep(lost, Mills::Outside, swept);
            self.new_wins.add_by_tile(
                rows,
                || sweep.workspace(),
                #[inline(always)]
                |workspace, tile, marks| {
                    let sets = [sweep.of(tile, workspace), tile.of(not_won), &sweep.scope];
                    update(marks, sets, |marks, [wins, unsettled, scope]| {
                        marks | wins & unsettled & scope
                    });
                    true
                },
            );
        }
        Ok(())
    }

    /// Losses are the positions whose last escape has just been won.
    fn mark_losses_before(&mut self, wins: &Level) -> Result<(), SolveError> {
        let (rows, not_won, losable) = (self.rows, &self.outcomes.not_won, &self.losable);
        let (one_by_one, swept) = choice::split(rows, &self.pre, wins);
        if let Some(lists) = wins.lists.as_ref().filter(|_| one_by_one.any()) {
            mark_predecessors(
                rows,
                (self.journal, lists),
                one_by_one,
                losable,
                &mut self.new_losses,
            )?;
            unmark_escaping(rows, not_won, &mut self.new_losses);
        }
        if swept.any() {
            let sweep = self.pre.sweep(not_won, Mills::Outside, swept);
            self.new_losses.add_by_tile(
                rows,
                || sweep.workspace(),
                #[inline(always)]
                |workspace, tile, marks| {
                    let sets = [sweep.of(tile, workspace), tile.of(losable), &sweep.scope];
                    update(marks, sets, |marks, [escapes, losable, scope]| {
                        marks | !escapes & losable & scope
                    });
                    true
                },
            );
        }
        Ok(())
    }
}
