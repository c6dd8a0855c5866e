//! A table's positions numbered without gaps, so that a sample has an exact size.

use std::ops::Range;

use crate::game::Rules;
use crate::index::{Layer, Stage};

/// Numbers the bits of a stage that hold a position, skipping padding and impossible materials.
pub(super) struct Numbering {
    layer: &'static Layer,
    /// The numbers of the mover's cows that valid positions have.
    movers: Vec<u8>,
}

impl Numbering {
    pub fn new(rules: &Rules, stage: Stage) -> Numbering {
        let dealt = stage.materials(rules).filter(|&material| stage.deals(rules, material));
        Numbering { layer: stage.layer(rules), movers: dealt.map(|it| it.mover).collect() }
    }

    pub fn positions(&self) -> u64 {
        self.layer.rows() as u64 * self.completions(self.layer.cows(), 0)
    }

    /// The bits of the positions with these numbers.
    pub fn bits(&self, numbers: Range<u64>) -> impl Iterator<Item = u64> {
        let holds_position = |bit: &u64| {
            let colouring = bit & ((1 << self.layer.row_shift()) - 1);
            colouring >> self.layer.cows() == 0
                && self.movers.contains(&(colouring.count_ones() as u8))
        };
        let count = (numbers.end - numbers.start) as usize;
        (self.bit(numbers.start)..self.layer.bits()).filter(holds_position).take(count)
    }

    fn bit(&self, number: u64) -> u64 {
        let in_row = self.completions(self.layer.cows(), 0);
        let mut colouring = 0_u64;
        let mut rest = number % in_row;
        for variable in (0..self.layer.cows()).rev() {
            let with_zero = self.completions(variable, colouring.count_ones() as u8);
            if rest >= with_zero {
                (colouring, rest) = (colouring | 1 << variable, rest - with_zero);
            }
        }
        (number / in_row) << self.layer.row_shift() | colouring
    }

    /// The ways to colour `free` more cows, when the mover has `taken` of the others.
    fn completions(&self, free: u8, taken: u8) -> u64 {
        let choose = |more: u8| {
            (0..u64::from(more)).fold(1, |ways, i| ways * (u64::from(free) - i) / (i + 1))
        };
        (0..=free).filter(|more| self.movers.contains(&(taken + more))).map(choose).sum()
    }
}
