//! Counts and longest depths over many positions.

use morabaraba::{Outcome, Value};

/// The columns of `stats`. A depth that no position has is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub longest_win_to_shot: Option<u16>,
    pub longest_loss_to_shot: Option<u16>,
    pub longest_win_to_end: Option<u16>,
    pub longest_loss_to_end: Option<u16>,
}

impl Tally {
    pub fn positions(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    fn with(mut self, value: Value) -> Tally {
        let (count, to_shot, to_end) = match value.outcome {
            Outcome::Draw => return Tally { draws: self.draws + 1, ..self },
            Outcome::Win => {
                (&mut self.wins, &mut self.longest_win_to_shot, &mut self.longest_win_to_end)
            }
            Outcome::Loss => {
                (&mut self.losses, &mut self.longest_loss_to_shot, &mut self.longest_loss_to_end)
            }
        };
        *count += 1;
        *to_shot = value.plies_to_shot.map(|plies| plies.0).max(*to_shot);
        *to_end = value.plies_to_end.map(|plies| plies.0).max(*to_end);
        self
    }
}

impl FromIterator<Value> for Tally {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Tally {
        values.into_iter().fold(Tally::default(), Tally::with)
    }
}
