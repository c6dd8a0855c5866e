//! The numbers of plies, as `Rules.actions` lists them.

use morabaraba::{Ply, Point, Rules};

/// Each of a ply's three parts is one of the 25 points, or none.
const PLACES: usize = 26;

pub struct Actions {
    pub plies: Vec<Ply>,
    /// By [`place_of`].
    numbers: Vec<u16>,
}

impl Actions {
    pub fn new(rules: &Rules) -> Actions {
        let plies = rules.plies();
        let mut numbers = vec![0; PLACES.pow(3)];
        (0..).zip(&plies).for_each(|(number, &ply)| numbers[place_of(ply)] = number);
        Actions { plies, numbers }
    }

    pub fn number(&self, ply: Ply) -> u16 {
        self.numbers[place_of(ply)]
    }

    /// The number of each action once `map` has moved its points.
    pub fn images(&self, map: impl Fn(Point) -> Point) -> Vec<u16> {
        let image =
            |ply: &Ply| Ply { from: ply.from.map(&map), to: map(ply.to), shot: ply.shot.map(&map) };
        self.plies.iter().map(|ply| self.number(image(ply))).collect()
    }
}

fn place_of(Ply { from, to, shot }: Ply) -> usize {
    let parts = [from, Some(to), shot].map(|point| point.map_or(PLACES - 1, Point::index));
    parts.into_iter().fold(0, |place, part| place * PLACES + part)
}
