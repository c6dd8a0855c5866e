//! Building a winning strategy from the tables. docs/strategy.md explains the steps.

mod error;
mod fit;
mod network;
mod prover;
mod referee;
mod replies;

use std::collections::HashMap;
use std::path::Path;

pub(crate) use self::error::BuildError;
use self::prover::Prover;
use self::referee::Referee;
use crate::game::{MOST_COWS, Player, Position};
use crate::probe::Tablebase;
use crate::strategy::{Key, KeyHashing, Rule, Strategy};

/// A longer reach makes the file smaller, and a query slower.
const REACH: u32 = 200;
/// The memory that building takes at its worst, when its hash tables grow.
pub(crate) const BYTES_PER_POSITION: u64 = 100;
/// Progress is told after this many more positions.
const POSITIONS_TO_TELL: usize = 1_000_000;

pub(crate) enum Milestone {
    Fitting,
    Proving,
    Proved { positions: u64 },
    Listing,
}

/// It gives up after `most_positions`.
pub(crate) fn build(
    tables: &Tablebase,
    winner: Player,
    most_positions: usize,
    tell: &dyn Fn(Milestone),
) -> Result<Strategy, BuildError> {
    let rules = *tables.rules();
    let mut strategy = Strategy {
        rules,
        winner,
        rule: Rule { units: Vec::new() },
        entries: Vec::new(),
        reach: REACH,
        fewest_cows: Vec::new(),
    };
    let firsts = strategy.positions_from(&Position::start(rules));
    let mut referee = Referee::new(tables);
    tell(Milestone::Fitting);
    strategy.rule = fit::fit(&mut referee, &firsts)?;

    tell(Milestone::Proving);
    let mut told = 0;
    let mut watch = |positions| {
        if positions >= told + POSITIONS_TO_TELL {
            told = positions;
            tell(Milestone::Proved { positions: positions as u64 });
        }
        if positions > most_positions { Err(BuildError::TooLarge(most_positions)) } else { Ok(()) }
    };
    let mut prover = Prover::new(&strategy.rule, referee, &mut watch);
    prover.prove(firsts)?;
    strategy.entries = prover.won.into_iter().filter(|&(_, rank)| rank > 0).collect();
    strategy.entries.sort_unstable();

    tell(Milestone::Listing);
    trim_and_anchor(&mut strategy)?;
    Ok(strategy)
}

/// Drops the entries that play cannot meet, and adds those that keep every position within reach of
/// one. It notes the `fewest_cows` on the way.
fn trim_and_anchor(strategy: &mut Strategy) -> Result<(), BuildError> {
    let winner = strategy.winner;
    let mut entries = Vec::new();
    let mut fewest_cows = vec![u8::MAX; usize::from(MOST_COWS) + 1];
    let mut steps_from = HashMap::<Key, u32, KeyHashing>::default();
    strategy.expand(Path::new("the new strategy"), |position, ply| {
        let after = position.after(ply);
        for met in [position, &after] {
            let fewest = &mut fewest_cows[usize::from(met.herd(!winner))];
            *fewest = met.herd(winner).min(*fewest);
        }
        let later =
            after.next_positions().into_iter().map(|next| steps_from[&Key::of(&next, winner)]);
        let key = Key::of(position, winner);
        let steps = 1 + later.sum::<u32>();
        let rank = strategy.entry(position).or((steps > REACH).then_some(0));
        entries.extend(rank.map(|rank| (key, rank)));
        steps_from.insert(key, if rank.is_some() { 1 } else { steps });
        Ok::<_, BuildError>(())
    })?;
    entries.sort_unstable();
    (strategy.entries, strategy.fewest_cows) = (entries, fewest_cows);
    Ok(())
}
