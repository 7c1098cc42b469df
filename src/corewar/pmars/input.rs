//! Where pMARS takes words and warriors from: the command line, parameter files and standard input.

use std::{
    collections::VecDeque,
    ffi::OsString,
    io::{self, BufRead, Read},
    path::Path,
};

use tickwright_core::{Error, Problem, Result, text};

use crate::corewar_commands::sources::Source;

const STDIN_NAME: &str = "stdin";

/// Standard input, read only as far as it is needed: parameters and warriors may follow each other.
#[derive(Default)]
pub(super) struct Stdin {
    bytes_read: u64,
    /// The `;redcode` line that ended the last warrior, and so begins the next.
    marker: Vec<u8>,
}

impl Stdin {
    fn line(&mut self) -> Result<Option<Vec<u8>>> {
        let fail = |message: String| Error::from(Problem::new(message).in_file(STDIN_NAME));
        let (mut line, room) = (Vec::new(), text::FILE_BYTES_MAX.saturating_sub(self.bytes_read));
        let read = io::stdin().lock().take(room + 1).read_until(b'\n', &mut line);
        self.bytes_read += read.map_err(|cause| fail(format!("cannot read: {cause}")))? as u64;
        if self.bytes_read > text::FILE_BYTES_MAX {
            return Err(fail(format!(
                "the input is over the limit of {} MiB",
                text::FILE_BYTES_MAX >> 20
            )));
        }
        Ok(Some(line).filter(|line| !line.is_empty()))
    }

    /// The next warrior, which ends at its second `;redcode`.
    pub(super) fn warrior(&mut self) -> Result<Source> {
        let mut bytes = std::mem::take(&mut self.marker);
        let mut has_marker = !bytes.is_empty();
        while let Some(line) = self.line()? {
            if is_marker(&line) && std::mem::replace(&mut has_marker, true) {
                self.marker = line;
                break;
            }
            bytes.extend(line);
        }
        Ok(Source { path: STDIN_NAME.into(), bytes })
    }
}

fn is_marker(line: &[u8]) -> bool {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_start();
    line.split_at_checked(8).is_some_and(|(word, rest)| {
        let goes_on =
            rest.first().is_some_and(|&next| next.is_ascii_alphanumeric() || next == b'_');
        word.eq_ignore_ascii_case(b";redcode") && !goes_on
    })
}

/// The words of one source of parameters.
pub(super) struct Words {
    /// Each with its line in a parameter file.
    pending: VecDeque<(OsString, usize)>,
    reads_stdin: bool,
    /// The line of the last word.
    pub(super) line: usize,
}

impl Words {
    pub(super) fn of_command_line(words: impl IntoIterator<Item = OsString>) -> Self {
        Self {
            pending: words.into_iter().map(|word| (word, 0)).collect(),
            reads_stdin: false,
            line: 0,
        }
    }

    /// `-` is standard input.
    pub(super) fn of_file(path: &Path) -> Result<Self> {
        let mut words = Self { pending: VecDeque::new(), reads_stdin: path == "-", line: 0 };
        if !words.reads_stdin {
            let text = text::decode(&text::read_file(path)?)
                .map_err(|error| error.in_file(path.display()))?;
            (1..).zip(text.lines()).for_each(|(number, line)| words.split(line, number));
        }
        Ok(words)
    }

    /// As in pMARS, `$` or an empty word ends the source.
    pub(super) fn next(&mut self, stdin: &mut Stdin) -> Result<Option<OsString>> {
        while self.pending.is_empty()
            && self.reads_stdin
            && let Some(line) = stdin.line()?
        {
            self.line += 1;
            self.split(&text::decode(&line)?, self.line);
        }
        let Some((word, line)) = self.pending.pop_front() else { return Ok(None) };
        self.line = line;
        Ok(Some(word).filter(|word| !word.is_empty() && word != "$"))
    }

    /// A word that starts with `;` begins a comment, and one that starts with `"` may hold blanks.
    fn split(&mut self, line: &str, number: usize) {
        let mut rest = line.trim_start();
        while !rest.is_empty() && !rest.starts_with(';') {
            let (word, after) = match rest.strip_prefix('"') {
                Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
                None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
            };
            self.pending.push_back((word.into(), number));
            rest = after.trim_start();
        }
    }
}
