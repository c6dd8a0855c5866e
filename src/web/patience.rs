//! How long the server still waits for the client of one connection.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub(super) const BODY_PATIENCE: Duration = Duration::from_secs(30);

/// When the wait began, and how long it may last. `None` while it is the client who waits.
type Wait = Option<(Instant, Duration)>;

pub(super) struct Patience(Mutex<Wait>);

impl Patience {
    pub fn new(limit: Duration) -> Patience {
        Patience(Mutex::new(Some((Instant::now(), limit))))
    }

    /// Starts to wait for the client.
    pub fn wait(&self, limit: Duration) {
        *self.state() = Some((Instant::now(), limit));
    }

    /// Stops waiting, because a whole request has arrived.
    pub fn pause(&self) {
        *self.state() = None;
    }

    pub fn waiting_since(&self) -> Option<Instant> {
        self.state().map(|(since, _)| since)
    }

    pub fn left(&self) -> Option<Duration> {
        self.state().map(|(since, limit)| limit.saturating_sub(since.elapsed()))
    }

    fn state(&self) -> MutexGuard<'_, Wait> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
