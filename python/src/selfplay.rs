//! Games of the tables against themselves.
//!
//! A *round* of games is played in step, so that their probes go in batches and meet in few tables.
//! Each game has random numbers of its own, so no row depends on the size of a round.

use morabaraba::play::Rng;
use morabaraba::{Ply, Position};
use pyo3::prelude::*;

use crate::batch::Prober;
use crate::labels::{Choice, Columns, Judged};

/// As in the command `match`, a game is drawn after so many plies, or at such an occurrence.
const MOST_PLIES: usize = 400;
const DRAWING_OCCURRENCE: usize = 3;

/// The first round only shows how long games are.
const FIRST_ROUND: usize = 100;
const LARGEST_ROUND: usize = 1 << 15;

struct Game {
    rows: Vec<Judged>,
    /// `None` once the game is over.
    now: Option<Position>,
    rng: Rng,
}

impl Game {
    fn play(&mut self, judged: Judged, plies: &[Ply], noise: f64) {
        let is_random = self.rng.f64() < noise;
        let legal = |choice: &Choice| (plies[choice.action()], choice.is_optimal());
        let mut wanted: Vec<(Ply, bool)> = judged.choices.iter().map(legal).collect();
        if !is_random {
            wanted.retain(|&(_, is_optimal)| is_optimal);
            // Outcomes alone show no progress, and a winner who never shoots only wanders.
            if wanted.iter().any(|(ply, _)| ply.shot.is_some()) {
                wanted.retain(|(ply, _)| ply.shot.is_some());
            }
        }
        let (ply, _) = wanted[self.rng.u32(..wanted.len() as u32) as usize];
        let next = judged.position.play(ply).expect("the ply is one of the position's");
        self.rows.push(judged);

        let occurrence = 1 + self.rows.iter().filter(|row| row.position == next).count();
        let is_drawn = occurrence == DRAWING_OCCURRENCE || self.rows.len() == MOST_PLIES;
        self.now = (!is_drawn && next.ending().is_none()).then_some(next);
    }
}

impl Prober<'_> {
    /// The first `rows` positions of one game after another, and how many each game has.
    pub fn selfplay(self, rows: usize, seed: u64, noise: f64) -> PyResult<(Columns, Vec<usize>)> {
        let mut seeds = Rng::with_seed(seed);
        let start = Position::start(*self.tables.rules());
        let mut columns = Columns::default();
        let mut lengths = Vec::new();
        let mut done = 0;
        while done < rows {
            let wanted = rows - done;
            let count = match done {
                0 => wanted.min(FIRST_ROUND),
                _ => wanted.saturating_mul(lengths.len()).div_ceil(done).min(LARGEST_ROUND),
            };
            let new_game = |_| Game { rows: Vec::new(), now: Some(start), rng: seeds.fork() };
            let games = self.play_round((0..count).map(new_game).collect(), wanted, noise)?;
            let mut judged = Vec::new();
            for mut game in games {
                game.rows.truncate(wanted - judged.len());
                lengths.push(game.rows.len());
                judged.extend(game.rows);
            }
            self.append(&judged, &mut columns)?;
            done += judged.len();
        }
        Ok((columns, lengths))
    }

    /// Plays those of the `games` that the first `wanted` rows come from.
    fn play_round(self, mut games: Vec<Game>, wanted: usize, noise: f64) -> PyResult<Vec<Game>> {
        loop {
            let mut rows = 0;
            games.retain(|game| {
                let is_needed = rows < wanted;
                rows += game.rows.len();
                is_needed
            });
            let positions: Vec<Position> = games.iter().filter_map(|game| game.now).collect();
            if positions.is_empty() {
                return Ok(games);
            }
            let playing = games.iter_mut().filter(|game| game.now.is_some());
            for (game, judged) in playing.zip(self.judge(&positions, |_| None)?) {
                game.play(judged, &self.actions.plies, noise);
            }
        }
    }
}
