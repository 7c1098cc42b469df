//! A line of a page, with what is left of its markup.

use std::ops::Range;

use super::{spell, stat_block};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// `h1` to `h6`.
    Heading(u8),
    /// The class `stat-block-title`.
    Title,
    /// A line between the name of a spell and its labelled lines.
    Subtitle,
    /// Any other class that starts with `stat-block`.
    Stat,
    /// A table's row or caption.
    Row,
    /// An item of a list.
    Item,
    /// Where the site's own small print starts, or the text of a record ends. It has no text.
    Footer,
    #[default]
    Plain,
}

/// A paragraph, or its part up to a line break, with single blanks and without superscripts.
#[derive(Debug, Default)]
pub(super) struct Line {
    pub kind: Kind,
    pub text: String,
    pub id: Option<String>,
    /// Whether a line break, and not a new paragraph, came before it.
    pub follows_break: bool,
    /// Whether it opens with a superscript, as a footnote does.
    pub is_footnote: bool,
    /// Whether the page ends in it, with no tag to close it.
    pub is_left_open: bool,
    /// Whether it is a line of a `pre` element, where nothing need be bold.
    pub is_preformatted: bool,
    /// Whether it opens in italics or small print, or has the class of a subtitle.
    pub is_muted: bool,
    /// The sidebar, menu or footer that it is in, or 0.
    pub aside: usize,
    /// In order, and apart.
    pub bold: Vec<Range<usize>>,
    /// Where each link starts, and its target.
    pub links: Vec<(usize, String)>,
}

impl Line {
    pub(super) fn opens_block(&self) -> bool {
        match self.kind {
            Kind::Heading(_) => {
                !stat_block::is_section_name(&self.text) && !spell::is_section_name(&self.text)
            }
            Kind::Title => !self.follows_break,
            Kind::Footer => true,
            _ => false,
        }
    }

    pub(super) fn is_heading(&self) -> bool {
        matches!(self.kind, Kind::Title | Kind::Heading(_))
    }

    pub(super) fn is_bold(&self, at: usize) -> bool {
        self.bold_from(at).is_some()
    }

    /// The text from `at` to where it stops being bold.
    pub(super) fn bold_from(&self, at: usize) -> Option<&str> {
        let run = self.bold.get(self.bold.partition_point(|run| run.end <= at))?;
        run.contains(&at).then(|| &self.text[at..run.end])
    }

    /// The bold words that it opens with, and the rest.
    pub(super) fn bold_opening(&self) -> Option<(&str, &str)> {
        let (opening, rest) = self.text.split_at(self.bold.first().filter(|b| b.start == 0)?.end);
        Some((opening.trim_end_matches([' ', ':']), rest.trim_start_matches([' ', ':'])))
    }
}
