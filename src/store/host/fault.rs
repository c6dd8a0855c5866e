//! What can go wrong with a host, and the cure of each.

use std::io;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum HostFault {
    #[error("it is no address of a folder")]
    Address,
    #[error("the host cannot be reached ({0})")]
    Unreachable(String),
    #[error("no secure connection could be made ({0})")]
    Insecure(String),
    #[error("the host has stalled, and the request timed out")]
    Stalled,
    #[error("the host answers with status {0}")]
    Status(u16),
    #[error("the host has no such manifest (status 404)")]
    NotPublished,
    #[error("the host ignores the Range header, and would send the whole file")]
    IgnoresRange,
    #[error("the host compresses the file ({0}), which spoils ranges")]
    Compresses(String),
    #[error("the host sends a web page in its place, perhaps an error page with status 200")]
    WebPage,
    #[error("it fails a checksum, so it has changed on the host or is damaged")]
    Changed,
    #[error("it is no manifest of tables: {0}")]
    NoManifest(String),
    #[error("the manifest has version {0}, which is newer than this program reads")]
    Newer(u32),
    /// No fault: the browser is to fetch the bytes, and then to repeat the call.
    #[cfg(all(feature = "page", target_family = "wasm"))]
    #[error("it has not arrived yet")]
    Pending,
}

impl HostFault {
    pub fn cure(&self) -> &'static str {
        match self {
            HostFault::Address => {
                "Give one such as https://example.org/tables, with no password, ? or #"
            }
            HostFault::Insecure(_) => "Check the host's certificate, and this machine's clock",
            HostFault::NotPublished | HostFault::WebPage | HostFault::NoManifest(_) => {
                "Check the address. It names the folder on which `morabaraba publish` was run"
            }
            HostFault::Status(404) | HostFault::Changed => {
                "Run the program again, to read the new manifest. If that fails too, the host's owner should verify, publish and upload the folder again"
            }
            HostFault::IgnoresRange => "Use a host that serves ranges, such as nginx",
            HostFault::Compresses(_) => "Turn the host's compression off for this folder",
            HostFault::Newer(_) => "Upgrade morabaraba",
            _ => "Check the address and the connection, and try again",
        }
    }
}

impl From<HostFault> for io::Error {
    fn from(fault: HostFault) -> io::Error {
        io::Error::other(fault)
    }
}
