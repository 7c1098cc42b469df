//! Errors and warnings, with what a caller needs to draw them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// Whether a [`Problem`] stops the assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// There is no warrior.
    Error,
    /// There is a warrior, but perhaps not the intended one.
    Warning,
}

/// A stretch of one source line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The line number, from 1.
    pub line: u32,
    /// The whole line, decoded and without its line break.
    pub text: Arc<str>,
    /// The bytes of `text` to underline. Both ends lie on character boundaries.
    pub span: Range<usize>,
}

impl Location {
    /// The column where the span starts, in characters and from 1.
    pub fn column(&self) -> usize {
        self.text[..self.span.start].chars().count() + 1
    }
}

/// How text came to be assembled somewhere other than where it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SiteKind {
    /// An EQU was used here.
    Equ,
    /// The FOR here repeated it.
    For {
        /// Which repetition, from 1.
        pass: u32,
    },
}

/// A use of an EQU, or a FOR, that a [`Problem`] came through.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// Which of the two.
    pub kind: SiteKind,
    /// The EQU's name where it is used, or the word `FOR`.
    pub location: Location,
}

/// Something wrong with a source. Displays as `line:column: severity: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Error or warning.
    pub severity: Severity,
    /// One line, with the likely fix if there is one.
    pub message: String,
    /// The text at fault, where the author wrote it. `None` if it is the file as a whole.
    pub location: Option<Location>,
    /// The EQU uses and FOR blocks that led there, innermost first.
    pub through: Vec<Site>,
}

impl Problem {
    pub(super) fn about_file(severity: Severity, message: &str) -> Self {
        Self { severity, message: message.to_owned(), location: None, through: Vec::new() }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

impl fmt::Display for SiteKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Equ => f.write_str("in the EQU used"),
            Self::For { pass } => write!(f, "in pass {pass} of the FOR"),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{}:{}: ", location.line, location.column())?;
        }
        write!(f, "{}: {}", self.severity, self.message)?;
        for site in &self.through {
            write!(f, " ({} on line {})", site.kind, site.location.line)?;
        }
        Ok(())
    }
}

impl std::error::Error for Problem {}

/// The same problem as the engine reports it, with the EQUs and FORs that led there as its help.
impl From<&Problem> for tickwright_core::Problem {
    fn from(problem: &Problem) -> Self {
        let site = |site: &Site| format!("{} on line {}", site.kind, site.location.line);
        let through: Vec<String> = problem.through.iter().map(site).collect();
        let help = (!through.is_empty()).then(|| through.join(", "));
        let converted = Self::new(&problem.message).with_help(help);
        match &problem.location {
            Some(at) => converted.on_line(at.line as usize, &at.text, at.span.clone()),
            None => converted,
        }
    }
}
