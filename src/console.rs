//! Standard output for results, standard error for messages. Names come from users' files, so all
//! text passes through [`printable`] on its way.

use std::{
    fmt::Display,
    io::{self, BufWriter, Stdout, Write},
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering},
};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstream::AutoStream;
use anstyle::Style;
use serde::Serialize;
use serde_json::{Value, json};
pub(crate) use tickwright_core::text::{counted, printable};
use tickwright_core::{Error, Problem};
use unicode_width::UnicodeWidthStr;

use crate::failure::{Failure, Fallible, Status};

pub(crate) const BOLD: Style = Style::new().bold();

pub(crate) struct Console {
    out: BufWriter<Stdout>,
    has_colour: bool,
    /// Whether results are JSON lines.
    pub(crate) json: bool,
}

impl Console {
    pub(crate) fn new(json: bool) -> Self {
        let has_colour = AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        Self { out: BufWriter::new(io::stdout()), has_colour, json }
    }

    pub(crate) fn line(&mut self, text: impl Display) -> Fallible {
        self.styled_line(Style::new(), text)
    }

    pub(crate) fn styled_line(&mut self, style: Style, text: impl Display) -> Fallible {
        let style = if self.has_colour { style } else { Style::new() };
        writeln!(self.out, "{style}{}{style:#}", printable(&text.to_string()))
            .map_err(Failure::of_output)
    }

    /// A problem that is a result, with its line and caret.
    pub(crate) fn problem(&mut self, problem: &Problem) -> Fallible {
        let styled = render(problem, Level::ERROR);
        let text = if self.has_colour {
            styled
        } else {
            anstream::adapter::strip_str(&styled).to_string()
        };
        writeln!(self.out, "{text}").map_err(Failure::of_output)
    }

    /// Aligned columns: the first to the left, the others to the right.
    pub(crate) fn table(&mut self, rows: &[Vec<String>]) -> Fallible {
        let width = |column: usize| {
            rows.iter().map(|row| printable(&row[column]).width()).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
        for (position, row) in rows.iter().enumerate() {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                let cell = printable(cell);
                let padding = " ".repeat(width - cell.width());
                if column == 0 { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
            });
            let style = if position == 0 { BOLD } else { Style::new() };
            self.styled_line(style, cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }

    pub(crate) fn json_line(&mut self, value: &impl Serialize) -> Fallible {
        write_json_line(&mut self.out, value).map_err(Failure::of_output)
    }

    pub(crate) fn flush(&mut self) -> Fallible {
        self.out.flush().map_err(Failure::of_output)
    }
}

/// Checks every file, whatever the others gave, and returns the worst status. A closed pipe ends
/// the output but not the checking, or it could turn a failure into a success.
pub(crate) fn each_file(
    files: &[PathBuf],
    console: &mut Console,
    mut check: impl FnMut(&Path, &mut Console, &mut Status) -> Fallible,
) -> Fallible<Status> {
    let mut worst = Status::Done;
    for file in files {
        let mut status = Status::Done;
        let printed = check(file, console, &mut status).and_then(|()| console.flush());
        worst = worst.max(status);
        match printed {
            Err(Failure::PipeClosed) => {}
            printed => printed?,
        }
    }
    Ok(worst)
}

pub(crate) fn write_json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

/// A message on standard error. If that is closed too, there is nobody left to tell.
pub(crate) fn note(text: impl Display) {
    if cfg!(test) {
        // Only this macro is caught by the test harness.
        return eprintln!("{text}");
    }
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

/// Each problem on standard error, with its line and a caret where it has them.
pub(crate) fn report(error: &Error) {
    for problem in error.problems() {
        let _ = writeln!(anstream::stderr(), "{}", render(problem, Level::ERROR));
    }
}

/// Like [`report`], for what does not stop the command.
pub(crate) fn warn(problems: &[Problem]) {
    for problem in problems {
        let _ = writeln!(anstream::stderr(), "{}", render(problem, Level::WARNING));
    }
}

fn render(problem: &Problem, level: Level) -> String {
    let file = problem.file.as_deref().map(printable);
    let title = match (&file, &problem.place) {
        (Some(file), None) => format!("{file}: {}", printable(&problem.message)),
        _ => printable(&problem.message).into_owned(),
    };
    let mut group = Group::with_title(level.primary_title(title));
    if let Some(place) = &problem.place {
        let harmless = |text: &str| text.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        let (before, rest) = place.excerpt.split_at(place.underline.start);
        let (marked, after) = rest.split_at(place.underline.len());
        // Blanks stand in for the start of a very long line, so that the column comes out right.
        let before = " ".repeat((place.column - 1).saturating_sub(before.chars().count()))
            + &harmless(before);
        let marked = harmless(marked);
        let underline = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
        let snippet = Snippet::source(before + &marked + &harmless(after));
        group = group.element(snippet.line_start(place.line).path(file).annotation(underline));
    }
    let help = problem.help.iter().map(|help| Level::HELP.message(printable(help).into_owned()));
    Renderer::styled().render(&[group.elements(help)])
}

pub(crate) fn problems_json(error: &Error) -> Vec<Value> {
    error.problems().iter().map(problem_json).collect()
}

pub(crate) fn problem_json(problem: &Problem) -> Value {
    let (line, column) = problem.place.as_ref().map(|place| (place.line, place.column)).unzip();
    json!({ "file": problem.file, "line": line, "column": column, "message": problem.message, "help": problem.help })
}

pub(crate) fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}

static IS_VIEWING: AtomicBool = AtomicBool::new(false);

/// Whether the viewer has the keyboard, so that a player in a live run cannot ask a person.
pub(crate) fn is_viewing() -> bool {
    IS_VIEWING.load(Ordering::Relaxed)
}

pub(crate) fn hand_to_viewer() {
    IS_VIEWING.store(true, Ordering::Relaxed);
}
