//! `perft`: counting ply sequences.

use std::io::Write;

use clap::{Args, value_parser};
use rayon::prelude::*;

use super::exit::{Exit, InvalidInput};
use super::game_args::GameArgs;
use super::heading::rules_line;
use super::position_args::PositionArgs;
use crate::game::Position;
use crate::notation::draw;
use crate::present::{Column, aligned};

/// Bounds the recursion where forced plies keep the count small.
const DEEPEST: i64 = 64;
/// The largest count that is attempted. It takes hours.
const MOST_SEQUENCES: f64 = 1e12;

#[derive(Args, Debug)]
pub(super) struct Perft {
    /// The length of the sequences, in plies. A count past about 10^12 is refused
    #[arg(value_parser = value_parser!(u32).range(..=DEEPEST), allow_negative_numbers = true)]
    depth: u32,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    game: GameArgs,
}

impl Perft {
    /// Prints the count after each first ply, which leads to where two programs differ, then all.
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let position = self.position.position(self.game.rules()?)?;
        refuse_endless_count(&position, self.depth)?;
        writeln!(out, "{}\n{position}\n\n{}", rules_line(position.rules()), draw(&position))?;

        let Some(rest) = self.depth.checked_sub(1) else {
            writeln!(out, "{}", position.perft(0))?;
            return Ok(Exit::Done);
        };
        let successors: Vec<_> = position.successors().collect();
        let counts: Vec<u64> = successors.par_iter().map(|(_, next)| next.perft(rest)).collect();
        for ((ply, _), count) in successors.iter().zip(&counts) {
            let cells = [ply.to_string(), count.to_string()];
            writeln!(out, "{}", aligned(&[Column::left(9), Column::REST], cells))?;
        }
        writeln!(out, "\n{}", counts.iter().sum::<u64>())?;
        Ok(Exit::Done)
    }
}

/// Estimates the count at each depth from the branching of an evenly spaced sample.
fn refuse_endless_count(position: &Position, depth: u32) -> Result<(), InvalidInput> {
    const SAMPLE: usize = 500;
    let mut sample = vec![*position];
    let mut sequences = 1.0;
    for reached in 0..depth {
        let next: Vec<_> = sample.iter().flat_map(Position::successors).collect();
        if next.is_empty() {
            break;
        }
        sequences *= next.len() as f64 / sample.len() as f64;
        if sequences > MOST_SEQUENCES {
            return Err(InvalidInput(format!(
                "depth {depth} means counting more than {MOST_SEQUENCES:e} sequences: \
                 from this position, give {reached} or less"
            )));
        }
        sample = next.iter().step_by(next.len().div_ceil(SAMPLE)).map(|&(_, next)| next).collect();
    }
    Ok(())
}
