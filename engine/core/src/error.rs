//! Errors that name the file, the line and the cause.

use std::{fmt, ops::Range};

use crate::Panic;

/// The result of anything in the engine that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or value cannot be read, written or understood.
    BadInput,
    /// A player's input is well formed, but the rules forbid it.
    IllegalInput,
    /// The game's own code broke one of the engine's rules.
    BrokenGame,
    /// The game's own code panicked: see [`Error::panic`].
    Panicked,
    /// A tick needs an input from a seat that nobody plays.
    NoPlayer,
}

/// One or more [`Problem`]s, all found in one pass.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    problems: Vec<Problem>,
    panic: Option<Box<Panic>>,
}

impl Error {
    /// An error with a single message.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, problems: vec![Problem::new(message)], panic: None }
    }

    pub(crate) fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    pub(crate) fn broken_game(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BrokenGame, message)
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The panic behind an error of the kind [`Panicked`](ErrorKind::Panicked).
    pub fn panic(&self) -> Option<&Panic> {
        self.panic.as_deref()
    }

    /// What is wrong, in the order found.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Rewrites each problem, to add what only the caller knows.
    pub fn map_problems(self, change: impl FnMut(Problem) -> Problem) -> Self {
        Self { problems: self.problems.into_iter().map(change).collect(), ..self }
    }

    /// Names the file of every problem that has none yet.
    pub fn in_file(self, file: impl fmt::Display) -> Self {
        self.map_problems(|problem| match problem.file {
            Some(_) => problem,
            None => problem.in_file(&file),
        })
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        vec![problem].into()
    }
}

impl From<Vec<Problem>> for Error {
    fn from(problems: Vec<Problem>) -> Self {
        Self { kind: ErrorKind::BadInput, problems, panic: None }
    }
}

impl From<Panic> for Error {
    fn from(panic: Panic) -> Self {
        let error = Self::new(ErrorKind::Panicked, panic.to_string());
        Self { panic: Some(Box::new(panic)), ..error }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lines: Vec<String> = self.problems.iter().map(Problem::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Error {}

/// One thing that is wrong, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The cause.
    pub message: String,
    /// How to mend it.
    pub help: Option<String>,
    /// The file it is in.
    pub file: Option<String>,
    /// Where in the file.
    pub place: Option<Box<Place>>,
}

impl Problem {
    /// A problem with no location yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, file: None, place: None }
    }

    /// Adds advice, if there is any.
    pub fn with_help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// Names the file.
    pub fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: Some(file.to_string()), ..self }
    }

    /// Points at the bytes `span` of `text`, which is the whole file.
    pub fn at(self, text: &str, span: Range<usize>) -> Self {
        Self { place: Some(Box::new(Place::find(text, span))), ..self }
    }

    /// Points at the bytes `span` of `text`, which is line number `line` of the file.
    pub fn on_line(self, line: usize, text: &str, span: Range<usize>) -> Self {
        Self { place: Some(Box::new(Place { line, ..Place::find(text, span) })), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, &self.place) {
            (Some(file), Some(place)) => write!(f, "{file}:{}:{}: ", place.line, place.column)?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(place)) => write!(f, "{}:{}: ", place.line, place.column)?,
            (None, None) => {}
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

/// A spot in a text file, with enough of its line to draw a caret under it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// The line's text; of a very long line, only the part around the spot.
    pub excerpt: String,
    /// The bytes of `excerpt` to underline.
    pub underline: Range<usize>,
}

impl Place {
    /// Bytes of a line kept on each side of the spot.
    const CONTEXT: usize = 200;

    fn find(text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        let from = text.floor_char_boundary(start.saturating_sub(Self::CONTEXT)).max(line_start);
        let to = text.floor_char_boundary(start + Self::CONTEXT).min(line_end);
        let end = text.floor_char_boundary(span.end).clamp(start, to);
        Self {
            line: text[..start].matches('\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            excerpt: text[from..to].to_owned(),
            underline: start - from..end - from,
        }
    }
}
