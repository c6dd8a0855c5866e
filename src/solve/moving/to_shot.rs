//! Outcomes and `plies_to_shot`: every shot enters at level 1.

use super::Retrograde;
use crate::game::{Outcome, Plies};
use crate::kernel::Mills;
use crate::solve::SolveError;
use crate::solve::bans::{self, LowerLayers};
use crate::solve::journal::{Depths, Journal};
use crate::solve::marks::Marks;
use crate::solve::planes::Outcomes;
use crate::solve::pre::{ByGait, Pre};
use crate::solve::rows::{Rows, update};
use crate::solve::shots::best_shots;
use crate::solve::stuck::{Lacking, mark_stuck};

/// Solves a layer from the one `below`, and under the return ban from all those that are `lower`.
pub(in crate::solve) fn solve(
    rows: &Rows,
    below: Option<Outcomes>,
    lower: &LowerLayers,
    journal: &Journal,
    on_level: impl Fn(Plies),
) -> Result<(Outcomes, Depths), SolveError> {
    let mut layer = after_shots(rows, below, journal)?;
    bans::enforce(rows, &mut layer.pre, lower, &mut layer.new_wins, &mut layer.losable)?;

    mark_stuck(rows, Lacking::AnyPly, &layer.losable, &mut layer.new_losses);
    let mut levels = vec![layer.settle(Outcome::Loss, Plies(0))?];
    layer.mark_wins_before(&levels[0])?;
    mark_stuck(rows, Lacking::QuietPly, &layer.losable, &mut layer.new_losses);

    for depth in (1..).map(Plies) {
        on_level(depth);
        // A shot resets the clock, so the clock only caps the levels of the materials that it runs in.
        if rows.rules.options().shot_clock.is_some_and(|limit| depth > Plies(limit)) {
            let timed = rows.timed();
            layer.new_wins.clear(&timed);
            layer.new_losses.clear(&timed);
        }
        let wins = layer.settle(Outcome::Win, depth)?;
        let losses = layer.settle(Outcome::Loss, depth)?;
        if wins.is_empty() && losses.is_empty() {
            break;
        }
        layer.mark_wins_before(&losses)?;
        layer.mark_losses_before(&wins, None)?;
        levels.extend([wins, losses]);
    }
    Ok((layer.outcomes, Depths { levels, second: layer.second }))
}

/// Looks at every shot: one into a loss wins, and one into anything but a win saves.
fn after_shots<'a>(
    rows: &'a Rows,
    below: Option<Outcomes>,
    journal: &'a Journal,
) -> Result<Retrograde<'a>, SolveError> {
    let [winning, saving] = best_shots(rows, 0, below.map(Outcomes::into_planes))?;
    let (mut pre, mut wins, mut losable) = (Pre::new(rows)?, Marks::new(rows)?, rows.plane()?);

    pre.sweep(&winning, Mills::Inside, ByGait::BOTH).mark(&mut wins, |_, wins, sets| {
        update(wins, sets, |_, [pre, scope]| pre & scope);
    });
    pre.sweep(&saving, Mills::Inside, ByGait::BOTH).write(&mut losable, |_, losable, sets| {
        update(losable, sets, |_, [pre, scope]| !pre & scope);
    });
    drop((winning, saving));

    let second = Some(rows.plane_of(0)?);
    Ok(Retrograde { second, ..Retrograde::new(rows, pre, journal, wins, losable)? })
}
