//! Requests, one at a time: paced, and tried again where that may help.

use std::{
    thread::sleep,
    time::{Duration, Instant, SystemTime},
};

use ureq::{Agent, Body, http::Response, tls::TlsConfig};
use url::Url;

use super::{PAGE_BYTES_MAX, read_page, robots::AGENT, tls, too_large};
use crate::report::excerpt;

const FIRST_WAIT: Duration = Duration::from_millis(500);
/// The longest that we wait, on our own account or because a site asks it.
pub(super) const WAIT_MAX: Duration = Duration::from_secs(300);

pub(super) enum Answer {
    Page {
        bytes: Vec<u8>,
        charset: Option<String>,
    },
    Redirect(String),
    /// Asking again would give the same.
    Refused {
        status: u16,
        why: String,
    },
    /// Every try failed, in a way that may pass.
    Failed(String),
    /// The site wants us to stay away for longer than we wait.
    Closed(Duration),
    /// The site's certificate was not accepted.
    Untrusted(String),
}

pub(super) struct Fetcher {
    agent: Agent,
    /// From the start of a request to the start of the next.
    pub interval: Duration,
    retries: u32,
    last_request: Option<Instant>,
    /// What the site last asked us to wait, if no request has been made since.
    owed: Duration,
}

impl Fetcher {
    pub(super) fn new(
        interval: Duration,
        retries: u32,
        timeout: Duration,
        is_local: bool,
        tls: TlsConfig,
    ) -> Self {
        let mut config = Agent::config_builder()
            .tls_config(tls)
            .user_agent(format!("{AGENT}/{}", env!("CARGO_PKG_VERSION")))
            .timeout_global(Some(timeout))
            .http_status_as_error(false)
            // Each step of a redirect has to be checked against the site and its robots.txt.
            .max_redirects(0);
        if is_local {
            config = config.proxy(None);
        }
        let agent = config.build().new_agent();
        Self { agent, interval, retries, last_request: None, owed: Duration::ZERO }
    }

    /// Gets a page, or with `any_type` any text. `tell` hears of each wait.
    pub(super) fn get(&mut self, url: &Url, any_type: bool, tell: impl Fn(String)) -> Answer {
        let mut wait = FIRST_WAIT;
        for _ in 0..self.retries {
            match self.get_once(url, any_type) {
                Answer::Failed(why) => {
                    self.owed = self.owed.max(wait);
                    tell(format!("{url}: {why}; trying again in {:.1} s", self.owed.as_secs_f64()));
                    wait = (wait * 2).min(WAIT_MAX);
                }
                answer => return answer,
            }
        }
        self.get_once(url, any_type)
    }

    fn get_once(&mut self, url: &Url, any_type: bool) -> Answer {
        let due = self.last_request.map(|last| self.interval.saturating_sub(last.elapsed()));
        sleep(due.unwrap_or_default().max(std::mem::take(&mut self.owed)));
        self.last_request = Some(Instant::now());
        let mut response = match self.agent.get(url.as_str()).call() {
            Ok(response) => response,
            Err(cause @ (ureq::Error::BadUri(_) | ureq::Error::Http(_))) => {
                return Answer::Refused { status: 0, why: cause.to_string() };
            }
            Err(cause) => {
                return tls::distrust(&cause)
                    .map_or_else(|| Answer::Failed(cause.to_string()), Answer::Untrusted);
            }
        };
        let status = response.status().as_u16();
        let answered = format!("the server answered {}", response.status());
        match (status, header(&response, "location")) {
            (200, _) => body(response.body_mut(), any_type),
            (301..=303 | 307 | 308, Some(location)) => Answer::Redirect(location),
            (408 | 429 | 500..=599, _) => match retry_after(&response).unwrap_or_default() {
                wait if wait > WAIT_MAX => Answer::Closed(wait),
                wait => {
                    self.owed = wait;
                    Answer::Failed(answered)
                }
            },
            _ => Answer::Refused { status, why: answered },
        }
    }
}

fn header(response: &Response<Body>, name: &str) -> Option<String> {
    Some(String::from_utf8_lossy(response.headers().get(name)?.as_bytes()).into_owned())
}

fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let value = header(response, "retry-after")?;
    match value.parse() {
        Ok(seconds) => Some(Duration::from_secs(seconds)),
        Err(_) => httpdate::parse_http_date(&value).ok()?.duration_since(SystemTime::now()).ok(),
    }
}

fn body(body: &mut Body, any_type: bool) -> Answer {
    let refused = |why| Answer::Refused { status: 200, why };
    let kind = body.mime_type().unwrap_or("text/html").trim().to_lowercase();
    if !any_type && !matches!(kind.as_str(), "text/html" | "application/xhtml+xml") {
        return refused(format!("it is {}, not HTML", excerpt(&kind)));
    }
    if body.content_length().is_some_and(|length| length > PAGE_BYTES_MAX) {
        return refused(too_large());
    }
    let charset = body.charset().map(str::to_owned);
    // The limit is on what comes out of the decompressor.
    match read_page(body.as_reader()) {
        Ok(Some(bytes)) => Answer::Page { bytes, charset },
        Ok(None) => refused(too_large()),
        Err(cause) => Answer::Failed(format!("the page broke off: {cause}")),
    }
}
