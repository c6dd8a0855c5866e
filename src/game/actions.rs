//! Every ply that some position of a game can have.

use super::{Ply, Point, PointSet, Rules};

impl Rules {
    /// Every ply that these rules can have, in a fixed order: the placements and then the moves, by
    /// their points, each followed by its shots.
    ///
    /// A move is listed with a shot wherever the board leaves room for a mill and its victim.
    pub fn plies(&self) -> Vec<Ply> {
        let geometry = self.geometry();
        let can_fly = self.flies(self.options().fewest);
        let destinations = |from: Option<Point>| match from {
            None => geometry.points,
            Some(from) if can_fly => geometry.points.without(from),
            Some(from) => geometry.neighbours(from),
        };
        let mut plies = Vec::new();
        for from in [None].into_iter().chain(geometry.points.iter().map(Some)) {
            for to in destinations(from).iter() {
                let others = geometry.points.without(to) - from.into_iter().collect::<PointSet>();
                let can_be_shot = |&it: &Point| geometry.completes_mill(others.without(it), to);
                let shots = [None].into_iter().chain(others.iter().filter(can_be_shot).map(Some));
                plies.extend(shots.map(|shot| Ply { from, to, shot }));
            }
        }
        plies
    }
}
