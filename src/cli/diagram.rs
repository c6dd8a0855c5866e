//! A position as people see it.

use std::io::{self, Write};

use crate::game::{Player, Position};
use crate::notation::draw;

/// The board, with the hands, clock and bans that it has.
pub(super) fn write(position: &Position, out: &mut impl Write) -> io::Result<()> {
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
