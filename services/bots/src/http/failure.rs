//! Every refusal is a status and `{"error": CAUSE}`.

use axum::{
    extract::{
        rejection::{PathRejection, QueryRejection},
        ws::rejection::WebSocketUpgradeRejection,
    },
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::json;
use tickwright_script::Fault;

use crate::shard::Refusal;

pub(super) struct Failure {
    status: StatusCode,
    cause: String,
    /// Of a script.
    line: Option<u32>,
}

impl Failure {
    pub(super) fn new(status: StatusCode, cause: impl Into<String>) -> Self {
        Self { status, cause: cause.into(), line: None }
    }

    pub(super) fn bad(cause: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    pub(super) fn of_box(uuid: &str, refusal: Refusal) -> Self {
        let unavailable = |cause| Self::new(StatusCode::SERVICE_UNAVAILABLE, cause);
        match refusal {
            Refusal::Unknown => {
                Self::new(StatusCode::NOT_FOUND, format!("there is no box `{uuid:.200}`"))
            }
            Refusal::Duplicate => {
                Self::new(StatusCode::CONFLICT, format!("there is already a box `{uuid}`"))
            }
            Refusal::Killed => {
                let cause = format!("box `{uuid}` was killed: its `last_error` says why");
                Self::new(StatusCode::CONFLICT, cause)
            }
            Refusal::Unfit(fault) => fault.into(),
            Refusal::Full => unavailable("the server has as many boxes as --max-boxes allows"),
            Refusal::OutOfMemory => unavailable("the scripts hold all that --memory allows"),
            Refusal::Busy => unavailable("too many requests are waiting"),
            Refusal::JournalFailing => {
                unavailable("the journal cannot be written, so nothing was done")
            }
            Refusal::NotSaved => unavailable("this was done, but the journal could not save it"),
        }
    }
}

impl From<Fault> for Failure {
    fn from(Fault { message, line, .. }: Fault) -> Self {
        Self { line, ..Self::bad(message) }
    }
}

macro_rules! from_rejections {
    ($($rejection:ty),*) => {$(
        impl From<$rejection> for Failure {
            fn from(rejection: $rejection) -> Self {
                Self::new(rejection.status(), rejection.body_text())
            }
        }
    )*};
}

from_rejections!(PathRejection, QueryRejection, WebSocketUpgradeRejection);

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let mut body = json!({ "error": self.cause });
        if let Some(line) = self.line {
            body["line"] = line.into();
        }
        let mut response = super::reply(self.status, &body);
        let advice = match self.status {
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
            StatusCode::SERVICE_UNAVAILABLE => Some((header::RETRY_AFTER, "1")),
            _ => None,
        };
        response
            .headers_mut()
            .extend(advice.map(|(name, text)| (name, HeaderValue::from_static(text))));
        response
    }
}
