//! Searching ever deeper, for as long as there is time.

use super::search::{COW, Search, WIN};
use crate::game::{Plies, Position};

/// The last search that was finished.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thought {
    /// The index of the best position to move to.
    pub best: usize,
    pub depth: u8,
    pub nodes: u64,
    score: i32,
}

impl Thought {
    /// `next` must not be empty. `is_over` is told the nodes so far. One ply is always searched.
    pub fn about(next: &[Position], most_plies: u8, is_over: impl Fn(u64) -> bool) -> Thought {
        let mut search = Search::new(is_over);
        let mut order: Vec<usize> = (0..next.len()).collect();
        let mut thought = Thought { best: 0, depth: 0, nodes: 0, score: 0 };
        for depth in 1..=most_plies.max(1) {
            let ordered: Vec<Position> = order.iter().map(|&index| next[index]).collect();
            let Some((at, score)) = search.best_of(&ordered, depth) else { break };
            thought = Thought { best: order[at], depth, nodes: 0, score };
            // With the last best first, more of the next search is cut off.
            order[..=at].rotate_right(1);
            if thought.plies_to_end().is_some() || next.len() == 1 {
                break;
            }
        }
        Thought { nodes: search.nodes, ..thought }
    }

    /// The chooser's lead, in cows.
    pub fn lead(&self) -> f64 {
        f64::from(self.score) / f64::from(COW)
    }

    /// Where the search has seen a win or a loss to its end.
    pub fn plies_to_end(&self) -> Option<Plies> {
        let unused = u16::try_from(self.score.abs() - WIN).ok()?;
        Some(Plies(u16::from(self.depth) - unused))
    }
}
