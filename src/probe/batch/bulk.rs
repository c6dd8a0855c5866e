//! What every part of a batch needs to know.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::probe::Tablebase;
use crate::store::share;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bulk<'a> {
    pub tables: &'a Tablebase,
    pub threads: usize,
    pub stop: Option<&'a AtomicBool>,
}

impl Bulk<'_> {
    pub fn is_stopped(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Relaxed))
    }

    /// The results of `work` on each of `parts`, in any order. A stop leaves parts out.
    pub fn share<P: Sync, T: Send>(&self, parts: &[P], work: impl Fn(&P) -> T + Sync) -> Vec<T> {
        share(self.threads, self.stop, parts, work)
    }
}
