//! What every request must pass, and what every response carries.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::api::Refusal;

const LONGEST_URL: usize = 8 << 10;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    // A solve may change any answer from unknown to known.
    (header::CACHE_CONTROL, "no-store"),
];

/// `is_local` says that the server listens on a loopback address.
pub(super) async fn screen(State(is_local): State<bool>, request: Request, next: Next) -> Response {
    let mut response = match check(&request, is_local) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    response.headers_mut().extend(HEADERS.map(|(name, it)| (name, HeaderValue::from_static(it))));
    response
}

fn check(request: &Request, is_local: bool) -> Result<(), Refusal> {
    let text = |name| request.headers().get(name).map(|it| it.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    // Another site can point its own name at 127.0.0.1, but cannot change the name it sends.
    if is_local && !is_loopback(host) {
        let advice = "the Host header names another machine: use localhost or 127.0.0.1";
        return Err(Refusal::new(403, advice));
    }
    let is_ours = |origin: &str| origin.split_once("://").is_some_and(|(_, name)| name == host);
    if !text(header::ORIGIN).is_none_or(is_ours) {
        let advice = "pages of other sites may not call this server: open its own page";
        return Err(Refusal::new(403, advice));
    }
    if request.uri().path_and_query().is_some_and(|url| url.as_str().len() > LONGEST_URL) {
        let advice = format!("a URL may have {} KiB at most", LONGEST_URL >> 10);
        return Err(Refusal::new(414, advice));
    }
    Ok(())
}

fn is_loopback(host: &str) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host().trim_matches(['[', ']']);
    let is_address = name.parse().is_ok_and(|it: IpAddr| it.to_canonical().is_loopback());
    !host.contains('@') && (is_address || name.eq_ignore_ascii_case("localhost"))
}
