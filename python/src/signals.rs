//! Long work that Ctrl-C can end.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;

/// How long Ctrl-C may have to wait.
pub const SIGNAL_DELAY: Duration = Duration::from_millis(50);
/// So few rows are done before Ctrl-C is missed, and need no thread that listens for it.
const FEW_ROWS: usize = 64;

/// Does the `work` on so many `rows` without the GIL. A signal sets its flag, and is raised in place
/// of whatever it then gives.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    rows: usize,
    work: impl FnOnce(&AtomicBool) -> PyResult<T> + Send,
) -> PyResult<T> {
    let stop = &AtomicBool::new(false);
    if rows <= FEW_ROWS {
        return py.detach(|| work(stop));
    }
    // Python handles signals only on its main thread, so that one must be free to look for them.
    thread::scope(|scope| {
        let (running, mut finished) = mpsc::channel::<()>();
        let worker = thread::Builder::new().spawn_scoped(scope, move || {
            let _running = running;
            work(stop)
        })?;
        let mut signals = Ok(());
        while signals.is_ok() {
            // A receiver may be lent to another thread only as `&mut`.
            let lent = &mut finished;
            match py.detach(move || lent.recv_timeout(SIGNAL_DELAY)) {
                Err(RecvTimeoutError::Timeout) => signals = py.check_signals(),
                _ => break,
            }
        }
        stop.store(signals.is_err(), Relaxed);
        let result = py.detach(|| worker.join());
        signals.and(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
