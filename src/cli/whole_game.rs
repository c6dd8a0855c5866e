//! What `length` and `strategy build` start from: a game that is solved from the empty board.

use std::path::Path;

use super::exit::{InvalidInput, MissingTable};
use crate::game::{Outcome, Player, Position};
use crate::plan::{Job, Plan};
use crate::probe::Tablebase;
use crate::store::{Folder, hint, unsolvable_to_the_end};

pub(super) const WITHOUT_CLOCK_OR_BAN: &str = "use --shot-clock off --return-ban off";

/// Who wins, unless it is a draw. The folder must hold all of `job`. `db` is the typed `--db`.
pub(super) fn winner(
    folder: &Folder,
    job: Job,
    db: Option<&Path>,
) -> anyhow::Result<Option<Player>> {
    let rules = *folder.rules();
    if let Some(part) = unsolvable_to_the_end(&rules) {
        return Err(InvalidInput(format!("{}: {WITHOUT_CLOCK_OR_BAN}", part.cause)).into());
    }
    let is_solved = Plan::new(folder, job)?.remaining().next().is_none();
    let outcome = Tablebase::new(folder.database(), rules).outcome(&Position::start(rules))?;
    let missing = || MissingTable(hint::table_missing(&hint::solve_command(&rules, job, db)));
    Ok(match outcome.filter(|_| is_solved).ok_or_else(missing)? {
        Outcome::Win => Some(Player::White),
        Outcome::Draw => None,
        Outcome::Loss => Some(Player::Black),
    })
}
