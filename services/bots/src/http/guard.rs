//! Who may call. Whoever can create a box runs code here, and has it post from here.

use axum::{
    extract::{Query, Request},
    http::{HeaderName, StatusCode, header, uri::Authority},
};
use serde::Deserialize;
use subtle::ConstantTimeEq;

use super::{ASSETS, Failure};
use crate::{outbound::BOX_HEADER, shared::Shared, target::is_loopback};

const FETCH_SITE: HeaderName = HeaderName::from_static("sec-fetch-site");

pub(super) fn admit<B>(shared: &Shared, request: &Request<B>) -> Result<(), Failure> {
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let forbid = |cause| Err(Failure::new(StatusCode::FORBIDDEN, cause));
    let is_asset = || ASSETS.iter().any(|(path, ..)| *path == request.uri().path());
    let host = text(header::HOST);

    if text(BOX_HEADER).is_some() {
        return forbid("a box may not call the bot server");
    }
    let is_own = |origin: &str| origin.split_once("://").is_some_and(|(_, at)| Some(at) == host);
    // A browser sends no origin with an image or a link, but says where they came from.
    let is_linked = matches!(text(FETCH_SITE), Some("cross-site" | "same-site")) && !is_asset();
    if is_linked || text(header::ORIGIN).is_some_and(|origin| !is_own(origin)) {
        return forbid("pages from other origins may not call this server");
    }
    match &shared.options.token {
        Some(token) if !is_asset() && !bears(request, token) => {
            let cause = "send the server's token as `Authorization: Bearer TOKEN`";
            Err(Failure::new(StatusCode::UNAUTHORIZED, cause))
        }
        // A page can point its own name at this machine, and would then be of the same origin.
        None if host.is_some_and(|host| !names_loopback(host)) => {
            forbid("without a token, the server answers only to localhost and loopback addresses")
        }
        _ => Ok(()),
    }
}

fn names_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| is_loopback(authority.host()))
}

#[derive(Deserialize)]
struct TokenQuery {
    token: String,
}

fn bears<B>(request: &Request<B>, token: &str) -> bool {
    let is_token = |given: &[u8]| bool::from(given.ct_eq(token.as_bytes()));
    if let Some(value) = request.headers().get(header::AUTHORIZATION) {
        let (scheme, given) = value.as_bytes().split_at_checked(7).unwrap_or_default();
        return scheme.eq_ignore_ascii_case(b"bearer ") && is_token(given.trim_ascii());
    }
    // A page cannot add headers to a WebSocket.
    request.headers().contains_key(header::UPGRADE)
        && Query::<TokenQuery>::try_from_uri(request.uri())
            .is_ok_and(|query| is_token(query.token.as_bytes()))
}
