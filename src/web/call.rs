//! Turns an HTTP request into a call of a plain function, which may block, and its result into a
//! response.

use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Extension, Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{self, MethodFilter, MethodRouter};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::lanes::{Lanes, Work};
use super::patience::{BODY_PATIENCE, Patience};
use super::refusal::JSON;
use super::{Refusal, Site};

const LARGEST_BODY: usize = 1 << 20;

/// A request that has arrived whole.
pub(super) struct Call {
    uri: Uri,
    pub body: Bytes,
}

impl Call {
    /// What follows the `?`.
    pub fn parameters<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        let parsed = Query::try_from_uri(&self.uri);
        parsed.map(|Query(it)| it).map_err(|error| Refusal::invalid(error.body_text()))
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        serde_json::from_slice(&self.body)
            .map_err(|error| Refusal::invalid(format!("invalid JSON body: {error}")))
    }
}

/// An answer, already written as JSON.
pub(super) struct Reply(Vec<u8>);

impl Reply {
    pub fn of(answer: &impl Serialize) -> Result<Reply, Refusal> {
        serde_json::to_vec(answer).map(Reply).map_err(Refusal::failed)
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, JSON)], self.0).into_response()
    }
}

type Endpoint = fn(&Site, &Call) -> Result<Reply, Refusal>;

pub(super) fn on(method: MethodFilter, work: Work, endpoint: Endpoint) -> MethodRouter<Arc<Site>> {
    let handler = move |State(site): State<Arc<Site>>,
                        Extension(lanes): Extension<Arc<Lanes>>,
                        Extension(patience): Extension<Arc<Patience>>,
                        uri: Uri,
                        body: Body| async move {
        let call = Call { uri, body: read(body).await? };
        patience.pause();
        lanes.run(work, call.body.len(), move || endpoint(&site, &call)).await?
    };
    routing::on(method, handler)
}

async fn read(body: Body) -> Result<Bytes, Refusal> {
    let too_large = || {
        let advice = format!(
            "a request may have {} MiB at most: `morabaraba analyse` reads larger records",
            LARGEST_BODY >> 20
        );
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, advice)
    };
    if body.size_hint().lower() > LARGEST_BODY as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout(BODY_PATIENCE, axum::body::to_bytes(body, LARGEST_BODY)).await {
        Ok(bytes) => bytes.map_err(|_| too_large()),
        Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body did not arrive in time")),
    }
}
