//! Threads for each kind of request, so that slow requests wait only for each other.

use std::sync::Arc;

use tokio::sync::Semaphore;

use crate::api::{Refusal, Work};

/// A larger body holds a game of hundreds of plies, or a record of many games.
const LONGEST_SHORT_BODY: usize = 1 << 10;

pub(super) struct Lanes {
    positions: Arc<Semaphore>,
    short_games: Arc<Semaphore>,
    long_games: Arc<Semaphore>,
}

impl Lanes {
    pub fn new(cores: usize) -> Lanes {
        let lane = |threads| Arc::new(Semaphore::new(threads));
        // Probes wait for the disk, so they get two threads for each core.
        Lanes { positions: lane(2 * cores), short_games: lane(cores), long_games: lane(cores) }
    }

    /// The threads that are idle: before any request, all of them.
    pub fn idle_threads(&self) -> usize {
        let lanes = [&self.positions, &self.short_games, &self.long_games];
        lanes.iter().map(|lane| lane.available_permits()).sum()
    }

    /// Runs `task` on a thread of its lane, when one is idle.
    pub async fn run<T: Send + 'static>(
        &self,
        work: Work,
        body_bytes: usize,
        task: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let lane = match work {
            Work::Position => &self.positions,
            Work::Games if body_bytes <= LONGEST_SHORT_BODY => &self.short_games,
            Work::Games => &self.long_games,
        };
        let turn = lane.clone().acquire_owned().await.map_err(Refusal::failed)?;
        // The task holds its turn to the end, even if the client leaves.
        let held = move || {
            let _turn = turn;
            task()
        };
        tokio::task::spawn_blocking(held).await.map_err(Refusal::failed)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::RwLock;
    use std::time::Duration;

    use super::*;

    #[test]
    fn long_analyses_hold_up_no_other_request() {
        let lanes = Arc::new(Lanes::new(1));
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.max_blocking_threads(lanes.idle_threads()).enable_all().build();
        let runtime = runtime.unwrap();
        let gate = Arc::new(RwLock::new(()));
        let _closed = gate.write().unwrap();
        for _ in 0..20 {
            let (lanes, gate) = (lanes.clone(), gate.clone());
            let stuck = move || drop(gate.read());
            runtime.spawn(async move { lanes.run(Work::Games, usize::MAX, stuck).await });
        }
        runtime.block_on(async {
            tokio::task::yield_now().await;
            assert_eq!(lanes.long_games.available_permits(), 0);
            for work in [Work::Position, Work::Games] {
                let answer =
                    tokio::time::timeout(Duration::from_secs(60), lanes.run(work, 0, || 7));
                assert!(matches!(answer.await, Ok(Ok(7))));
            }
        });
    }
}
