//! Sidebars, menus and footers, whose text is no part of the record that they stand in or after.

use super::{
    line::{Kind, Line},
    spell, stat_block,
};

/// The elements that must be closed, so that counting their tags finds their end.
const CONTAINERS: [&[u8]; 8] =
    [b"aside", b"nav", b"footer", b"div", b"section", b"ul", b"ol", b"table"];

/// The words of a class, id or role that mark an aside.
const MARKS: [&str; 19] = [
    "ad",
    "ads",
    "advert",
    "advertisement",
    "aside",
    "breadcrumb",
    "breadcrumbs",
    "comments",
    "complementary",
    "contentinfo",
    "copyright",
    "footer",
    "menu",
    "nav",
    "navbar",
    "navigation",
    "related",
    "sidebar",
    "sidenav",
];

/// The asides of a page, numbered from 1.
#[derive(Debug, Default)]
pub(super) struct Asides {
    /// The one that each is in, or 0.
    outer: Vec<usize>,
    /// How many of each container are open.
    depths: [usize; CONTAINERS.len()],
    /// Of each that is open: its number, its container, and how many of those are around it.
    open: Vec<(usize, usize, usize)>,
}

impl Asides {
    pub(super) fn current(&self) -> usize {
        self.open.last().map_or(0, |&(number, ..)| number)
    }

    pub(super) fn open(&mut self, tag: &[u8], marks: [&str; 3]) {
        let Some(container) = CONTAINERS.iter().position(|known| *known == tag) else { return };
        let mut words = marks.iter().flat_map(|mark| mark.split([' ', '-', '_']));
        if matches!(tag, b"aside" | b"nav" | b"footer")
            || words.any(|word| MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(word)))
        {
            self.outer.push(self.current());
            self.open.push((self.outer.len(), container, self.depths[container]));
        }
        self.depths[container] += 1;
    }

    /// Whether this end tag ends an aside.
    pub(super) fn close(&mut self, tag: &[u8]) -> bool {
        if let Some(container) = CONTAINERS.iter().position(|known| *known == tag) {
            self.depths[container] = self.depths[container].saturating_sub(1);
        }
        let before = self.open.len();
        while self.open.pop_if(|(_, container, depth)| self.depths[*container] <= *depth).is_some()
        {
        }
        self.open.len() < before
    }

    /// Drops their lines. One that holds a record stays: `has-sidebar` may be around the whole page.
    pub(super) fn remove_from(&self, lines: &mut Vec<Line>) {
        let has_record = self.holding(lines, |line| {
            matches!(line.kind, Kind::Title | Kind::Stat)
                || spell::opens_with_school(line)
                || stat_block::is_hp_line(line)
        });
        // A box with only the labelled lines has the rest of its record after it.
        let has_title = self.holding(lines, Line::is_heading);
        lines.retain(|line| {
            has_record[line.aside] && (line.kind != Kind::Footer || has_title[line.aside])
        });
    }

    /// By number, whether each has such a line, however deep. The page itself counts as having one.
    fn holding(&self, lines: &[Line], is_wanted: impl Fn(&Line) -> bool) -> Vec<bool> {
        let mut holds = vec![false; self.outer.len() + 1];
        holds[0] = true;
        for line in lines.iter().filter(|line| line.aside > 0 && is_wanted(line)) {
            let mut aside = line.aside;
            while !std::mem::replace(&mut holds[aside], true) {
                aside = self.outer[aside - 1];
            }
        }
        holds
    }
}
