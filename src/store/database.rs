//! Where the folders of all rule sets are.

use std::path::{Path, PathBuf};
use std::sync::Arc;

#[cfg(any(feature = "remote", feature = "page"))]
use super::TableError;
use super::host::Host;

#[derive(Clone)]
pub(crate) enum Database {
    Disk(PathBuf),
    #[cfg_attr(not(feature = "remote"), allow(dead_code, reason = "nothing else makes requests"))]
    Host(Arc<Host>),
    /// There are no files, and only the book answers.
    Nowhere,
}

impl Database {
    /// Fetches the manifest of the published folder at `url`.
    #[cfg(any(feature = "remote", feature = "page"))]
    pub fn on_host(url: &str) -> Result<Database, TableError> {
        #[cfg(not(target_family = "wasm"))]
        let transport = super::host::Http::new();
        #[cfg(target_family = "wasm")]
        let transport = super::host::Browser;
        let host = Host::connect(url, Box::new(transport));
        let host = host.map_err(TableError::of_host("read", Host::manifest_url(url).as_ref()))?;
        Ok(Database::Host(Arc::new(host)))
    }

    /// On a host, this is the address.
    pub fn path(&self) -> &Path {
        match self {
            Database::Disk(path) => path,
            Database::Host(host) => host.url.as_ref(),
            Database::Nowhere => Path::new(""),
        }
    }

    pub fn host(&self) -> Option<&Arc<Host>> {
        match self {
            Database::Host(host) => Some(host),
            _ => None,
        }
    }
}
