//! How long a probe, a batch of probes and a query take, on tables that are already solved.
//!
//! `cargo bench --bench probe -- --db tables --rules twelve-men`

#[allow(dead_code, reason = "each measurement needs only a part")]
#[path = "../tests/support/mod.rs"]
mod support;

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use fastrand::Rng;
use morabaraba::{Position, Tablebase};
use support::solved::{self, Solved};
use support::{data, random};

/// Few enough that their blocks all stay in the cache.
const CACHED_POSITIONS: usize = 500;
const CACHED_ROUNDS: usize = 2000;
/// So many positions of a batch are probed singly too, and must agree.
const COMPARED_POSITIONS: usize = 50_000;

#[derive(Parser)]
struct Args {
    /// The folder of tables [default: solves up to 8 cows]
    #[arg(long)]
    db: Option<PathBuf>,
    /// A preset, with any flags in the same argument
    #[arg(long, default_value = "twelve-men")]
    rules: String,
    /// The positions to time one by one
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    samples: u32,
    /// The positions of random games to probe in one batch
    #[arg(long, default_value_t = 1_000_000, value_parser = clap::value_parser!(u32).range(1..))]
    batch: u32,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let Args { db, rules, samples, batch, .. } = Args::parse();
    let tables = match db {
        Some(db) => Solved { rules: data::rules(&rules), db },
        None => solved::endgames(&rules),
    };
    let (samples, mut rng) = (samples as usize, Rng::with_seed(1));
    let endgames = with_empty_hands(&tables, samples, &mut rng);
    println!("{rules}, {samples} positions, with a warm disk cache\n");

    let cached = &endgames[..samples.min(CACHED_POSITIONS)];
    println!("{:<34}mean {:.0} ns", "probe, block cached", 1e9 * cached_probe(&tables, cached));
    report("probe, block not cached", uncached_probes(&tables, &endgames), 1e6, "µs");
    report("query, empty hands", queries(&tables, &endgames), 1e3, "ms");

    let plan = &tables.run("plan", &["--all", "--depth", "none", "--json"]).json_lines();
    if plan.first().is_some_and(|plan| plan["disk_bytes"] == 0) {
        let played = of_games(&tables, samples, &mut rng);
        report("query, positions of random games", queries(&tables, &played), 1e3, "ms");
        batches(&tables, &of_games(&tables, batch as usize, &mut rng));
    } else {
        println!("Positions of random games need the tables of `solve --all`.");
    }
}

/// Random positions, each solved material as often as any other.
fn with_empty_hands(tables: &Solved, count: usize, rng: &mut Rng) -> Vec<Position> {
    let mut materials = data::rows_of_text(&tables.run("stats", &["--format", "csv"]).success());
    materials.retain(|row| row.text("mover_hand") == "0");
    let position = || {
        let row = rng.choice(&materials).unwrap();
        random::position(rng, tables.rules, row.number("mover"), row.number("opponent"))
    };
    // A finished game is answered without a table.
    std::iter::repeat_with(position).filter(|it| it.ending().is_none()).take(count).collect()
}

/// The positions of random games, shuffled.
fn of_games(tables: &Solved, count: usize, rng: &mut Rng) -> Vec<Position> {
    let games = std::iter::repeat_with(|| random::game(rng, Position::start(tables.rules)));
    let mut positions: Vec<Position> = games.flatten().take(count).collect();
    rng.shuffle(&mut positions);
    positions
}

/// Each batch starts with no block cached. On one thread of an idle machine, its time is CPU time.
fn batches(tables: &Solved, positions: &[Position]) {
    let run = |threads| -> Vec<_> {
        let tablebase = tables.tablebase();
        tablebase.batch().threads(threads).outcomes(positions).map(Result::unwrap).collect()
    };
    // This untimed batch warms the disk cache.
    let outcomes = run(0);
    for (threads, name) in [(1, "one thread"), (0, "every core")] {
        let each = seconds(|| assert!(run(threads) == outcomes)) / positions.len() as f64;
        println!(
            "{:<34}mean {:.2} µs",
            format!("batch of {}, {name}", positions.len()),
            1e6 * each
        );
    }

    let tablebase = tables.tablebase();
    let some = || positions.iter().zip(&outcomes).take(COMPARED_POSITIONS);
    let singly =
        || some().for_each(|(it, &known)| assert_eq!(tablebase.outcome(it).unwrap(), known));
    let each = seconds(singly) / some().len() as f64;
    println!("{:<34}mean {:.2} µs", "such positions one by one", 1e6 * each);
}

fn probe(tablebase: &Tablebase, position: &Position) {
    black_box(tablebase.outcome(black_box(position)).unwrap().expect("its material is solved"));
}

fn cached_probe(tables: &Solved, positions: &[Position]) -> f64 {
    let tablebase = tables.tablebase();
    let round = || positions.iter().for_each(|position| probe(&tablebase, position));
    round();
    seconds(|| (0..CACHED_ROUNDS).for_each(|_| round())) / (CACHED_ROUNDS * positions.len()) as f64
}

/// The smallest cache holds eight blocks, so nearly every probe decodes one.
fn uncached_probes(tables: &Solved, positions: &[Position]) -> Vec<f64> {
    let tablebase = Tablebase::with_cache(&tables.db, tables.rules, 0);
    time_each(positions, |position| probe(&tablebase, position))
}

/// Each is a new process, and ranks every ply.
fn queries(tables: &Solved, positions: &[Position]) -> Vec<f64> {
    time_each(positions, |position| {
        let mut query = support::binary::command(tables.args("query", &["--json"]));
        assert!(query.arg(position.to_string()).output().unwrap().status.success(), "{position}");
    })
}

/// An untimed first pass opens the files and warms the disk cache.
fn time_each(positions: &[Position], work: impl Fn(&Position)) -> Vec<f64> {
    positions.iter().for_each(&work);
    positions.iter().map(|position| seconds(|| work(position))).collect()
}

fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

fn report(what: &str, mut seconds: Vec<f64>, per_second: f64, unit: &str) {
    seconds.sort_by(f64::total_cmp);
    let [median, slow] =
        [50, 99].map(|percent| per_second * seconds[seconds.len() * percent / 100]);
    println!("{what:<34}median {median:.1} {unit}, 99th percentile {slow:.1} {unit}");
}
