//! What a query costs when its tables are behind nginx, and each request takes 50 ms longer.
//!
//! `cargo bench --bench remote -- --db tables --rules twelve-men`, on a whole game that has been
//! published. It needs `nginx` on the path. Each query is a new process, with nothing cached.

#[allow(dead_code, reason = "each measurement needs only a part")]
#[path = "../tests/support/mod.rs"]
mod support;

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fs, thread};

use clap::Parser;
use fastrand::Rng;
use morabaraba::{Player, Position};
use support::solved::Solved;
use support::{data, random};

const DELAY: Duration = Duration::from_millis(50);
const ANY_PORT: &str = "127.0.0.1:0";

static REQUESTS: AtomicUsize = AtomicUsize::new(0);
static BYTES: AtomicUsize = AtomicUsize::new(0);

#[derive(Parser)]
struct Args {
    /// The published folder
    #[arg(long)]
    db: PathBuf,
    /// A preset, with any flags in the same argument
    #[arg(long, default_value = "twelve-men")]
    rules: String,
    /// The positions of random games to query
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    samples: u32,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

struct Cost {
    is_placing: bool,
    /// Kilobytes, requests and milliseconds.
    figures: [usize; 3],
}

fn main() {
    let Args { db, rules, samples, .. } = Args::parse();
    let local = Solved { rules: data::rules(&rules), db };
    let scratch = tempfile::tempdir().unwrap();
    let nginx = Nginx::start(&local.db, scratch.path());
    let url = format!("http://{}", delayed(nginx.address));
    let remote = Solved { db: url.into(), ..local };

    let (start, rng) = (Position::start(local.rules), &mut Rng::with_seed(1));
    let mut positions: Vec<_> = (0..samples).flat_map(|_| random::game(rng, start)).collect();
    positions.retain(|position| position.ending().is_none());
    rng.shuffle(&mut positions);
    let cost = |position: &Position| {
        let (text, started) = (position.to_string(), Instant::now());
        let answer = remote.query(&text);
        let millis = started.elapsed().as_millis() as usize;
        assert_eq!(answer, local.query(&text));
        let figures = [BYTES.swap(0, Relaxed) / 1000, REQUESTS.swap(0, Relaxed), millis];
        Cost { is_placing: position.hand(Player::Black) > 0, figures }
    };
    let costs: Vec<Cost> = positions.iter().take(samples as usize).map(cost).collect();

    println!("{rules}: the median, and the 90th percentile. Every answer equals the folder's.");
    report("all", costs.iter());
    report("cows in hand", costs.iter().filter(|cost| cost.is_placing));
    report("empty hands", costs.iter().filter(|cost| !cost.is_placing));
}

fn report<'a>(name: &str, costs: impl Iterator<Item = &'a Cost> + Clone) {
    print!("{name:<14}{:>4} queries", costs.clone().count());
    for (column, unit) in ["KB", "requests", "ms"].into_iter().enumerate() {
        let mut all: Vec<usize> = costs.clone().map(|cost| cost.figures[column]).collect();
        all.sort_unstable();
        let [median, high] =
            [50, 90].map(|percent| all.get(all.len() * percent / 100).unwrap_or(&0));
        print!("{median:>8} ({high}) {unit}");
    }
    println!();
}

/// It stops when it is dropped.
struct Nginx {
    process: Child,
    address: SocketAddr,
}

impl Nginx {
    fn start(root: &Path, scratch: &Path) -> Nginx {
        let address = TcpListener::bind(ANY_PORT).unwrap().local_addr().unwrap();
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let temporary = temporary.map(|kind| format!("{kind}_temp_path .;")).concat();
        let server =
            format!("server {{ listen {address}; root {:?}; }}", root.canonicalize().unwrap());
        let process = "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}";
        let config = scratch.join("nginx.conf");
        fs::write(&config, format!("{process} http {{ access_log off; {temporary} {server} }}"))
            .unwrap();
        let process = Command::new("nginx").arg("-p").arg(scratch).arg("-c").arg(config).spawn();
        let mut nginx = Nginx { process: process.expect("nginx is on the path"), address };
        while TcpStream::connect(address).is_err() {
            assert!(nginx.process.try_wait().unwrap().is_none(), "nginx did not start");
            thread::sleep(DELAY);
        }
        nginx
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// An address that leads to `server`. It delays and counts each request, and counts the answers' bytes.
fn delayed(server: SocketAddr) -> SocketAddr {
    let listener = TcpListener::bind(ANY_PORT).unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let server = TcpStream::connect(server).unwrap();
            let (from, to) = (client.try_clone().unwrap(), server.try_clone().unwrap());
            relay(from, to, |_| {
                REQUESTS.fetch_add(1, Relaxed);
                thread::sleep(DELAY);
            });
            relay(server, client, |bytes| _ = BYTES.fetch_add(bytes, Relaxed));
        }
    });
    address
}

fn relay(mut from: TcpStream, mut to: TcpStream, on_piece: fn(usize)) {
    to.set_nodelay(true).unwrap();
    thread::spawn(move || {
        let mut piece = [0; 1 << 16];
        while let Ok(bytes @ 1..) = from.read(&mut piece) {
            on_piece(bytes);
            let _ = to.write_all(&piece[..bytes]);
        }
        to.shutdown(Shutdown::Write)
    });
}
