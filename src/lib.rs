//! A strong solver and endgame database for Morabaraba and other mill games.

mod game;

pub use game::{
    AllInMills, Board, CentreMills, Ending, FullBoard, IllegalPly, Outcome, Player, Plies, Ply,
    Point, PointSet, Position, PositionError, Preset, RuleOptions, Rules, RulesError, Setup, Slide,
    Value,
};
