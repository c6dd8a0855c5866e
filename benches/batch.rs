//! The Rust half of `python/benches/batch.py`, which runs it.
//!
//! It takes a folder and rules, and on standard input White's and Black's points of each position,
//! as 32 bits each. It prints the seconds of one pass with a warm cache, and the sum of the outcomes.

use std::error::Error;
use std::io::Read;
use std::time::Instant;

use morabaraba::{Player, PointSet, Position, Setup, Tablebase};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, folder, rules, ..] = &arguments[..] else {
        return Err("run python/benches/batch.py, which runs this".into());
    };
    let (tables, mut bytes) = (Tablebase::new(folder, rules.parse()?), Vec::new());
    std::io::stdin().read_to_end(&mut bytes)?;
    let mut positions = Vec::new();
    for sets in bytes.as_chunks().0.as_chunks::<2>().0 {
        let [white, black] = sets.map(|set| PointSet::from_bits(u32::from_le_bytes(set)));
        let (white, black) = white.zip(black).ok_or("a bit stands for no point")?;
        positions.push(Position::new(*tables.rules(), Setup::new(white, black, Player::White))?);
    }

    let pass = || -> Result<i64, Box<dyn Error>> {
        let mut outcomes = tables.batch().outcomes(&positions).zip(&positions);
        outcomes.try_fold(0, |sum, (outcome, position)| {
            let outcome = outcome?.ok_or_else(|| tables.why_unknown(position))?;
            Ok(sum + outcome as i64 - 1)
        })
    };
    pass()?;
    let started = Instant::now();
    let sum = pass()?;
    println!("{} {sum}", started.elapsed().as_secs_f64());
    Ok(())
}
