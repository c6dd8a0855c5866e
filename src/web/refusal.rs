//! Errors, as a status and `{"error": "…"}`.

use std::fmt::Display;

use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};

use crate::store::TableError;

pub(super) const JSON: &str = "application/json";

/// The longest error message. Ours all fit, but a library's may quote a whole request.
const LONGEST_MESSAGE: usize = 1000;

#[derive(Debug)]
pub(super) struct Refusal {
    status: StatusCode,
    message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Display) -> Refusal {
        Refusal { status, message: message.to_string().chars().take(LONGEST_MESSAGE).collect() }
    }

    /// The request is at fault.
    pub fn invalid(message: impl Display) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, message)
    }

    /// The server or its tables are at fault.
    pub fn failed(message: impl Display) -> Refusal {
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }
}

impl From<TableError> for Refusal {
    fn from(error: TableError) -> Refusal {
        Refusal::failed(error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let body = serde_json::json!({ "error": self.message }).to_string();
        (self.status, [(CONTENT_TYPE, JSON)], body).into_response()
    }
}
