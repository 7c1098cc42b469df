//! What a crawl or an import has to say about its sources.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The kinds of remark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Trouble {
    /// A whole page or record was left out.
    Skipped,
    /// A field is missing, or was not understood.
    Unread,
    /// Something was read in a way that the source does not spell out.
    Assumed,
    /// A name was printed twice.
    Duplicate,
    /// A stored record gave way to a different one of its name.
    Replaced,
    /// A page is sound, and holds no record.
    Empty,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Remark {
    pub kind: Trouble,
    /// An address or a path.
    pub page: String,
    /// The spell or monster.
    pub name: Option<String>,
    pub field: Option<String>,
    pub message: String,
}

impl Remark {
    pub(crate) fn new(kind: Trouble, message: impl Into<String>) -> Self {
        Self { kind, page: String::new(), name: None, field: None, message: message.into() }
    }

    pub(crate) fn on(self, page: impl fmt::Display) -> Self {
        Self { page: page.to_string(), ..self }
    }

    pub(crate) fn about(self, name: &str) -> Self {
        Self { name: Some(excerpt(name)), ..self }
    }

    pub(crate) fn in_field(self, field: &str) -> Self {
        Self { field: Some(excerpt(field)), ..self }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = match self.kind {
            Trouble::Skipped => "skipped",
            Trouble::Unread => "unread",
            Trouble::Assumed => "assumed",
            Trouble::Duplicate => "duplicate",
            Trouble::Replaced => "replaced",
            Trouble::Empty => "empty",
        };
        write!(f, "{kind}: {}: ", self.page)?;
        self.name.iter().chain(&self.field).try_for_each(|part| write!(f, "{part}: "))?;
        f.write_str(&self.message)
    }
}

/// Enough of a text to find it by.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(160) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// serde_json ends its messages with a place, which a `Problem` shows in its own way.
pub(crate) fn without_place(error: &serde_json::Error) -> String {
    let message = error.to_string();
    excerpt(message.rsplit_once(" at line ").map_or(&message, |(cause, _)| cause))
}
