//! Keeps the pages of other sites from using the server through the user's browser.

use std::{net::IpAddr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{HeaderName, StatusCode, header, uri::Authority},
};

use super::{Failure, Shared};

const FETCH_SITE: HeaderName = HeaderName::from_static("sec-fetch-site");

pub(super) async fn admit(
    State(shared): State<Arc<Shared>>,
    request: Request,
) -> Result<Request, Failure> {
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let forbid = |cause: &str| Err(Failure(StatusCode::FORBIDDEN, cause.to_owned()));
    let host = text(header::HOST);

    let is_own = |origin: &str| origin.split_once("://").is_some_and(|(_, at)| Some(at) == host);
    // A browser sends no origin with an image or a link, but says where they came from. A link to
    // the page itself is harmless.
    let is_linked =
        matches!(text(FETCH_SITE), Some("cross-site" | "same-site")) && request.uri().path() != "/";
    if is_linked || text(header::ORIGIN).is_some_and(|origin| !is_own(origin)) {
        return forbid("pages from other origins may not call this server");
    }
    if host.is_some_and(|host| !shared.answers_to(host)) {
        return forbid(
            "the server answers to localhost, its addresses and the names of `--allow-host`",
        );
    }
    Ok(request)
}

impl Shared {
    /// A site can point its own name at this machine, and would then be of the same origin. It cannot
    /// do that with an address.
    fn answers_to(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host();
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => {
                address.is_loopback() || address.is_unspecified() || !self.is_on_loopback
            }
            Err(_) => {
                let mut names = self.hosts.iter().map(String::as_str).chain(["localhost"]);
                names.any(|known| known.eq_ignore_ascii_case(name))
            }
        }
    }
}
