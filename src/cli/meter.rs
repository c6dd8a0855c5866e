//! How far a check or a download has come, on standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

const SECONDS_BETWEEN_LINES: u64 = 15;

/// A bar on a terminal, and a plain line now and then in a log.
pub(super) struct Meter {
    bar: ProgressBar,
    verb: &'static str,
    is_terminal: bool,
    lines: AtomicU64,
}

impl Meter {
    pub fn new(verb: &'static str, unit: &'static str, total: u64) -> Meter {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos} {msg}, {eta} left");
        let bar = ProgressBar::new(total)
            .with_style(style.expect("the template is valid"))
            .with_message(unit)
            .with_finish(ProgressFinish::AndClear);
        Meter { bar, verb, is_terminal: io::stderr().is_terminal(), lines: AtomicU64::new(0) }
    }

    pub fn advance(&self, amount: u64) {
        let Meter { bar, verb, is_terminal, lines } = self;
        bar.inc(amount);
        let due = bar.elapsed().as_secs() / SECONDS_BETWEEN_LINES;
        if !is_terminal && lines.fetch_max(due, Relaxed) < due {
            let done = bar.position();
            let total = bar.length().unwrap_or_default();
            let unit = bar.message();
            let left = HumanDuration(bar.eta());
            let _ = writeln!(io::stderr(), "{verb} {done} of {total} {unit}, {left} left");
        }
    }

    /// Writes a line without the bar in its way.
    pub fn write_line(&self, out: &mut impl Write, line: &str) -> io::Result<()> {
        self.bar.suspend(|| writeln!(out, "{line}"))
    }
}
