//! The strategy that is built into the library.

use std::path::Path;
use std::sync::OnceLock;

use super::Strategy;
use crate::game::Rules;

impl Strategy {
    pub const SHIPPED_NAME: &str = "the built-in strategy";

    /// Whether there is one for `rules`. Asking does not unpack it.
    pub fn is_shipped(rules: &Rules) -> bool {
        cfg!(feature = "strategy") && rules.is_same_game(&Rules::default())
    }

    pub fn shipped(rules: &Rules) -> Option<&'static Strategy> {
        static UNPACKED: OnceLock<Option<Strategy>> = OnceLock::new();
        let packed = Strategy::is_shipped(rules).then(packed)??;
        UNPACKED
            .get_or_init(|| Strategy::read(Path::new(Strategy::SHIPPED_NAME), packed).ok())
            .as_ref()
    }
}

#[cfg(not(all(feature = "page", target_family = "wasm")))]
fn packed() -> Option<&'static [u8]> {
    #[cfg(feature = "strategy")]
    return Some(include_bytes!("../../data/sotho.strategy"));
    #[cfg(not(feature = "strategy"))]
    None
}

#[cfg(all(feature = "page", target_family = "wasm"))]
fn packed() -> Option<&'static [u8]> {
    crate::store::host::Mailbox::own_file("book/sotho.strategy")
}
