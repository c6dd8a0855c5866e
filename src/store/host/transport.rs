//! How bytes come from a host: by our own HTTP client, or by a browser's.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::fault::HostFault;

/// Some bytes of a file. Parts sort by their file, and then by their place in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Part {
    pub url: Arc<str>,
    /// The size that the whole file should have.
    pub file_bytes: u64,
    pub start: u64,
    pub end: u64,
}

impl Part {
    pub fn bytes(&self) -> u64 {
        self.end - self.start
    }
}

pub(crate) trait Transport: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// A whole file, or its first `most_bytes`.
    fn whole(&self, url: &str, most_bytes: u64) -> Result<Vec<u8>, HostFault>;

    /// Exactly the bytes of each part. They are asked for together, so that their waits overlap.
    fn parts(&self, parts: &[Part]) -> Result<Vec<Vec<u8>>, HostFault>;
}
