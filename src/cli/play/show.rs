//! What a player is shown.

use std::io::{self, Write};

use crate::game::{Player, Ply, Position};
use crate::notation::draw;

const PLIES_A_LINE: usize = 8;

/// The board, with the hands, clock and bans that it has.
pub(super) fn position(position: &Position, out: &mut impl Write) -> io::Result<()> {
    let setup = position.setup();
    writeln!(out, "\n{}", draw(position))?;
    let [white, black] = setup.hands;
    if white + black > 0 {
        writeln!(out, "In hand: White {white}, Black {black}.")?;
    }
    if let Some(limit) = position.rules().options().shot_clock.filter(|_| setup.clock > 0) {
        writeln!(out, "Shot clock: {} of {limit} plies.", setup.clock)?;
    }
    for (player, ban) in Player::BOTH.into_iter().zip(setup.bans) {
        if let Some(ban) = ban {
            writeln!(out, "Return ban: {player} may not play {ban}.")?;
        }
    }
    Ok(())
}

pub(super) fn plies(plies: &[Ply], out: &mut impl Write) -> io::Result<()> {
    let mut names: Vec<String> = plies.iter().map(Ply::to_string).collect();
    names.sort();
    names.chunks(PLIES_A_LINE).try_for_each(|names| writeln!(out, "{}", names.join(" ")))
}
