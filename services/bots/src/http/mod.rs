//! The routes. assets/openapi.json describes them.

mod boxes;
mod connections;
mod failure;
mod guard;
mod streams;

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    body::{Body, Bytes, HttpBody},
    extract::State,
    http::{Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
    routing::{MethodRouter, get, post, put},
};
pub(crate) use connections::serve;
use failure::Failure;
use http_body_util::BodyExt;
use serde_json::Value;

use crate::shared::Shared;

const BODY_BYTES_MAX: usize = 1 << 20;
/// A body up to this size is read before it is refused: hanging up on a client that is still
/// sending would keep the answer from it.
const DRAINED_BYTES_MAX: usize = 64 << 20;
const BODY_TIME_MAX: Duration = Duration::from_secs(30);

/// What needs no token, for holding nothing of any box: its path, type and content.
const ASSETS: [(&str, &str, &str); 4] = [
    ("/", "text/html; charset=utf-8", include_str!("../../assets/admin.html")),
    ("/admin.css", "text/css; charset=utf-8", include_str!("../../assets/admin.css")),
    ("/admin.js", "text/javascript; charset=utf-8", include_str!("../../assets/admin.js")),
    ("/openapi.json", "application/json", include_str!("../../assets/openapi.json")),
];
const CONTENT_POLICY: &str = "default-src 'self'; img-src data:; frame-ancestors 'none'";

type Server = State<Arc<Shared>>;

fn routes(shared: Arc<Shared>) -> Router {
    let routes = Router::new()
        .route("/boxes", post(boxes::create).get(boxes::list))
        .route("/boxes/{uuid}", get(boxes::get).delete(boxes::delete))
        .route("/boxes/{uuid}/status", put(boxes::update))
        .route("/boxes/{uuid}/evaluate", post(boxes::evaluate))
        .route("/boxes/{uuid}/replay", get(boxes::replay))
        .route("/stats", get(stats))
        .route("/stats/stream", get(streams::stats))
        .route("/metrics", get(metrics))
        .route("/debug", get(streams::debug));
    (ASSETS.into_iter())
        .fold(routes, |routes, (path, kind, content)| routes.route(path, asset(kind, content)))
        .fallback(async |uri: Uri| {
            Failure::new(StatusCode::NOT_FOUND, format!("there is no route {:.200}", uri.path()))
        })
        .method_not_allowed_fallback(async |method: Method| {
            Failure::new(StatusCode::METHOD_NOT_ALLOWED, format!("this route takes no {method}"))
        })
        .with_state(shared)
}

fn asset(kind: &'static str, content: &'static str) -> MethodRouter<Arc<Shared>> {
    let headers = [(header::CONTENT_TYPE, kind), (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY)];
    get(move || std::future::ready((headers.clone(), content)))
}

async fn stats(State(shared): Server) -> Response {
    reply(StatusCode::OK, &shared.stats.to_json(&shared.gauges()))
}

async fn metrics(State(shared): Server) -> impl IntoResponse {
    let kind = [(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")];
    (kind, shared.stats.to_prometheus(&shared.gauges()))
}

fn reply(status: StatusCode, body: &Value) -> Response {
    let headers =
        [(header::CONTENT_TYPE, "application/json"), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")];
    (status, headers, format!("{body}\n")).into_response()
}

async fn read_body(mut body: Body) -> Result<Bytes, Failure> {
    let mut length = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    let read = async {
        let (mut parts, mut received) = (Vec::new(), 0);
        while length <= DRAINED_BYTES_MAX
            && let Some(frame) = body.frame().await
        {
            let frame =
                frame.map_err(|cause| Failure::bad(format!("the body broke off: {cause}")))?;
            let part = frame.into_data().unwrap_or_default();
            received += part.len();
            length = length.max(received);
            parts.extend(Some(part).filter(|_| length <= BODY_BYTES_MAX));
        }
        match &mut parts[..] {
            _ if length > BODY_BYTES_MAX => {
                let cause = format!("the body is over the limit of {} MiB", BODY_BYTES_MAX >> 20);
                Err(Failure::new(StatusCode::PAYLOAD_TOO_LARGE, cause))
            }
            [only] => Ok(std::mem::take(only)),
            parts => Ok(parts.concat().into()),
        }
    };
    tokio::time::timeout(BODY_TIME_MAX, read).await.unwrap_or_else(|_| {
        Err(Failure::new(
            StatusCode::REQUEST_TIMEOUT,
            format!("the body took over {BODY_TIME_MAX:?}"),
        ))
    })
}
