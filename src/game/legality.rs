//! Playing a ply that may be illegal, and naming the rule that forbids it.

use super::{Move, Player, Ply, Point, Position};

/// The rule that forbids a ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalPly {
    /// The game has ended.
    #[error("the game is already over")]
    GameOver,
    /// The board lacks the point.
    #[error("this board has no point {0}")]
    OffBoard(Point),
    /// The destination is not empty.
    #[error("{0} is already taken")]
    Occupied(Point),
    /// A placement from an empty hand.
    #[error("{0} has no cow in hand, and must move one on the board")]
    EmptyHand(Player),
    /// A move by a player who still has to place.
    #[error("{0} still has cows in hand, and must place one")]
    MustPlace(Player),
    /// The point does not hold a cow of the player that it should.
    #[error("{0} has no cow on {1}")]
    NoCow(Player, Point),
    /// A flight by a player who may only slide.
    #[error("{} is not next to {}, and this cow may not fly", .0.to, .0.from)]
    NotNeighbours(Move),
    /// The return ban forbids the move.
    #[error("the return ban forbids {0}: the cow may not go straight back into the mill it left")]
    Banned(Move),
    /// The ply closes a mill and leaves out its shot.
    #[error("it closes a mill, so it must shoot a cow, such as the one on {0}")]
    MustShoot(Point),
    /// A shot without a mill.
    #[error("it closes no mill, so it may not shoot")]
    NoMill,
    /// A shot at a cow that its mill protects.
    #[error("the cow on {0} stands in a mill, and may not be shot")]
    Protected(Point),
}

impl Position {
    /// The position after `ply`, or the rule that forbids it.
    pub fn play(&self, ply: Ply) -> Result<Position, IllegalPly> {
        if self.ending().is_some() {
            return Err(IllegalPly::GameOver);
        }
        let mut named = [ply.from, Some(ply.to), ply.shot].into_iter().flatten();
        if let Some(point) = named.find(|&point| !self.rules().board().points().contains(point)) {
            return Err(IllegalPly::OffBoard(point));
        }
        self.check_move(ply)?;
        self.check_shot(ply)?;
        Ok(self.after(ply))
    }

    fn check_move(&self, Ply { from, to, .. }: Ply) -> Result<(), IllegalPly> {
        let mover = self.turn();
        let must_place = self.hand(mover) > 0 && !self.rules().options().early_moves;
        match from.map(|from| Move { from, to }) {
            None if self.hand(mover) == 0 => Err(IllegalPly::EmptyHand(mover)),
            Some(_) if must_place => Err(IllegalPly::MustPlace(mover)),
            Some(Move { from, .. }) if !self.cows(mover).contains(from) => {
                Err(IllegalPly::NoCow(mover, from))
            }
            _ if self.occupied().contains(to) => Err(IllegalPly::Occupied(to)),
            Some(step) if self.setup().bans.contains(&Some(step)) => Err(IllegalPly::Banned(step)),
            Some(step) if !self.destinations(from).contains(to) => {
                Err(IllegalPly::NotNeighbours(step))
            }
            _ => Ok(()),
        }
    }

    fn check_shot(&self, ply: Ply) -> Result<(), IllegalPly> {
        let opponent = !self.turn();
        match (self.closes_mill(ply.from, ply.to), ply.shot) {
            (false, None) => Ok(()),
            (false, Some(_)) => Err(IllegalPly::NoMill),
            (true, None) => {
                self.victims().iter().next().map(IllegalPly::MustShoot).map_or(Ok(()), Err)
            }
            (true, Some(shot)) if self.victims().contains(shot) => Ok(()),
            (true, Some(shot)) if self.cows(opponent).contains(shot) => {
                Err(IllegalPly::Protected(shot))
            }
            (true, Some(shot)) => Err(IllegalPly::NoCow(opponent, shot)),
        }
    }
}
