//! The text around a scene. It may hold anything that a user wrote: whoever shows it escapes it.

use serde::{Deserialize, Serialize};

use super::{Bar, Colour, Pick};

/// Rows of text under a title.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Panel {
    /// Its heading.
    pub title: String,
    /// Whether its rows are long, as a log's are. It then goes under the scene, not beside it.
    pub is_wide: bool,
    /// Its rows. If they do not fit, the last are left out.
    pub rows: Vec<Row>,
}

impl Panel {
    /// How many columns a panel beside the scene can count on.
    pub const COLUMNS: usize = 34;

    /// A panel beside the scene.
    pub fn beside(title: impl Into<String>, rows: impl IntoIterator<Item = Row>) -> Self {
        Self { title: title.into(), is_wide: false, rows: rows.into_iter().collect() }
    }

    /// A panel under the scene.
    pub fn below(title: impl Into<String>, rows: impl IntoIterator<Item = Row>) -> Self {
        Self { is_wide: true, ..Self::beside(title, rows) }
    }
}

/// One line of a [`Panel`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// Its text.
    pub spans: Vec<Span>,
    /// A gauge, in the room that the text leaves.
    pub bar: Option<Bar>,
    /// Whether it is highlighted, as the line at a cursor is.
    pub is_current: bool,
    /// What a click on it selects.
    pub pick: Option<Pick>,
}

impl Row {
    /// A row of ordinary text.
    pub fn plain(text: impl Into<String>) -> Self {
        Self::default().with(text, Colour::TEXT)
    }

    /// Adds text.
    pub fn with(mut self, text: impl Into<String>, colour: Colour) -> Self {
        self.spans.push(Span { text: text.into(), colour, is_bold: false });
        self
    }

    /// Adds bold text.
    pub fn with_bold(mut self, text: impl Into<String>, colour: Colour) -> Self {
        self.spans.push(Span { text: text.into(), colour, is_bold: true });
        self
    }

    /// Its text, without styles.
    pub fn text(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect()
    }
}

/// Text in one style.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// The text.
    pub text: String,
    /// Its colour.
    pub colour: Colour,
    /// Whether it is bold.
    pub is_bold: bool,
}
