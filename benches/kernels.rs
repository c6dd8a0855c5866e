//! Positions per CPU second for each kernel, beside the plain solver.
//!
//! `cargo bench --bench kernels -- --rules twelve-men --up-to 10`

#[allow(dead_code, reason = "each measurement needs only a part")]
#[path = "../tests/support/mod.rs"]
mod support;

use std::time::Instant;

use clap::Parser;
use support::plain::PlainSolver;
use support::scratch::Scratch;

#[derive(Parser)]
struct Args {
    /// A preset, with any flags in the same argument
    #[arg(long, default_value = "twelve-men")]
    rules: String,
    /// The most cows on the board, for the kernels
    #[arg(long, default_value_t = 8)]
    up_to: u8,
    /// The same for the plain solver, which needs about ten times as long for each cow more
    #[arg(long, default_value_t = 6)]
    plain_up_to: u8,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let Args { rules, up_to, plain_up_to, .. } = Args::parse();
    println!("{rules}, on one thread. Positions are counted up to symmetry.\n");
    println!(
        "{:<10}{:>6}{:>14}{:>10}{:>18}",
        "solver", "cows", "positions", "CPU s", "positions/CPU s"
    );
    let report = |solver: &str, cows: u8, seconds: f64| {
        let positions = positions(&rules, cows);
        let rate = positions as f64 / seconds;
        println!("{solver:<10}{cows:>6}{positions:>14}{seconds:>10.2}{rate:>18.0}");
    };

    let mut plain = PlainSolver::new(support::data::rules(&rules));
    report("plain", plain_up_to, cpu_seconds(|| plain.solve_up_to(plain_up_to)).0);
    drop(plain);

    for kernel in ["portable", "neon", "avx2", "avx512"] {
        let tables = Scratch::new(&rules);
        let args = ["--up-to", &up_to.to_string(), "--kernel", kernel, "--threads", "1"];
        let (seconds, run) = cpu_seconds(|| tables.run("solve", &args));
        if !run.stderr.contains("this CPU cannot run") {
            run.success();
            report(kernel, up_to, seconds);
        }
    }

    println!("\nThe kernels compress and write their tables.");
    println!("The plain solver writes nothing, uses no symmetry, and finds both depths.");
    if plain_up_to < up_to {
        println!("It solved a smaller range: --plain-up-to {up_to} gives it the same.");
    }
}

fn positions(rules: &str, cows: u8) -> u64 {
    let plan = Scratch::new(rules).run("plan", &["--json", "--up-to", &cows.to_string()]).success();
    let plan: serde_json::Value = serde_json::from_str(&plan).unwrap();
    plan["steps"].as_array().unwrap().iter().filter_map(|step| step["positions"].as_u64()).sum()
}

/// The user and system time of `work`, its child processes included. Without Linux's /proc, the
/// elapsed time of the one thread stands in for it.
fn cpu_seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let (before, started) = (cpu_ticks(), Instant::now());
    let result = work();
    let counted = cpu_ticks().zip(before).map(|(after, before)| (after - before) as f64 / 100.0);
    (counted.unwrap_or(started.elapsed().as_secs_f64()), result)
}

/// Fields 14 to 17 of the process's status, in hundredths of a second.
fn cpu_ticks() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/stat").ok()?;
    let from_third_field = status.rsplit_once(") ")?.1.split(' ');
    from_third_field.skip(11).take(4).map(|ticks| ticks.parse::<u64>().ok()).sum()
}
