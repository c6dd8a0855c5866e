//! A game whose plies are known to be legal.

use super::{Notes, Warning, tags};
use crate::game::{IllegalPly, Outcome, Player, Ply, Position};

/// A start position, legal plies from it, and what a record says about them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// Names and values, in the record's order.
    pub tags: Vec<(String, String)>,
    /// The title lines and comments that come before the first ply.
    pub comments: Vec<String>,
    /// The result that the record states, which may come of a resignation or an agreement.
    pub result: Option<GameResult>,
    start: Position,
    plies: Vec<RecordedPly>,
    pub(super) unfinished: Option<(Ply, Notes)>,
    pub(super) warnings: Vec<Warning>,
}

/// A ply of a [`Game`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordedPly {
    /// The ply.
    pub ply: Ply,
    /// The position that it leads to.
    pub after: Position,
    /// Its marks and comments.
    pub notes: Notes,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// This player won.
    Won(Player),
    /// Nobody won.
    Drawn,
}

impl GameResult {
    /// `1-0`, `0-1` or `1/2-1/2`.
    pub const fn score(self) -> &'static str {
        match self {
            GameResult::Won(Player::White) => "1-0",
            GameResult::Won(Player::Black) => "0-1",
            GameResult::Drawn => "1/2-1/2",
        }
    }

    pub(super) fn from_score(score: &str) -> Option<GameResult> {
        let results = Player::BOTH.map(GameResult::Won).into_iter().chain([GameResult::Drawn]);
        results.into_iter().find(|result| result.score() == score)
    }

    /// The result that the rules give, if the game is over at `position`.
    pub(super) fn at(position: &Position) -> Option<GameResult> {
        position.ending().map(|ending| GameResult::of(ending.outcome(), position.turn()))
    }

    /// The result that is `outcome` for `player`.
    pub(crate) fn of(outcome: Outcome, player: Player) -> GameResult {
        match outcome {
            Outcome::Win => GameResult::Won(player),
            Outcome::Draw => GameResult::Drawn,
            Outcome::Loss => GameResult::Won(!player),
        }
    }
}

impl Game {
    /// A game from `start`, with no plies yet.
    pub const fn new(start: Position) -> Game {
        Game {
            tags: Vec::new(),
            comments: Vec::new(),
            result: None,
            start,
            plies: Vec::new(),
            unfinished: None,
            warnings: Vec::new(),
        }
    }

    /// The value of a tag, whose name may be in either letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        tags::value(&self.tags, name)
    }

    /// The position before the first ply.
    pub const fn start(&self) -> &Position {
        &self.start
    }

    /// The position after the last whole ply.
    pub fn end(&self) -> &Position {
        self.plies.last().map_or(&self.start, |last| &last.after)
    }

    /// The whole plies.
    pub fn plies(&self) -> &[RecordedPly] {
        &self.plies
    }

    /// Each whole ply's notes, for an annotator to change.
    pub fn notes_mut(&mut self) -> impl Iterator<Item = &mut Notes> {
        self.plies.iter_mut().map(|recorded| &mut recorded.notes)
    }

    /// The ply from [`Game::end`] that closed a mill, if the record ends before its shot.
    pub fn unfinished(&self) -> Option<Ply> {
        self.unfinished.as_ref().map(|&(ply, _)| ply)
    }

    /// What the person who gave the record should be told.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Plays `ply` from [`Game::end`], in place of any unfinished ply, and gives its notes.
    pub fn push(&mut self, ply: Ply) -> Result<&mut Notes, IllegalPly> {
        let after = self.end().play(ply)?;
        let index = self.plies.len();
        self.unfinished = None;
        self.plies.push(RecordedPly { ply, after, notes: Notes::default() });
        Ok(&mut self.plies[index].notes)
    }

    /// Takes back the last whole ply, and with it any unfinished ply and result.
    pub fn pop(&mut self) -> Option<RecordedPly> {
        (self.unfinished, self.result) = (None, None);
        self.plies.pop()
    }
}
