//! The page's files, built into the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

const SCRIPT: &str = "text/javascript; charset=utf-8";

/// Each file's path, media type and text.
const FILES: &[(&str, &str, &str)] = &[
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("/style.css", "text/css; charset=utf-8", include_str!("page/style.css")),
    ("/api.js", SCRIPT, include_str!("page/api.js")),
    ("/backend.js", SCRIPT, include_str!("page/backend.js")),
    ("/board.js", SCRIPT, include_str!("page/board.js")),
    ("/dom.js", SCRIPT, include_str!("page/dom.js")),
    ("/editor.js", SCRIPT, include_str!("page/editor.js")),
    ("/game.js", SCRIPT, include_str!("page/game.js")),
    ("/gestures.js", SCRIPT, include_str!("page/gestures.js")),
    ("/history.js", SCRIPT, include_str!("page/history.js")),
    ("/lessons.js", SCRIPT, include_str!("page/lessons.js")),
    ("/main.js", SCRIPT, include_str!("page/main.js")),
    ("/panels.js", SCRIPT, include_str!("page/panels.js")),
    ("/picking.js", SCRIPT, include_str!("page/picking.js")),
    ("/records.js", SCRIPT, include_str!("page/records.js")),
    ("/screen.js", SCRIPT, include_str!("page/screen.js")),
    ("/tasks.js", SCRIPT, include_str!("page/tasks.js")),
];

pub(super) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    FILES.iter().fold(Router::new(), |router, &(path, media_type, text)| {
        router.route(path, get(([(CONTENT_TYPE, media_type)], text)))
    })
}
