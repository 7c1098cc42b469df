//! Gathers pages, from a site or from a folder.

mod fetch;
pub(crate) mod folder;
mod journal;
mod plan;
mod robots;
pub(crate) mod site;
mod tls;
mod trail;

use std::io::{self, Read};

use indicatif::{ProgressBar, ProgressStyle};

pub(crate) use self::plan::Plan;
use crate::{
    console::{masked, note},
    read::Page,
};

/// Many times the largest page of the Pathfinder Reference Document.
const PAGE_BYTES_MAX: u64 = 8 << 20;

fn too_large() -> String {
    format!("it is larger than {} MiB", PAGE_BYTES_MAX >> 20)
}

/// None if there is more than a page may hold.
fn read_page(source: impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    source.take(PAGE_BYTES_MAX + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= PAGE_BYTES_MAX).then_some(bytes))
}

/// Puts pages in an order that does not depend on how they were found. Of two copies of a page, the
/// one with the plain name comes first: `bless.html`, then `bless-2.html`.
fn sort(pages: &mut [(String, Page)]) {
    pages.sort_by_cached_key(|(place, _)| place.replace('.', "\0"));
}

/// A bar on a terminal; elsewhere, a line now and then.
struct Progress {
    bar: ProgressBar,
    pages: usize,
    spells: usize,
    monsters: usize,
}

impl Progress {
    const PAGES_PER_LINE: usize = 100;

    fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} pages, {wide_msg}");
        let bar = ProgressBar::new(0).with_style(style.expect("the template is sound"));
        Self { bar, pages: 0, spells: 0, monsters: 0 }
    }

    fn count(&mut self, page: &Page) {
        self.pages += 1;
        self.spells += page.spells.len();
        self.monsters += page.monsters.len();
    }

    /// Counts a page that has just been read, with `waiting` more known.
    fn advance(&mut self, place: &str, page: &Page, waiting: usize) {
        self.count(page);
        let (done, known) = (self.pages, self.pages + waiting);
        let found = format!("{} spells, {} monsters", self.spells, self.monsters);
        if !self.bar.is_hidden() {
            self.bar.set_length(known as u64);
            self.bar.set_position(done as u64);
            self.bar.set_message(masked(format_args!("{found}: {place}")));
        } else if done % Self::PAGES_PER_LINE == 0 {
            note(format_args!("{done}/{known} pages, {found}"));
        }
    }

    fn note(&self, line: impl std::fmt::Display) {
        self.bar.suspend(|| note(line));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
