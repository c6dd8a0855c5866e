//! Hashing keys quickly.

use std::hash::{BuildHasherDefault, Hasher};

/// For tables of many millions of keys, in which the standard hasher would take most of the time.
pub(crate) type KeyHashing = BuildHasherDefault<KeyHasher>;

#[derive(Default)]
pub(crate) struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxhash_rust::xxh3::xxh3_64_with_seed(bytes, self.0);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
