//! Where a box posts, and where it may.

use std::{net::IpAddr, str::FromStr};

use axum::http::HeaderValue;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

const PATH_BYTES_MAX: usize = 2000;
/// What a path and its query cannot hold as it is.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'<')
    .add(b'>')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// The order of the fields is part of the journal's format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Target {
    pub(crate) https: bool,
    /// As [`read_host`] gives it.
    pub(crate) host: String,
    pub(crate) port: u16,
    pub(crate) base_path: String,
    pub(crate) authorization: Option<String>,
}

impl Target {
    pub(crate) fn new(
        https: bool,
        host: &str,
        port: u16,
        base_path: &str,
        authorization: Option<String>,
    ) -> Result<Self, String> {
        let host = read_host(host).map_err(|cause| format!("host: {cause}"))?;
        if port == 0 {
            return Err("port: it must be from 1 to 65535".to_owned());
        }
        if !(base_path.is_empty() || base_path.starts_with('/')) || base_path.contains('?') {
            return Err("base_path: it must start with `/`, and have no `?`".to_owned());
        }
        check_path(base_path).map_err(|cause| format!("base_path: it {cause}"))?;
        if authorization.as_deref().is_some_and(|value| HeaderValue::from_str(value).is_err()) {
            return Err("authorization: it cannot be the value of a header".to_owned());
        }
        Ok(Self { https, host, port, base_path: base_path.to_owned(), authorization })
    }

    /// Such as `http://127.0.0.1:8080`.
    pub(crate) fn server(&self) -> String {
        let Self { host, port, .. } = self;
        let scheme = if self.https { "https" } else { "http" };
        match host.contains(':') {
            true => format!("{scheme}://[{host}]:{port}"),
            false => format!("{scheme}://{host}:{port}"),
        }
    }

    /// What follows the server in the URL for a path that a script returned. It starts with `/`.
    pub(crate) fn locate(&self, path: &str) -> String {
        let parts = [self.base_path.trim_end_matches('/'), "/", path.trim_start_matches('/')];
        parts.into_iter().flat_map(|part| utf8_percent_encode(part, ESCAPED)).collect()
    }
}

/// Refuses a path that might lead out from under the base path, saying what it does.
pub(crate) fn check_path(path: &str) -> Result<(), &'static str> {
    let route = path.split_once('?').map_or(path, |(route, _)| route);
    let route = percent_decode_str(route).decode_utf8_lossy();
    if path.len() > PATH_BYTES_MAX {
        Err("is over 2000 bytes long")
    } else if path.contains(char::is_control) || path.contains('\\') || route.contains('\\') {
        Err("holds a control character or a backslash")
    } else if route.starts_with("//") || route.contains("://") {
        Err("names a host")
    } else if route.split(['/', ';']).any(|part| part == "..") {
        Err("goes up with `..`")
    } else {
        Ok(())
    }
}

/// A name in lower case, or an address in its usual form and without brackets.
fn read_host(text: &str) -> Result<String, String> {
    let bare = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_');
    match bare.parse::<IpAddr>() {
        Ok(address) => Ok(address.to_string()),
        Err(_) if (1..=253).contains(&text.len()) && text.chars().all(is_in_name) => {
            Ok(text.to_ascii_lowercase())
        }
        Err(_) => Err(format!("{text:.60?} is not a host's name or address alone")),
    }
}

/// Decided by its spelling: nothing is resolved.
pub(crate) fn is_loopback(host: &str) -> bool {
    let address = host.trim_start_matches('[').trim_end_matches(']').parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}

/// The value of one `--allow-host`: `HOST`, `HOST:PORT`, or `loopback`.
#[derive(Clone, Debug)]
pub(crate) struct Allowed {
    host: String,
    port: Option<u16>,
}

impl FromStr for Allowed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        read_host(text).map(|host| Self { host, port: None }).or_else(|cause| {
            let (host, port) = text.rsplit_once(':').ok_or(&cause)?;
            let port = Some(port.parse().map_err(|_| &cause)?);
            Ok(Self { host: read_host(host)?, port })
        })
    }
}

impl Allowed {
    pub(crate) fn admits(&self, target: &Target) -> bool {
        let is_host = match self.host.as_str() {
            "loopback" => is_loopback(&target.host),
            host => host == target.host,
        };
        is_host && self.port.is_none_or(|port| port == target.port)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(allowed: &str, host: &str) -> bool {
        let target = Target::new(false, host, 80, "/", None);
        target.is_ok_and(|target| allowed.parse::<Allowed>().unwrap().admits(&target))
    }

    #[test]
    fn hosts_are_judged_by_their_spelling() {
        for host in ["127.0.0.1", "127.9.9.9", "LocalHost", "::1", "[::1]"] {
            assert!(admits("loopback", host), "{host}");
        }
        let others = [
            "192.0.2.1",
            "0.0.0.0",
            "loopback",
            "localhost.invalid",
            "127.0.0.1.invalid",
            "127.0.0.1@game.invalid",
            "127.0.0.1:81",
            "127.0.0.1/",
            "2130706433",
            "",
        ];
        for host in others {
            assert!(!admits("loopback", host), "{host}");
        }
        assert!(admits("Game.Invalid", "game.invalid") && admits("[::1]:80", "0:0:0:0:0:0:0:1"));
        assert!(!admits("game.invalid:81", "game.invalid") && !admits("game.invalid", "localhost"));
    }

    #[test]
    fn a_path_stays_under_the_base() {
        let target = Target::new(false, "::1", 80, "/api/", None).unwrap();
        assert_eq!(target.server(), "http://[::1]:80");
        assert_eq!(target.locate("/a b/é#?q=1"), "/api/a%20b/%C3%A9%23?q=1");
        for path in ["../x", "a/%2e%2E/x", "a/..;/x", "//x", "http://x", "a\\b", "a\r\nb", "%5c"] {
            assert!(check_path(path).is_err(), "{path}");
        }
        assert_eq!(check_path("a..b/@c?next=http://x/.."), Ok(()));
    }
}
