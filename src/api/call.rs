//! A request to an endpoint, and its answer.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Refusal;

/// A request that has arrived whole.
pub(crate) struct Call<'a> {
    /// What follows the `?`.
    pub query: &'a str,
    pub body: &'a [u8],
}

impl Call<'_> {
    pub const LARGEST_BODY: usize = 1 << 20;

    pub fn too_large() -> Refusal {
        let advice = format!(
            "a request may have {} MiB at most: `morabaraba analyse` reads larger records",
            Call::LARGEST_BODY >> 20
        );
        Refusal::new(413, advice)
    }

    pub(super) fn parameters<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        serde_urlencoded::from_str(self.query)
            .map_err(|error| Refusal::invalid(format!("invalid parameters: {error}")))
    }

    pub(super) fn json<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        serde_json::from_slice(self.body)
            .map_err(|error| Refusal::invalid(format!("invalid JSON body: {error}")))
    }
}

/// An answer, already written as JSON.
pub(crate) struct Reply(pub String);

impl Reply {
    pub(super) fn of(answer: &impl Serialize) -> Result<Reply, Refusal> {
        serde_json::to_string(answer).map(Reply).map_err(Refusal::failed)
    }
}
