//! What a crawl of a site is asked to do, and which addresses belong to it.

use std::{path::PathBuf, time::Duration};

use url::Url;

const ADDRESS_BYTES_MAX: usize = 2000;
const NOT_PAGES: [&str; 14] = [
    "css", "gif", "gz", "ico", "jpeg", "jpg", "js", "mp3", "mp4", "pdf", "png", "svg", "webp",
    "zip",
];

pub(crate) struct Plan {
    pub start: Url,
    /// Paths that links must start with, if there are any.
    pub within: Vec<String>,
    pub requests_per_second: Option<f64>,
    pub retries: u32,
    pub timeout: Duration,
    pub pages_max: usize,
    pub restart: bool,
    pub ca_file: Option<PathBuf>,
}

impl Plan {
    /// Where `target` leads from `base`, if that has the start's scheme, host and port.
    pub(super) fn on_site(&self, base: &Url, target: &str) -> Option<Url> {
        let mut url = base.join(target).ok()?;
        url.set_fragment(None);
        let start = &self.start;
        let is_ours = url.scheme() == start.scheme() && url.authority() == start.authority();
        (is_ours && url.as_str().len() <= ADDRESS_BYTES_MAX).then_some(url)
    }

    pub(super) fn is_within(&self, url: &Url) -> bool {
        let within = &self.within;
        within.is_empty() || within.iter().any(|path| url.path().starts_with(path))
    }
}

pub(super) fn may_be_page(url: &Url) -> bool {
    let extension = url.path().rsplit_once('.').map_or("", |(_, extension)| extension);
    !NOT_PAGES.iter().any(|known| extension.eq_ignore_ascii_case(known))
}
