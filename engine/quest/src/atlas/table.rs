//! CSV as spreadsheets save it, with errors that name the row and the column.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

use csv::{ReaderBuilder, StringRecord};
use tickwright_core::{Problem, text};

/// The most columns that are searched for what nothing reads.
const UNREAD_MAX: usize = 100;

/// The rows of a CSV file that are not blank. The separator may be a comma, a semicolon or a tab.
#[derive(Debug, Default)]
pub struct Table {
    file: String,
    text: String,
    separator: u8,
    quoting: bool,
    /// Each with the offset of its first byte.
    records: Vec<(usize, StringRecord)>,
}

impl Table {
    /// Reads standard CSV. `file` names it in problems.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Problem> {
        Self::new(file, bytes, true)
    }

    /// Reads a file in which every separator splits, and quotes protect nothing.
    pub fn split(file: &str, bytes: &[u8]) -> Result<Self, Problem> {
        Self::new(file, bytes, false)
    }

    fn new(file: &str, bytes: &[u8], quoting: bool) -> Result<Self, Problem> {
        let fail = |cause: &dyn Display| Problem::new(cause.to_string()).in_file(file);
        let text = text::decode(bytes).map_err(|cause| fail(&cause))?;
        let mut lines = text.lines().filter(|line| !line.trim().is_empty());
        // Excel's `sep=;` line names the separator, and so holds it once.
        let first = lines.next().unwrap_or_default();
        let count = |separator: &u8| first.bytes().filter(|byte| byte == separator).count();
        let separator = [b'\t', b';', b','].into_iter().max_by_key(count).unwrap_or(b',');
        let mut reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .quoting(quoting)
            .from_reader(text.as_bytes());
        let mut records = Vec::new();
        let mut record = StringRecord::new();
        while reader.read_record(&mut record).map_err(|cause| fail(&cause))? {
            let is_hint = records.is_empty() && record[0].to_ascii_lowercase().starts_with("sep=");
            if !is_hint && record.iter().any(|cell| !bare(cell).is_empty()) {
                // The reader's position is before any empty lines that it skipped.
                let from = record.position().map_or(0, |position| position.byte() as usize);
                let start = text.len() - text[from..].trim_start_matches('\n').len();
                records.push((start, record.clone()));
            }
        }
        let table = Self { file: file.to_owned(), text, separator, quoting, records };
        let unclosed = table.rows().find_map(|row| {
            let column = if quoting { row.runaway_quote() } else { row.lone_quote() }?;
            Some(row.problem(column, "this cell's opening quote is never closed"))
        });
        match unclosed {
            Some(problem) => Err(problem.with_help("end the cell with `\"`".to_owned())),
            None => Ok(table),
        }
    }

    /// Every row, the headings included.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.records.iter().map(|(start, record)| Row { table: self, start: *start, record })
    }

    /// The rows after the first.
    pub fn body(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.rows().skip(1)
    }

    /// The column that has this heading, in any letter case.
    pub fn column(&self, heading: &str) -> Option<usize> {
        let (_, headings) = self.records.first()?;
        let spelling = |text: &str| bare(text).to_lowercase().replace("colour", "color");
        let wanted = spelling(heading);
        headings.iter().position(|cell| spelling(cell) == wanted)
    }

    /// The columns that have these headings, all of which must be there.
    pub fn columns<const N: usize>(&self, headings: [&str; N]) -> Result<[usize; N], Problem> {
        match headings.iter().find(|heading| self.column(heading).is_none()) {
            None => Ok(headings.map(|heading| self.column(heading).unwrap_or_default())),
            Some(missing) => {
                let message = format!("no column has the heading `{missing}`");
                let problem = match self.rows().next() {
                    Some(row) => row.problem(row.width(), message),
                    None => self.problem(message),
                };
                Err(problem.with_help(format!("the first row needs `{}`", headings.join(","))))
            }
        }
    }

    /// A problem for each column that holds something, but is not that of one of `headings`.
    pub fn unread(&self, headings: &[&str]) -> Vec<Problem> {
        let Some(first) = self.rows().next() else { return Vec::new() };
        let read: Vec<usize> = headings.iter().filter_map(|heading| self.column(heading)).collect();
        let others = (0..first.width()).filter(|column| !read.contains(column)).take(UNREAD_MAX);
        let filled = others.filter(|&column| self.body().any(|row| !row.word(column).is_empty()));
        let problem = |column| {
            let heading = first.word(column);
            let (why, help) = match heading {
                "" => ("it has no heading".to_owned(), None),
                _ if self.column(heading).is_some_and(|twin| read.contains(&twin)) => {
                    (format!("an earlier one has the heading `{heading}`"), None)
                }
                _ => (
                    format!("the heading `{heading}` is unknown"),
                    text::suggest(heading, headings.iter().copied()),
                ),
            };
            first.problem(column, format!("this column is ignored: {why}")).with_help(help)
        };
        filled.map(problem).collect()
    }

    /// A problem with the file as a whole.
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::new(message).in_file(&self.file)
    }

    /// A problem under `heading` in a row of the [body](Self::body).
    pub(crate) fn problem_in(&self, row: usize, heading: &str, message: impl Display) -> Problem {
        match self.body().nth(row) {
            Some(row) => row.problem(self.column(heading).unwrap_or_default(), message),
            None => self.problem(message.to_string()),
        }
    }
}

/// A cell without the spaces and quotes around it.
fn bare(cell: &str) -> &str {
    cell.trim().trim_matches('"').trim()
}

/// One row of a [`Table`]. Columns count from 0, and from 1 in messages.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    table: &'a Table,
    start: usize,
    record: &'a StringRecord,
}

impl<'a> Row<'a> {
    /// How many cells it has, without the empty ones at its end.
    pub fn width(&self) -> usize {
        self.record.len()
            - self.record.iter().rev().take_while(|cell| bare(cell).is_empty()).count()
    }

    /// A cell's text without the spaces around it; empty if there is no such cell.
    pub fn text(&self, column: impl Into<Option<usize>>) -> &'a str {
        column.into().and_then(|column| self.record.get(column)).unwrap_or_default().trim()
    }

    /// A cell that holds a name or a number, without the quotes around it either.
    pub fn word(&self, column: impl Into<Option<usize>>) -> &'a str {
        bare(self.text(column))
    }

    /// Several cells as they were before their separators split them.
    pub fn joined(&self, columns: RangeInclusive<usize>) -> String {
        let cells: Vec<&str> = columns.filter_map(|column| self.record.get(column)).collect();
        cells.join(&char::from(self.table.separator).to_string())
    }

    /// A whole number within `range`.
    pub fn number<N>(&self, column: usize, range: RangeInclusive<N>) -> Result<N, Problem>
    where
        N: FromStr + PartialOrd + Display,
    {
        let word = self.word(column);
        // A spreadsheet may format whole numbers as `12.0`.
        let whole = word.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|b| b == b'0'));
        let number = whole.map_or(word, |(whole, _)| whole).parse().ok();
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            let (least, most) = (range.start(), range.end());
            let found = match word {
                "" => "nothing".to_owned(),
                _ => format!("`{}`", word.chars().take(40).collect::<String>()),
            };
            self.problem(column, format!("expected a number from {least} to {most}, found {found}"))
        })
    }

    /// The column of a quoted cell that would swallow the rows under it: its quote is closed by
    /// nothing, or on a later line by one that ends no cell.
    fn runaway_quote(&self) -> Option<usize> {
        let ends = [char::from(self.table.separator), '\n'];
        let mut rest = &self.table.text[self.start..];
        for column in 0..self.record.len() {
            let mut has_lines = false;
            // A doubled quote reads as one that closes and one that opens.
            while let Some(inside) = rest.strip_prefix('"') {
                let Some((quoted, after)) = inside.split_once('"') else { return Some(column) };
                (has_lines, rest) = (has_lines || quoted.contains('\n'), after);
            }
            let (tail, next) = rest.split_once(ends).unwrap_or((rest, ""));
            if has_lines && !tail.trim().is_empty() {
                return Some(column);
            }
            rest = next;
        }
        None
    }

    /// Where quotes protect nothing: the column whose text begins with the row's last, odd quote.
    fn lone_quote(&self) -> Option<usize> {
        let (mut count, mut last) = (0, 0);
        for (column, cell) in self.record.iter().enumerate().filter(|(_, it)| it.contains('"')) {
            (count, last) = (count + cell.matches('"').count(), column);
        }
        let text = self.text(last).strip_prefix('"')?;
        (count % 2 == 1 && !text.is_empty() && !text.contains('"')).then_some(last)
    }

    /// A problem that names this row and the column, with a caret under the cell.
    pub fn problem(&self, column: usize, message: impl Display) -> Problem {
        let Table { text, separator, quoting, .. } = self.table;
        let line = text[self.start..].lines().next().unwrap_or_default();
        let mut in_quotes = false;
        let mut ends = line.bytes().enumerate().filter_map(|(offset, byte)| {
            in_quotes ^= *quoting && byte == b'"';
            (byte == *separator && !in_quotes).then_some(offset)
        });
        let from = match column {
            0 => 0,
            _ => ends.nth(column - 1).map_or(line.len(), |end| end + 1),
        };
        let span = self.start + from..self.start + ends.next().unwrap_or(line.len());
        let row = text[..self.start].bytes().filter(|&byte| byte == b'\n').count() + 1;
        self.table.problem(format!("row {row}, column {}: {message}", column + 1)).at(text, span)
    }
}
