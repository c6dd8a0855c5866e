//! Tables on a static HTTP host, read in place by range requests. docs/sharing.md says more.

#![cfg_attr(not(feature = "remote"), allow(dead_code, reason = "nothing else makes requests"))]

mod connection;
mod fault;
mod file;
#[cfg(feature = "remote")]
mod http;
#[cfg(all(feature = "page", target_family = "wasm"))]
mod mailbox;
mod manifest;
mod transport;

pub(crate) use connection::Host;
pub(crate) use fault::HostFault;
pub(crate) use file::HostedFile;
#[cfg(feature = "remote")]
pub(crate) use http::Http;
#[cfg(all(feature = "page", target_family = "wasm"))]
pub(crate) use mailbox::{Browser, Mailbox};
#[cfg(feature = "cli")]
pub(crate) use manifest::{Listed, MANIFEST_NAME, Manifest};
