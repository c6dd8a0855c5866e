//! Sharing work between threads. A library that only probes does not depend on `rayon`.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

/// The results of `work` on each of `parts`, in any order. Once `stop` is set, no part is begun.
pub(crate) fn share<P: Sync, T: Send>(
    threads: usize,
    stop: Option<&AtomicBool>,
    parts: &[P],
    work: impl Fn(&P) -> T + Sync,
) -> Vec<T> {
    let taken = AtomicUsize::new(0);
    let is_stopped = || stop.is_some_and(|stop| stop.load(Relaxed));
    let next = || (!is_stopped()).then(|| parts.get(taken.fetch_add(1, Relaxed)))?;
    let take_parts = || std::iter::from_fn(next).map(&work).collect::<Vec<T>>();
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, take_parts).ok();
        let helpers: Vec<_> = (1..threads.min(parts.len())).map_while(spawn).collect();
        let mut results = take_parts();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        results
    })
}
