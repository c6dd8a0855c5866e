//! The legal and the optimal plies of many positions.

use morabaraba::{Outcome, Plies, Position};
use pyo3::prelude::*;

use crate::batch::{POSITIONS_AT_ONCE, Prober, sign};
use crate::rows::{self, Row};

/// A legal ply: twice its action, plus 1 if it keeps the outcome.
#[derive(Clone, Copy)]
pub struct Choice(u16);

impl Choice {
    pub fn action(self) -> usize {
        usize::from(self.0 / 2)
    }

    pub fn is_optimal(self) -> bool {
        self.0 % 2 == 1
    }
}

pub struct Judged {
    pub position: Position,
    pub choices: Box<[Choice]>,
}

/// Labelled positions, as `morabaraba/_arrays.py` reads them.
#[derive(Default, IntoPyObject)]
pub struct Columns {
    rows: Vec<u8>,
    /// For each row the outcome, both depths and the number of its plies, as 16 bits each.
    labels: Vec<u8>,
    /// Every [`Choice`] of every row.
    choices: Vec<u8>,
}

impl Prober<'_> {
    pub fn labels(self, rows: &[Row]) -> PyResult<Columns> {
        let positions = rows.iter().enumerate().map(|(number, row)| self.position(number, row));
        let positions = positions.collect::<PyResult<Vec<_>>>()?;
        let mut columns = Columns::default();
        self.append(&self.judge(&positions, Some)?, &mut columns)?;
        Ok(columns)
    }

    /// Probes every ply of every position. `row_of` tells an error the row of a position's index.
    pub fn judge(
        self,
        positions: &[Position],
        row_of: fn(usize) -> Option<usize>,
    ) -> PyResult<Vec<Judged>> {
        let mut judged: Vec<Judged> = Vec::with_capacity(positions.len());
        let (mut successors, mut outcomes) = (Vec::new(), Vec::new());
        while judged.len() < positions.len() {
            let first = judged.len();
            successors.clear();
            for &position in &positions[first..] {
                let choices = position.successors().map(|(ply, next)| {
                    successors.push(next);
                    Choice(2 * self.actions.number(ply))
                });
                judged.push(Judged { position, choices: choices.collect() });
                if successors.len() >= POSITIONS_AT_ONCE {
                    break;
                }
            }

            let mut replies = self.batch().outcomes(&successors).zip(&successors);
            for (index, Judged { choices, .. }) in (first..).zip(&mut judged[first..]) {
                outcomes.clear();
                for (reply, next) in replies.by_ref().take(choices.len()) {
                    outcomes.push(!self.known(reply, next, row_of(index))?);
                }
                let best = outcomes.iter().copied().fold(Outcome::Loss, Outcome::max);
                choices
                    .iter_mut()
                    .zip(&outcomes)
                    .for_each(|(it, &own)| it.0 += u16::from(own == best));
            }
        }
        Ok(judged)
    }

    /// Adds positions to `columns`, with their own outcomes and depths.
    pub fn append(self, judged: &[Judged], columns: &mut Columns) -> PyResult<()> {
        for judged in judged.chunks(POSITIONS_AT_ONCE) {
            let positions: Vec<Position> = judged.iter().map(|it| it.position).collect();
            for (value, Judged { position, choices }) in self.batch().values(&positions).zip(judged)
            {
                let value =
                    self.known(value, position, Some(columns.rows.len() / size_of::<Row>()))?;
                let [to_shot, to_end] = [value.plies_to_shot, value.plies_to_end]
                    .map(|depth| depth.map_or(-1, |Plies(plies)| plies as i16));
                let labels = [sign(value.outcome).into(), to_shot, to_end, choices.len() as i16];
                rows::write(position, self.actions, &mut columns.rows);
                columns.labels.extend(labels.map(i16::to_le_bytes).as_flattened());
                columns.choices.extend(choices.iter().flat_map(|it| it.0.to_le_bytes()));
            }
        }
        Ok(())
    }
}
