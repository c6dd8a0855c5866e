//! Reading our engine's commands on a thread of their own, so that `stop` is heard at any time.

use std::io::{self, BufRead, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

const LONGEST_LINE: u64 = 1 << 20;
const LINES_AHEAD: usize = 256;
/// A script's last search may finish, but one whose caller has crashed must not go on for ever.
const TIME_AFTER_THE_END: Duration = Duration::from_secs(60);

pub(super) struct Command {
    pub line: String,
    /// It is set as soon as a later `stop` or `quit` is read.
    pub stop: Arc<AtomicBool>,
}

pub(super) fn commands() -> Receiver<Command> {
    let (sender, receiver) = mpsc::sync_channel(LINES_AHEAD);
    thread::spawn(move || {
        let mut stop = Arc::<AtomicBool>::default();
        while let Some(line) = next_line(&mut io::stdin().lock()) {
            if matches!(line.split_whitespace().next(), Some("stop" | "quit")) {
                std::mem::take(&mut stop).store(true, Relaxed);
            }
            let _ = sender.send(Command { line, stop: stop.clone() });
        }
        drop(sender);
        thread::sleep(TIME_AFTER_THE_END);
        stop.store(true, Relaxed);
    });
    receiver
}

/// The rest of a line that is too long is dropped.
fn next_line(input: &mut impl BufRead) -> Option<String> {
    let mut bytes = Vec::new();
    if input.take(LONGEST_LINE).read_until(b'\n', &mut bytes).ok()? as u64 == LONGEST_LINE {
        input.skip_until(b'\n').ok()?;
    }
    let line = String::from_utf8_lossy(&bytes);
    (!line.is_empty()).then(|| line.trim_start_matches('\u{feff}').trim().to_owned())
}
