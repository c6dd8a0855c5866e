//! The server: a page, and the JSON that it draws. It keeps no state, and only reads tables.

mod api;
mod assets;
mod call;
mod guard;
mod refusal;
mod site;

use std::io;
use std::net::TcpListener;
use std::num::NonZero;
use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::middleware::from_fn_with_state;
use axum::routing::MethodFilter;

use refusal::Refusal;
pub(crate) use site::Site;

/// Answers requests until the process ends.
pub(crate) fn serve(listener: TcpListener, site: Site) -> io::Result<()> {
    let is_local = listener.local_addr()?.ip().to_canonical().is_loopback();
    let router = routes().layer(from_fn_with_state(is_local, guard::screen));
    // One thread serves the sockets. Probes wait for the disk, so they get two threads for each
    // core.
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.max_blocking_threads(2 * cores).enable_all().build()?.block_on(async {
        listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(listener)?;
        axum::serve(listener, router.with_state(Arc::new(site))).await
    })
}

fn routes() -> Router<Arc<Site>> {
    let get = |endpoint| call::on(MethodFilter::GET, endpoint);
    let post = |endpoint| call::on(MethodFilter::POST, endpoint);
    assets::routes()
        .route("/api/query", get(api::query))
        .route("/api/rules", get(api::rules))
        .route("/api/game", post(api::game))
        .route("/api/choose", post(api::choose))
        .route("/api/setup", post(api::setup))
        .route("/api/record", post(api::record))
        .fallback(async || {
            Refusal::new(StatusCode::NOT_FOUND, "no such path: try / or /api/query?position=start")
        })
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "wrong method: see the Allow header")
        })
}
