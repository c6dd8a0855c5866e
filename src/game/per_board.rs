//! What is worked out once for each board, and kept until the program ends.

use std::sync::OnceLock;

/// Nothing is ever freed, so this bounds the memory that a server's clients can make it take.
pub(crate) const MOST_BOARDS: usize = 1024;

pub(crate) struct PerBoard<T>([OnceLock<Box<T>>; MOST_BOARDS]);

impl<T> PerBoard<T> {
    pub const fn new() -> PerBoard<T> {
        PerBoard([const { OnceLock::new() }; MOST_BOARDS])
    }

    #[inline]
    pub fn get_or_init(&self, board_number: usize, make: impl FnOnce() -> T) -> &T {
        self.0[board_number].get_or_init(|| Box::new(make()))
    }
}
