//! Boards as lists of lines, and the edges, mills and symmetries that follow from them.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::{CentreMills, Point, PointSet};

#[rustfmt::skip]
const RING_SIDES: &[&str] = &[
    "a7 d7 g7", "g7 g4 g1", "g1 d1 a1", "a1 a4 a7",
    "b6 d6 f6", "f6 f4 f2", "f2 d2 b2", "b2 b4 b6",
    "c5 d5 e5", "e5 e4 e3", "e3 d3 c3", "c3 c4 c5",
];
const MIDLINES: &[&str] = &["a4 b4 c4 d4 e4 f4 g4", "d7 d6 d5 d4 d3 d2 d1"];
const HALF_MIDLINES: &[&str] = &["a4 b4 c4", "d7 d6 d5", "g4 f4 e4", "d1 d2 d3"];
const DIAGONALS: &[&str] = &["a7 b6 c5", "g7 f6 e5", "g1 f2 e3", "a1 b2 c3"];
const SHORT_DIAGONALS: &[&str] = &["a7 b6", "g7 f6", "g1 f2", "a1 b2"];

/// One of the three boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Board {
    /// 25 points: the midlines cross the centre, and the diagonals stop at the middle ring.
    Sotho,
    /// 24 points, with diagonals.
    Diagonal,
    /// 24 points, without diagonals.
    Plain,
}

impl Board {
    pub(crate) const ALL: [Board; 3] = [Board::Sotho, Board::Diagonal, Board::Plain];

    /// The name in lower case: `sotho`, `diagonal` or `plain`.
    pub const fn name(self) -> &'static str {
        match self {
            Board::Sotho => "sotho",
            Board::Diagonal => "diagonal",
            Board::Plain => "plain",
        }
    }

    /// All the points of the board.
    pub fn points(self) -> PointSet {
        self.geometry(CentreMills::All).points
    }

    /// The straight lines, each with its points from one end to the other.
    pub fn lines(self) -> Vec<Vec<Point>> {
        let groups = match self {
            Board::Sotho => [RING_SIDES, MIDLINES, SHORT_DIAGONALS],
            Board::Diagonal => [RING_SIDES, HALF_MIDLINES, DIAGONALS],
            Board::Plain => [RING_SIDES, HALF_MIDLINES, &[]],
        };
        let points_of = |line: &&str| line.split(' ').filter_map(Point::named).collect();
        groups.concat().iter().map(points_of).collect()
    }

    pub(crate) fn geometry(self, centre_mills: CentreMills) -> &'static Geometry {
        static DERIVED: [[OnceLock<Geometry>; 2]; Board::ALL.len()] =
            [const { [const { OnceLock::new() }; 2] }; Board::ALL.len()];
        DERIVED[self as usize][centre_mills as usize]
            .get_or_init(|| Geometry::derive(&self.lines(), centre_mills))
    }
}

/// What the rules need to know about a board.
#[derive(Debug)]
pub(crate) struct Geometry {
    pub points: PointSet,
    pub mills: Vec<PointSet>,
    /// The board's symmetries, with the identity first.
    pub symmetries: Vec<Symmetry>,
    neighbours: [PointSet; Point::COUNT],
    /// For each mill through a point, its two other points.
    partners: [Vec<PointSet>; Point::COUNT],
}

impl Geometry {
    fn derive(lines: &[Vec<Point>], centre_mills: CentreMills) -> Geometry {
        let runs = |length| lines.iter().flat_map(move |line| line.windows(length));
        let as_set = |run: &[Point]| run.iter().copied().collect::<PointSet>();
        let is_centre = |point: Point| point.coordinates() == (0, 0);
        let counts_as_mill = |run: &&[Point]| {
            centre_mills == CentreMills::All || !(is_centre(run[0]) || is_centre(run[2]))
        };
        let edges: Vec<PointSet> = runs(2).map(as_set).collect();
        let mills: Vec<PointSet> = runs(3).filter(counts_as_mill).map(as_set).collect();

        let mut neighbours = [PointSet::EMPTY; Point::COUNT];
        let mut partners = [const { Vec::new() }; Point::COUNT];
        let points = as_set(&lines.concat());
        for point in points.iter() {
            let others = |set: &PointSet| set.contains(point).then(|| set.without(point));
            neighbours[point.index()] =
                edges.iter().filter_map(others).flat_map(PointSet::iter).collect();
            partners[point.index()] = mills.iter().filter_map(others).collect();
        }
        let symmetries = Symmetry::candidates()
            .filter(|symmetry| symmetry.preserves(&edges) && symmetry.preserves(&mills))
            .collect();
        Geometry { points, mills, symmetries, neighbours, partners }
    }

    pub fn neighbours(&self, point: Point) -> PointSet {
        self.neighbours[point.index()]
    }

    /// Whether a cow on `point` stands in a mill with two of `cows`.
    pub fn completes_mill(&self, cows: PointSet, point: Point) -> bool {
        self.partners[point.index()].iter().any(|&pair| cows.includes(pair))
    }

    /// The members of `cows` that stand in a mill.
    pub fn in_mills(&self, cows: PointSet) -> PointSet {
        let closed = self.mills.iter().filter(|&&mill| cows.includes(mill));
        closed.fold(PointSet::EMPTY, |all, &mill| all | mill)
    }
}

/// A relabelling of the points that keeps edges and mills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry([Point; Point::COUNT]);

impl Symmetry {
    /// The square's eight symmetries, without and then with the inner and outer ring exchanged.
    fn candidates() -> impl Iterator<Item = Symmetry> {
        let points = || (0..Point::COUNT).filter_map(Point::from_index);
        (0..16).map(move |choices: u8| {
            let [mirror_x, mirror_y, transpose, exchange_rings] =
                [1, 2, 4, 8].map(|choice| choices & choice != 0);
            let image = |point: Point| {
                let (x, y) = point.coordinates();
                let (x, y) = (if mirror_x { -x } else { x }, if mirror_y { -y } else { y });
                let (x, y) = if transpose { (y, x) } else { (x, y) };
                let across =
                    |step: i8| if exchange_rings { 4 * step.signum() - step } else { step };
                points().find(|other| other.coordinates() == (across(x), across(y)))
            };
            let images: Vec<Point> = points().filter_map(image).collect();
            Symmetry(images.try_into().expect("the grid of points is symmetric"))
        })
    }

    fn preserves(&self, sets: &[PointSet]) -> bool {
        let images: BTreeSet<PointSet> = sets.iter().map(|&set| self.map_set(set)).collect();
        sets.iter().all(|set| images.contains(set))
    }

    pub fn map(&self, point: Point) -> Point {
        self.0[point.index()]
    }

    pub fn map_set(&self, set: PointSet) -> PointSet {
        set.iter().map(|point| self.map(point)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_have_the_published_points_edges_mills_and_symmetries() {
        for (board, centre_mills, expected) in [
            (Board::Sotho, CentreMills::All, (25, 40, 22, 8)),
            (Board::Sotho, CentreMills::Through, (25, 40, 18, 8)),
            (Board::Diagonal, CentreMills::All, (24, 40, 20, 16)),
            (Board::Plain, CentreMills::All, (24, 32, 16, 16)),
        ] {
            let geometry = board.geometry(centre_mills);
            let ends: u8 = geometry.points.iter().map(|p| geometry.neighbours(p).len()).sum();
            let found =
                (geometry.points.len(), ends / 2, geometry.mills.len(), geometry.symmetries.len());
            assert_eq!(found, expected, "{board:?}, {centre_mills:?}");
        }
    }
}
