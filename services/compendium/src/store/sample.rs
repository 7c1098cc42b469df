//! The compendium that needs no download: two pages, read as any others are.

use super::records::{Harvest, Origin, Records};
use crate::read;

const PAGES: [&str; 2] =
    [include_str!("../../sample/spells.html"), include_str!("../../sample/monsters.html")];

pub(super) fn records() -> Records {
    let pages = PAGES.map(|page| (String::new(), read::page(page.as_bytes(), None, None).0));
    let mut records = Records::default();
    records.add(&mut Harvest::of(Origin::Crawled, pages.into()));
    records
}
