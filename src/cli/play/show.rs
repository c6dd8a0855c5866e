//! The legal plies, as a player is shown them.

use std::io::{self, Write};

use crate::game::Ply;

const PLIES_A_LINE: usize = 8;

pub(super) fn plies(plies: &[Ply], out: &mut impl Write) -> io::Result<()> {
    let mut names: Vec<String> = plies.iter().map(Ply::to_string).collect();
    names.sort();
    names.chunks(PLIES_A_LINE).try_for_each(|names| writeln!(out, "{}", names.join(" ")))
}
