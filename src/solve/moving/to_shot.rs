//! Outcomes and `plies_to_shot`: every exit enters at level 1.

use super::{Exits, Retrograde, Settled, Side};
use crate::game::{Outcome, Plies};
use crate::kernel::Mills;
use crate::solve::SolveError;
use crate::solve::bans::{self, LowerLayers};
use crate::solve::journal::{Depths, Journal};
use crate::solve::marks::Marks;
use crate::solve::outcomes::Outcomes;
use crate::solve::pre::{ByGait, Pre};
use crate::solve::rows::{Rows, update};
use crate::solve::shots::best_shots;
use crate::solve::stuck::Lacking;

/// Solves the `stages` of a cycle from their `exits`, and under the return ban from all the layers
/// that are `lower`.
pub(in crate::solve) fn solve(
    stages: &[Rows],
    mut exits: impl FnMut(&Rows) -> Result<Exits<Outcomes>, SolveError>,
    lower: &LowerLayers,
    journal: &Journal,
    on_level: impl Fn(Plies) -> Result<(), SolveError>,
) -> Result<Vec<(Outcomes, Depths)>, SolveError> {
    let mut cycle = Retrograde::default();
    for rows in stages {
        cycle.push(after_exits(rows, exits(rows)?, lower, journal)?)?;
    }

    cycle.mark_stuck(Lacking::AnyPly);
    cycle.settle(Outcome::Loss, Plies(0))?;
    cycle.mark_wins()?;
    cycle.mark_stuck(Lacking::QuietPly);

    for depth in (1..).map(Plies) {
        on_level(depth)?;
        cycle.sides.iter_mut().for_each(|side| unmark_too_late(side, depth));
        let has_wins = cycle.settle(Outcome::Win, depth)?;
        let has_losses = cycle.settle(Outcome::Loss, depth)?;
        if !has_wins && !has_losses {
            break;
        }
        cycle.mark_wins()?;
        cycle.mark_losses(depth.and_one_more())?;
    }
    let solved = |(side, Settled { outcomes, levels }): (Side<'_>, Settled)| {
        (outcomes, Depths { levels, second: side.second })
    };
    Ok(cycle.sides.into_iter().zip(cycle.settled).map(solved).collect())
}

/// Looks at every exit: one into a loss wins, and one into anything but a win saves.
fn after_exits<'a>(
    rows: &'a Rows,
    Exits { after_shot, placements }: Exits<Outcomes>,
    lower: &LowerLayers,
    journal: &'a Journal,
) -> Result<Side<'a>, SolveError> {
    let [winning, saving] = best_shots(rows, after_shot.map(Outcomes::into_planes))?;
    let (mut pre, mut wins, mut losable) = (Pre::new(rows)?, Marks::new(rows)?, rows.plane()?);

    pre.sweep(&winning, Mills::Inside, ByGait::BOTH).mark(&mut wins, |tile, wins, sets| {
        update(wins, sets, |_, [pre, scope]| pre & scope);
        if let Some(placements) = &placements {
            update(wins, [tile.of(&placements.not_won)], |wins, [not_won]| wins | !not_won);
        }
    });
    pre.sweep(&saving, Mills::Inside, ByGait::BOTH).write(&mut losable, |tile, losable, sets| {
        update(losable, sets, |_, [pre, scope]| !pre & scope);
        if let Some(placements) = &placements {
            update(losable, [tile.of(&placements.lost)], |losable, [lost]| losable & lost);
        }
    });
    drop((winning, saving, placements));
    bans::enforce(rows, &mut pre, lower, &mut wins, &mut losable)?;

    let second = Some(rows.plane_of(0)?);
    Ok(Side { second, ..Side::new(rows, pre, journal, wins, losable)? })
}

/// A shot resets the clock, so the clock only caps the levels of the materials that it runs in.
fn unmark_too_late(side: &mut Side<'_>, depth: Plies) {
    let limit = side.rows.rules.options().shot_clock.filter(|_| side.rows.stage.is_moving());
    if limit.is_some_and(|limit| depth > Plies(limit)) {
        let timed = side.rows.timed();
        side.new_wins.clear(&timed);
        side.new_losses.clear(&timed);
    }
}
