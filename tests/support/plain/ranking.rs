//! Numbering the positions of one material, without gaps.

use morabaraba::{Player, PointSet, Position, Rules, Setup};

use super::{cows_of, with_colours_exchanged};

/// The numbers of cows on the board and in hand, the mover's first. Colour changes no value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Material {
    pub cows: [u8; 2],
    pub hands: [u8; 2],
}

impl Material {
    pub fn of(position: &Position) -> Material {
        let hands = [position.turn(), !position.turn()].map(|player| position.hand(player));
        Material { cows: cows_of(position).map(PointSet::len), hands }
    }

    /// The same cows with the other player to move.
    pub fn turned(self) -> Material {
        Material { cows: [self.cows[1], self.cows[0]], hands: [self.hands[1], self.hands[0]] }
    }
}

/// Orders positions by the opponent's cows, then by the mover's among the points that remain.
///
/// The predecessors of a position differ only in their mover's cows, so they lie close together.
pub struct Ranking {
    rules: Rules,
    pub material: Material,
    movers: Subsets,
    opponents: Subsets,
    /// The points that the board lacks, as far as they come before one that it has.
    missing: PointSet,
}

impl Ranking {
    pub fn new(rules: Rules, material: Material) -> Ranking {
        let (points, [mover, opponent]) = (rules.board().points().len(), material.cows);
        let movers = Subsets::new(points - opponent, mover);
        let opponents = Subsets::new(points, opponent);
        let board = rules.board().points().bits();
        let missing = PointSet::from_bits(((1 << board.ilog2()) - 1) & !board).unwrap();
        Ranking { rules, material, movers, opponents, missing }
    }

    pub fn len(&self) -> usize {
        self.opponents.sets.len() * self.movers.sets.len()
    }

    pub fn rank(&self, [mover, opponent]: [PointSet; 2]) -> usize {
        self.first_rank(opponent) + self.movers.rank(close_gaps(mover, opponent | self.missing))
    }

    /// The rank of these cows with one more of the mover's, on each of `points` in turn.
    pub fn ranks_with_one_of(
        &self,
        [mover, opponent]: [PointSet; 2],
        points: PointSet,
    ) -> impl Iterator<Item = usize> {
        let (first, mover) =
            (self.first_rank(opponent), close_gaps(mover, opponent | self.missing));
        single_bits(close_gaps(points, opponent | self.missing))
            .map(move |cow| first + self.movers.rank(mover | cow))
    }

    fn first_rank(&self, opponent: PointSet) -> usize {
        self.opponents.rank(close_gaps(opponent, self.missing)) * self.movers.sets.len()
    }

    /// The inverse of [`Ranking::rank`].
    pub fn cows(&self, rank: usize) -> [PointSet; 2] {
        let set = |bits| PointSet::from_bits(bits).expect("the bits are points of the board");
        let opponent =
            set(open_gaps(self.opponents.sets[rank / self.movers.sets.len()], self.missing));
        [
            set(open_gaps(
                self.movers.sets[rank % self.movers.sets.len()],
                opponent | self.missing,
            )),
            opponent,
        ]
    }

    /// The position with White to move, or with Black where only that fits the hands.
    pub fn position(&self, rank: usize) -> Position {
        let [mover, opponent] = self.cows(rank);
        let mut setup = Setup::new(mover, opponent, Player::White);
        setup.hands = self.material.hands;
        Position::new(self.rules, setup)
            .or_else(|_| Position::new(self.rules, with_colours_exchanged(setup)))
            .expect("the rules allow this material")
    }
}

/// The sets of one size, numbered in both directions.
struct Subsets {
    sets: Vec<u32>,
    /// By a set's bits. Most of its pages are never touched, and so take no memory.
    ranks: Vec<u32>,
}

impl Subsets {
    fn new(bits: u8, size: u8) -> Subsets {
        let (sets, mut ranks) = (sets(bits, size), vec![0; 1 << bits]);
        for (rank, &set) in (0..).zip(&sets) {
            ranks[set as usize] = rank;
        }
        Subsets { sets, ranks }
    }

    #[inline]
    fn rank(&self, set: u32) -> usize {
        self.ranks[set as usize] as usize
    }
}

/// Every set of `size` among the lowest `bits` bits, in rising order.
fn sets(bits: u8, size: u8) -> Vec<u32> {
    let Some(rest) = size.checked_sub(1) else { return vec![0] };
    let with_top = |top| sets(top, rest).into_iter().map(move |lower| lower | 1 << top);
    (rest..bits).flat_map(with_top).collect()
}

/// The bits of `set` once the points of `gaps`, which it must not hold, are taken off the board.
fn close_gaps(set: PointSet, gaps: PointSet) -> u32 {
    single_bits(gaps.bits()).enumerate().fold(set.bits(), |bits, (closed, gap)| {
        let below = (gap >> closed) - 1;
        (bits & below) | (bits & !below) >> 1
    })
}

fn open_gaps(bits: u32, gaps: PointSet) -> u32 {
    single_bits(gaps.bits()).fold(bits, |bits, gap| (bits & (gap - 1)) | (bits & !(gap - 1)) << 1)
}

/// Each set bit alone, from the lowest.
#[inline]
fn single_bits(mut bits: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = bits & bits.wrapping_neg();
        bits ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}
