//! robots.txt, as RFC 9309 has it, and the common `Crawl-delay`.

use url::{Position, Url};

/// The name that a site's rules may call us by.
pub(super) const AGENT: &str = "tickwright";

#[derive(Clone, Default)]
pub(super) struct Robots {
    /// Each pattern, and whether it allows.
    rules: Vec<(Vec<u8>, bool)>,
    pub delay_seconds: f64,
}

impl Robots {
    /// The rules of the groups that name us, or else of those for everyone.
    pub(super) fn parse(text: &str) -> Self {
        let (mut ours, mut everyones) = (None::<Self>, Self::default());
        let (mut is_for_us, mut is_for_everyone, mut is_naming) = (false, false, false);
        for line in text.trim_start_matches('\u{feff}').split(['\n', '\r']) {
            let line = line.split('#').next().unwrap_or_default();
            let Some((key, value)) = line.split_once(':') else { continue };
            let (key, value) = (key.trim().to_lowercase(), value.trim());
            if key == "user-agent" {
                if !std::mem::replace(&mut is_naming, true) {
                    (is_for_us, is_for_everyone) = (false, false);
                }
                is_for_everyone |= value == "*";
                if value.split(['/', ' ']).next().is_some_and(|it| it.eq_ignore_ascii_case(AGENT)) {
                    is_for_us = true;
                    ours.get_or_insert_default();
                }
            } else if matches!(key.as_str(), "allow" | "disallow" | "crawl-delay") {
                is_naming = false;
                match &mut ours {
                    Some(ours) if is_for_us => ours.add(&key, value),
                    _ if is_for_everyone => everyones.add(&key, value),
                    _ => {}
                }
            }
        }
        ours.unwrap_or(everyones)
    }

    fn add(&mut self, key: &str, value: &str) {
        if key == "crawl-delay" {
            self.delay_seconds = self.delay_seconds.max(value.parse().unwrap_or(0.0));
        } else if !value.is_empty() {
            self.rules.push((decoded(value), key == "allow"));
        }
    }

    /// The longest pattern that matches decides, and of two as long, the one that allows.
    pub(super) fn allows(&self, url: &Url) -> bool {
        let path = decoded(&url[Position::BeforePath..Position::AfterQuery]);
        let matching = self.rules.iter().filter(|(pattern, _)| matches(pattern, &path));
        matching.map(|(pattern, allows)| (pattern.len(), *allows)).max().is_none_or(|(_, it)| it)
    }
}

/// With percent escapes undone, but for those of characters that have a meaning in an address.
fn decoded(text: &str) -> Vec<u8> {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let (code, rest) = piece.split_at_checked(2).unwrap_or(("", piece));
        match u8::from_str_radix(code, 16) {
            Ok(byte) if !b":/?#[]@!$&()*+,;=%".contains(&byte) => bytes.push(byte),
            _ => bytes.extend(format!("%{}", code.to_uppercase()).bytes()),
        }
        bytes.extend(rest.bytes());
    }
    bytes
}

/// Whether the path starts as the pattern says: `*` is any run, and a last `$` the end.
fn matches(pattern: &[u8], path: &[u8]) -> bool {
    let exact = pattern.strip_suffix(b"$");
    let mut pieces = exact.unwrap_or(pattern).split(|&byte| byte == b'*');
    let Some(mut rest) = path.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let last = exact.map(|_| pieces.next_back());
    for piece in pieces.filter(|piece| !piece.is_empty()) {
        match rest.windows(piece.len()).position(|window| window == piece) {
            Some(at) => rest = &rest[at + piece.len()..],
            None => return false,
        }
    }
    last.is_none_or(|last| last.map_or(rest.is_empty(), |last| rest.ends_with(last)))
}
