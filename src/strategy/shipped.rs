//! The strategy that is built into the library.

use std::path::Path;
use std::sync::LazyLock;

use super::Strategy;
use crate::game::Rules;

#[cfg(feature = "strategy")]
static SOTHO: &[u8] = include_bytes!("../../data/sotho.strategy");
#[cfg(not(feature = "strategy"))]
static SOTHO: &[u8] = &[];

impl Strategy {
    pub const SHIPPED_NAME: &str = "the built-in strategy";

    /// Whether there is one for `rules`. Asking does not unpack it.
    pub fn is_shipped(rules: &Rules) -> bool {
        !SOTHO.is_empty() && rules.is_same_game(&Rules::default())
    }

    pub fn shipped(rules: &Rules) -> Option<&'static Strategy> {
        static UNPACKED: LazyLock<Strategy> = LazyLock::new(|| {
            let read = Strategy::read(Path::new(Strategy::SHIPPED_NAME), SOTHO);
            read.expect("the tests read the same bytes")
        });
        Strategy::is_shipped(rules).then(|| &*UNPACKED)
    }
}
