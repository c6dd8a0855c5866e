//! A player without tables: alpha-beta search to a fixed depth.

use fastrand::Rng;

use crate::game::{Outcome, Player, Ply, Position};

/// The score of one cow. An empty neighbouring point scores 1, so a cow outweighs any number of
/// them.
pub(super) const COW: i32 = 100;
pub(super) const WIN: i32 = 100 * COW;
const INFINITY: i32 = 2 * WIN;

/// Looks a fixed number of plies ahead, and then counts cows and their freedom to slide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Searcher {
    /// How far it sees, its own ply included. At 0 it plays at random.
    pub plies: u8,
}

impl Searcher {
    /// One of the plies that score best, unless the game is over.
    pub fn choose(self, position: &Position, rng: &mut Rng) -> Option<Ply> {
        self.choose_among(position, position.plies(), rng)
    }

    pub(in crate::play) fn choose_among(
        self,
        position: &Position,
        mut plies: Vec<Ply>,
        rng: &mut Rng,
    ) -> Option<Ply> {
        // The first of the best plies is chosen, so shuffling breaks ties at random.
        rng.shuffle(&mut plies);
        if self.plies == 0 || plies.len() == 1 {
            return plies.pop();
        }
        let next: Vec<Position> = plies.iter().map(|&ply| position.after(ply)).collect();
        Search::new(|_| false).best_of(&next, self.plies).map(|(index, _)| plies[index])
    }
}

/// A search that gives up, with `None`, once `is_over` says so of the nodes that it has visited.
pub(super) struct Search<F> {
    is_over: F,
    pub nodes: u64,
}

impl<F: Fn(u64) -> bool> Search<F> {
    pub fn new(is_over: F) -> Search<F> {
        Search { is_over, nodes: 0 }
    }

    /// The index and score of the first of the best positions to move to. That ply is one of `plies`.
    pub fn best_of(&mut self, next: &[Position], plies: u8) -> Option<(usize, i32)> {
        let (mut best, mut floor) = (None, -INFINITY);
        for (index, next) in next.iter().enumerate() {
            let score = -self.score(next, plies - 1, -INFINITY, -floor)?;
            if score > floor {
                (best, floor) = (Some(index), score);
            }
        }
        Some((best?, floor))
    }

    /// The score for the player to move. One outside the window is only a bound.
    fn score(
        &mut self,
        position: &Position,
        plies: u8,
        mut floor: i32,
        ceiling: i32,
    ) -> Option<i32> {
        self.nodes += 1;
        match position.ending().map(|ending| ending.outcome()) {
            Some(Outcome::Draw) => return Some(0),
            // Subtracting the plies left to search makes an early loss worse than a late one.
            Some(_) => return Some(-WIN - i32::from(plies)),
            None if plies == 0 => {
                return Some(
                    strength(position, position.turn()) - strength(position, !position.turn()),
                );
            }
            None if (self.is_over)(self.nodes) => return None,
            None => {}
        }
        for ply in position.plies_with_shots_first() {
            floor = floor.max(-self.score(&position.after(ply), plies - 1, -ceiling, -floor)?);
            if floor >= ceiling {
                break;
            }
        }
        Some(floor)
    }
}

fn strength(position: &Position, player: Player) -> i32 {
    COW * i32::from(position.cows(player).len() + position.hand(player)) + freedom(position, player)
}

/// The empty points next to each of `player`'s cows, summed.
pub(super) fn freedom(position: &Position, player: Player) -> i32 {
    let geometry = position.rules().geometry();
    let occupied = position.occupied();
    let room = |cow| i32::from((geometry.neighbours(cow) - occupied).len());
    position.cows(player).iter().map(room).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Preset;

    fn choice(plies: u8, position: &str, seed: u64) -> String {
        let position = Position::parse(Preset::NineMen.into(), position).unwrap();
        Searcher { plies }.choose(&position, &mut Rng::with_seed(seed)).unwrap().to_string()
    }

    #[test]
    fn one_ply_sees_a_shot_and_two_see_a_threat() {
        for seed in 0..10 {
            assert!(choice(1, "WW....../B......./....B... w 7,7", seed).starts_with("g7x"));
            assert_eq!(choice(2, "WW....../B......./........ b 7,8", seed), "g7");
        }
    }
}
