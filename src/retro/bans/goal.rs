//! The question that a search through bans answers.

/// What the player to move wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    Win,
    AtLeastDraw,
}

impl Goal {
    /// The opponent's goal that thwarts this one.
    pub const fn thwarted_by(self) -> Goal {
        match self {
            Goal::Win => Goal::AtLeastDraw,
            Goal::AtLeastDraw => Goal::Win,
        }
    }
}
