//! The server: a page, and the JSON that it draws. It keeps no state, and only reads tables.

mod api;
mod assets;
mod call;
mod connections;
mod guard;
mod lanes;
mod patience;
mod refusal;
mod site;

use std::io;
use std::net::TcpListener;
use std::num::NonZero;
use std::sync::Arc;

use axum::http::StatusCode;
use axum::middleware::from_fn_with_state;
use axum::routing::MethodFilter;
use axum::{Extension, Router};

use connections::Limits;
use lanes::{Lanes, Work};
use refusal::Refusal;
pub(crate) use site::Site;

/// Answers requests until the process ends.
pub(crate) fn serve(listener: TcpListener, site: Site) -> io::Result<()> {
    let is_local = listener.local_addr()?.ip().to_canonical().is_loopback();
    let lanes = Lanes::new(std::thread::available_parallelism().map_or(1, NonZero::get));
    let threads = lanes.idle_threads();
    let router = routes()
        .layer(Extension(Arc::new(lanes)))
        .layer(from_fn_with_state(is_local, guard::screen))
        .with_state(Arc::new(site));
    // One thread serves the sockets, and those of the lanes compute the answers.
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.max_blocking_threads(threads).enable_all().build()?.block_on(async {
        listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(listener)?;
        connections::accept(listener, router, Limits::of_this_process(threads)).await
    })
}

fn routes() -> Router<Arc<Site>> {
    let get = |endpoint| call::on(MethodFilter::GET, Work::Position, endpoint);
    let post = |work, endpoint| call::on(MethodFilter::POST, work, endpoint);
    assets::routes()
        .route("/api/query", get(api::query))
        .route("/api/rules", get(api::rules))
        .route("/api/game", post(Work::Games, api::game))
        .route("/api/choose", post(Work::Games, api::choose))
        .route("/api/setup", post(Work::Position, api::setup))
        .route("/api/record", post(Work::Games, api::record))
        .fallback(async || {
            Refusal::new(StatusCode::NOT_FOUND, "no such path: try / or /api/query?position=start")
        })
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "wrong method: see the Allow header")
        })
}
