//! Many clients querying one server, with every answer checked against the library's.
//!
//! `cargo bench --bench clients -- --db DIR --rules twelve-men`

mod common;

use std::time::{Duration, Instant};
use std::{fs, thread};

use clap::Parser;
use common::support::random;
use common::support::server::{Server, query_url};
use fastrand::Rng;
use morabaraba::{Position, Tablebase, Value};
use serde::Deserialize;

const MEMORY_SAMPLES: u32 = 10;

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    tables: common::TableArgs,
    #[arg(long, default_value_t = 32)]
    clients: u64,
    #[arg(long, default_value_t = 60)]
    seconds: u64,
    /// How many positions the clients draw from: those of random games that the tables know
    #[arg(long, default_value_t = 10_000)]
    positions: usize,
}

/// A position's or a ply's part of the JSON.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Answer {
    position: String,
    r#move: String,
    outcome: String,
    plies_to_shot: Option<u16>,
    plies_to_end: Option<u16>,
    best: bool,
    moves: Vec<Answer>,
}

fn main() {
    let flags = Flags::parse();
    let solved = flags.tables.solved();
    let expected = expected_answers(&solved.tablebase(), flags.positions);
    let server = Server::start(solved.args("serve", &[]));
    let (length, started) = (Duration::from_secs(flags.seconds), Instant::now());

    let client = |seed| {
        let (mut client, mut rng) = (server.connect(), Rng::with_seed(seed));
        let mut waits = Vec::new();
        while started.elapsed() < length {
            let expected = rng.choice(&expected).unwrap();
            let asked = Instant::now();
            let response = client.get(&query_url(&expected.position));
            waits.push(asked.elapsed());
            assert_eq!(response.status, 200, "{response:?}");
            assert_eq!(&serde_json::from_str::<Answer>(&response.body).unwrap(), expected);
        }
        waits
    };
    println!("{}: {} clients, {} positions\n", solved.rules, flags.clients, expected.len());
    println!("| seconds | server's anonymous memory | mapped files |\n|---|---|---|");
    let mut waits: Vec<Duration> = thread::scope(|scope| {
        let clients: Vec<_> =
            (0..flags.clients).map(|it| scope.spawn(move || client(it))).collect();
        for sample in 1..=MEMORY_SAMPLES {
            thread::sleep((length * sample / MEMORY_SAMPLES).saturating_sub(started.elapsed()));
            let [anonymous, mapped] = ["RssAnon:", "RssFile:"].map(|it| memory(&server, it));
            println!("| {:.1} | {anonymous} | {mapped} |", started.elapsed().as_secs_f64());
        }
        clients.into_iter().flat_map(|client| client.join().unwrap()).collect()
    });

    let rate = waits.len() as f64 / started.elapsed().as_secs_f64();
    waits.sort();
    let [median, slow, slowest] = [50, 99, 100].map(|it| waits[(waits.len() - 1) * it / 100]);
    println!("\n{} answers, all right: {rate:.0} a second", waits.len());
    println!("median {median:.1?}, 99th percentile {slow:.1?}, slowest {slowest:.1?}");
}

fn expected_answers(tables: &Tablebase, count: usize) -> Vec<Answer> {
    let mut rng = Rng::with_seed(1);
    let games = (0..100 * count).map(|_| random::game(&mut rng, Position::start(*tables.rules())));
    // The first plies only, or long random endgames would crowd out the placing phase.
    let positions = games.flat_map(|game| game.into_iter().take(80));
    let known = positions.filter(|position| {
        position.ending().is_none() && tables.outcome(position).unwrap().is_some()
    });
    let answers: Vec<Answer> = known.take(count).map(|it| Answer::of(tables, &it)).collect();
    assert_eq!(answers.len(), count, "too few positions are known: solve first");
    answers
}

impl Answer {
    fn of(tables: &Tablebase, position: &Position) -> Answer {
        let report = tables.report(position).unwrap();
        let moves = report.plies.iter().map(|ranked| Answer {
            r#move: ranked.ply.to_string(),
            best: ranked.best,
            ..Answer::with(ranked.value)
        });
        Answer {
            position: position.to_string(),
            moves: moves.collect(),
            ..Answer::with(report.value)
        }
    }

    fn with(value: Option<Value>) -> Answer {
        Answer {
            outcome: value.map_or("unknown", |value| value.outcome.name()).to_owned(),
            plies_to_shot: value.and_then(|value| value.plies_to_shot).map(|plies| plies.0),
            plies_to_end: value.and_then(|value| value.plies_to_end).map(|plies| plies.0),
            ..Answer::default()
        }
    }
}

/// One figure of Linux's account of the server's memory.
fn memory(server: &Server, name: &str) -> String {
    let status = fs::read_to_string(format!("/proc/{}/status", server.process.id()));
    let kib = |status: String| -> Option<f64> {
        status.split(name).nth(1)?.split_whitespace().next()?.parse().ok()
    };
    status.ok().and_then(kib).map_or("unknown".to_owned(), |kib| format!("{:.1} MiB", kib / 1024.0))
}
