//! The counts as people read them, under a line that names the rules.

use std::io::{self, Write};

use indicatif::HumanCount;

use crate::cli::heading::rules_line;
use crate::game::Rules;
use crate::present::{key_cells, share, write_columns};
use crate::survey::Tally;

pub(in crate::cli) fn write_table(
    rules: &Rules,
    tallies: &[Tally],
    out: &mut impl Write,
) -> io::Result<()> {
    writeln!(out, "{}", rules_line(rules))?;
    writeln!(out, "The player to move comes first. Depths are the longest win/loss, in plies.\n")?;
    let cells = |tally: &Tally| {
        let ([cows, hands], all) = (key_cells(tally.key()), tally.positions());
        [
            cows,
            hands,
            HumanCount(all).to_string(),
            share(tally.wins, all),
            share(tally.draws, all),
            share(tally.losses, all),
            longest([tally.longest_win_to_shot, tally.longest_loss_to_shot]),
            longest([tally.longest_win_to_end, tally.longest_loss_to_end]),
        ]
    };
    let heading = ["cows", "in hand", "positions", "won", "drawn", "lost", "to shot", "to end"];
    write_columns(heading, tallies.iter().map(cells), out)
}

pub(super) fn write_classes(
    rules: &Rules,
    tallies: &[Tally],
    out: &mut impl Write,
) -> io::Result<()> {
    writeln!(out, "{}", rules_line(rules))?;
    writeln!(out, "The player to move comes first. Positions are counted up to symmetry.\n")?;
    let cells = |tally: &Tally| {
        let [cows, hands] = key_cells(tally.key());
        let [all, won, drawn, lost] = [
            Some(tally.positions_up_to_symmetry),
            tally.wins_up_to_symmetry,
            tally.draws_up_to_symmetry,
            tally.losses_up_to_symmetry,
        ]
        .map(|count| count.map_or("not kept".to_owned(), |count| HumanCount(count).to_string()));
        [cows, hands, all, won, drawn, lost]
    };
    let heading = ["cows", "in hand", "positions", "won", "drawn", "lost"];
    write_columns(heading, tallies.iter().map(cells), out)
}

fn longest(depths: [Option<usize>; 2]) -> String {
    match depths {
        [None, None] => String::new(),
        _ => depths.map(|depth| depth.map_or("-".to_owned(), |it| it.to_string())).join("/"),
    }
}
