//! The answers that the page draws. The server gives them over HTTP, and the site in a worker.
//! docs/web.md describes their JSON.

mod call;
mod editor;
mod game;
#[cfg(target_family = "wasm")]
pub mod in_browser;
mod query;
mod record;
mod refusal;
mod refutation;
mod replay;
mod routes;
mod rules;
mod scene;
mod site;

pub(crate) use call::{Call, Reply};
pub(crate) use refusal::Refusal;
pub(crate) use routes::{ROUTES, Route, Work};
pub(crate) use site::Site;
