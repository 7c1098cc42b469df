//! Reads rows back, one at a time. The format is told from the contents.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use tickwright_core::{Error, Problem, Result, RunResult, text};

use super::{
    Point, cannot_read,
    flat::{self, Column},
    manifest::ROW_BYTES_MAX,
    margin::FILLER,
    parquet,
    text::{ReadRow, csv_cell},
};
use crate::studies::plan::Plan;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const RECODED_BYTES_MAX: u64 = 32 << 20;

pub(crate) struct Reader {
    path: PathBuf,
    source: Source,
    /// Its offsets are then not the file's.
    is_copy: bool,
    /// Of the last row read; for Parquet, its number.
    line: u64,
    /// The offset after that row, if it is whole and has no manifest.
    end: Option<u64>,
}

enum Source {
    Json { file: BufReader<File>, line: Vec<u8>, offset: u64 },
    Csv { file: Box<csv::Reader<File>>, record: csv::StringRecord, columns: Vec<(usize, Column)> },
    Parquet(Box<parquet::Rows>),
}

pub(super) enum Format {
    Json,
    Csv,
    Parquet,
}

/// Opens a file of rows, or a copy in UTF-8 if it was saved again in another encoding or with bare
/// carriage returns. Says whether it is a copy. A large file is taken as it is.
pub(super) fn open_as_utf8(path: &Path) -> io::Result<(File, bool)> {
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    if file.metadata()?.len() <= RECODED_BYTES_MAX && path.is_file() {
        file.read_to_end(&mut bytes)?;
        file.rewind()?;
    }
    // A killed sweep may end in the middle of a character.
    let is_utf8 = str::from_utf8(&bytes).err().is_none_or(|fault| fault.error_len().is_none());
    let has_bare_returns = bytes.contains(&b'\r') && !bytes.contains(&b'\n');
    let is_foreign = (!is_utf8 || has_bare_returns) && !bytes.starts_with(b"PAR1");
    let Some(Ok(text)) = is_foreign.then(|| text::decode(&bytes)) else { return Ok((file, false)) };
    let mut copy = tempfile::tempfile()?;
    copy.write_all(text.as_bytes())?;
    copy.rewind()?;
    Ok((copy, true))
}

/// Leaves the file at its first row or heading.
pub(super) fn format_of(file: &mut File) -> io::Result<Format> {
    let mut start = Vec::new();
    file.take(64).read_to_end(&mut start)?;
    let text = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&start);
    file.seek(SeekFrom::Start((start.len() - text.len()) as u64))?;
    Ok(match text.trim_ascii_start() {
        [b'P', b'A', b'R', b'1', ..] => Format::Parquet,
        [b'{', ..] => Format::Json,
        _ => Format::Csv,
    })
}

/// With the delimiter that follows the heading's first name.
pub(super) fn dialect_of(file: &mut File) -> io::Result<csv::ReaderBuilder> {
    let mut start = Vec::new();
    file.take(256).read_to_end(&mut start)?;
    file.seek(SeekFrom::Current(-(start.len() as i64)))?;
    let delimiter = start.into_iter().find(|byte| b",;\t|".contains(byte)).unwrap_or(b',');
    let mut dialect = csv::ReaderBuilder::new();
    dialect.flexible(true).delimiter(delimiter);
    Ok(dialect)
}

pub(super) fn place_of(heading: &csv::StringRecord, wanted: &str) -> Option<usize> {
    let alike = || heading.iter().position(|name| name.trim().eq_ignore_ascii_case(wanted));
    heading.iter().position(|name| name == wanted).or_else(alike)
}

/// Where in a row of CSV each column is.
fn places(heading: &csv::StringRecord, plan: &Plan) -> Result<Vec<(usize, Column)>, String> {
    let mut exact = HashMap::new();
    for (place, name) in heading.iter().enumerate() {
        exact.entry(name).or_insert(place);
    }
    let find = |name: &str| exact.get(name).copied().or_else(|| place_of(heading, name));
    let place = |column: Column| match find(&column.name) {
        Some(place) => Ok((place, column)),
        None => Err(format!("the heading has no column `{}`", column.name)),
    };
    flat::columns(plan).into_iter().map(place).collect()
}

impl Reader {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let failed = |cause| cannot_read(path, cause);
        let (mut file, is_copy) = open_as_utf8(path).map_err(failed)?;
        let source = match format_of(&mut file).map_err(failed)? {
            Format::Json => Source::Json { file: BufReader::new(file), line: vec![], offset: 0 },
            Format::Csv => {
                let file = dialect_of(&mut file).map_err(failed)?.from_reader(file).into();
                Source::Csv { file, record: csv::StringRecord::new(), columns: Vec::new() }
            }
            Format::Parquet => Source::Parquet(
                parquet::Rows::open(file).map_err(|cause| cannot_read(path, cause))?.into(),
            ),
        };
        Ok(Self { path: path.to_owned(), source, is_copy, line: 0, end: None })
    }

    /// The next row, which is of `point`.
    pub(crate) fn next(&mut self, plan: &Plan, point: &Point) -> Result<Option<RunResult>> {
        let run =
            self.read(plan).and_then(|row| row.map(|it| it.into_run(plan, point)).transpose());
        run.map_err(|cause| self.fault(cause))
    }

    /// Where the row just read ends, if more rows can be written from there.
    pub(crate) fn end_of_plain_row(&self) -> Option<u64> {
        self.end.filter(|_| !self.is_copy)
    }

    /// A fault of the row just read.
    pub(crate) fn fault(&self, cause: String) -> Error {
        let unit = if matches!(self.source, Source::Parquet(_)) { "row" } else { "line" };
        Problem::new(format!("{unit} {}: {cause}", self.line)).in_file(self.path.display()).into()
    }

    fn read(&mut self, plan: &Plan) -> Result<Option<ReadRow>, String> {
        const MISFIT: &str = "the row does not fit the sweep's columns";
        match &mut self.source {
            Source::Json { file, line, offset } => {
                line.clear();
                while line.trim_ascii().is_empty() {
                    line.clear();
                    self.line += 1;
                    let read = file.by_ref().take(ROW_BYTES_MAX).read_until(b'\n', line);
                    match read.map_err(|cause| cause.to_string())? {
                        0 => return Ok(None),
                        length => *offset += length as u64,
                    }
                }
                let row: ReadRow = serde_json::from_slice(line)
                    .map_err(|cause| cause.to_string().replace("line 1 ", ""))?;
                self.end = (row.sweep.is_none() && line.ends_with(b"\n")).then_some(*offset);
                Ok(Some(row))
            }
            Source::Csv { file, record, columns } => {
                if columns.is_empty() {
                    self.line = 1;
                    *columns = places(file.headers().map_err(|cause| cause.to_string())?, plan)?;
                }
                record.clear();
                while record.as_slice().trim().is_empty() {
                    self.line = file.position().line();
                    if !file.read_record(record).map_err(|cause| cause.to_string())? {
                        return Ok(None);
                    }
                }
                let [start, end] = [record.position().unwrap_or(file.position()), file.position()];
                self.line = start.line();
                let breaks = record.as_slice().bytes().filter(|&byte| byte == b'\n').count() as u64;
                let is_plain = record.get(columns.len()) == Some(FILLER);
                self.end = (is_plain && end.line() > start.line() + breaks).then_some(end.byte());
                let cells = columns.iter().map(|(place, column)| {
                    let field = record.get(*place).ok_or(MISFIT)?;
                    let misfit = || format!("`{field}` does not fit the column `{}`", column.name);
                    csv_cell(field, column.kind).ok_or_else(misfit)
                });
                Ok(Some(flat::read(plan, cells.collect::<Result<_, _>>()?).ok_or(MISFIT)?))
            }
            Source::Parquet(rows) => {
                self.line += 1;
                let cells = rows.next().map_err(|cause| cause.to_string())?;
                Ok(cells.map(|cells| flat::read(plan, cells).ok_or(MISFIT)).transpose()?)
            }
        }
    }
}
