//! The page, and the routes behind it. docs/compendium-search.md lists them.

mod connections;
mod fights;
mod guard;
mod odds;
mod searches;

use std::{io, net::TcpListener, sync::Arc, time::Duration};

use axum::{
    Router,
    body::{Body, Bytes},
    extract::State,
    http::{HeaderValue, Method, StatusCode, Uri, header},
    middleware,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use serde_json::json;

use crate::search::Searcher;

/// Of a body, and of a message on the WebSocket.
const REQUEST_BYTES_MAX: usize = 64 << 10;

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
/// Path, type and content.
const ASSETS: &[(&str, &str, &str)] = &[
    ("/", HTML, include_str!("../../assets/index.html")),
    ("/page.css", "text/css; charset=utf-8", include_str!("../../assets/page.css")),
    ("/connection.js", SCRIPT, include_str!("../../assets/connection.js")),
    ("/elements.js", SCRIPT, include_str!("../../assets/elements.js")),
    ("/encounter.js", SCRIPT, include_str!("../../assets/encounter.js")),
    ("/finder.js", SCRIPT, include_str!("../../assets/finder.js")),
    ("/main.js", SCRIPT, include_str!("../../assets/main.js")),
    ("/monsters.js", SCRIPT, include_str!("../../assets/monsters.js")),
    ("/odds.js", SCRIPT, include_str!("../../assets/odds.js")),
    ("/spells.js", SCRIPT, include_str!("../../assets/spells.js")),
];
const CONTENT_POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

struct Shared {
    searcher: Searcher,
    /// The names of `--allow-host`.
    hosts: Vec<String>,
    is_on_loopback: bool,
    /// How long a client may be silent.
    patience: Duration,
    arena: fights::Arena,
}

type Server = State<Arc<Shared>>;

/// Serves until the process ends. It keeps nothing that would need saving first.
pub(crate) fn serve(
    listener: TcpListener,
    searcher: Searcher,
    hosts: Vec<String>,
    patience: Duration,
) -> io::Result<()> {
    let is_on_loopback = listener.local_addr()?.ip().is_loopback();
    let arena = fights::Arena::new();
    let shared = Arc::new(Shared { searcher, hosts, is_on_loopback, patience, arena });
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    runtime.block_on(connections::accept(listener, routes(shared), patience))
}

fn routes(shared: Arc<Shared>) -> Router {
    let routes = Router::new()
        .route("/search", get(searches::by_query).post(searches::by_body))
        .route("/ws", get(searches::socket))
        .route(
            "/facets",
            get(async |State(shared): Server| reply(shared.searcher.facets().to_string())),
        )
        .route("/encounter/odds", post(fights::odds))
        .route("/encounter/scenario", get(fights::scenario))
        .route("/encounter/fight", get(fights::watch));
    let add_asset =
        |routes: Router<_>, &(path, kind, content): &(&str, &'static str, &'static str)| {
            let headers =
                [(header::CONTENT_TYPE, kind), (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY)];
            routes.route(path, get(move || std::future::ready((headers.clone(), content))))
        };
    (ASSETS.iter().fold(routes, add_asset))
        .fallback(async |uri: Uri| {
            Failure(StatusCode::NOT_FOUND, format!("there is no route {:.200}", uri.path()))
        })
        .method_not_allowed_fallback(async |method: Method| {
            Failure(StatusCode::METHOD_NOT_ALLOWED, format!("this route takes no {method}"))
        })
        .layer(middleware::map_request_with_state(shared.clone(), guard::admit))
        .layer(middleware::map_response(add_headers))
        .with_state(shared)
}

async fn add_headers(mut response: Response) -> Response {
    let headers =
        [(header::X_CONTENT_TYPE_OPTIONS, "nosniff"), (header::CACHE_CONTROL, "no-cache")];
    response
        .headers_mut()
        .extend(headers.map(|(name, text)| (name, HeaderValue::from_static(text))));
    response
}

fn reply(json: String) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], json + "\n").into_response()
}

async fn read_body(body: Body, patience: Duration) -> Result<Bytes, Failure> {
    let read = tokio::time::timeout(patience, axum::body::to_bytes(body, REQUEST_BYTES_MAX));
    let late = |_| Failure(StatusCode::REQUEST_TIMEOUT, format!("the body took over {patience:?}"));
    read.await.map_err(late)?.map_err(|_| {
        let cause =
            format!("the body broke off, or is over the limit of {} KiB", REQUEST_BYTES_MAX >> 10);
        Failure(StatusCode::PAYLOAD_TOO_LARGE, cause)
    })
}

/// A query string's names and values, decoded.
fn parameters(uri: &Uri) -> url::form_urlencoded::Parse<'_> {
    url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes())
}

/// Every refusal is a status and `{"error": CAUSE}`.
struct Failure(StatusCode, String);

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Self(StatusCode::BAD_REQUEST, cause)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, reply(json!({ "error": self.1 }).to_string())).into_response()
    }
}
