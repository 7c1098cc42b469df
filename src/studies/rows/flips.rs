//! `compare --flips`: a row for each seed whose result changed.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
};

use serde_json::{Value, json};
use tickwright_core::Result;

use super::{Column, Kind, flat::Cell, parquet, text::csv_text};
use crate::{
    console::write_json_line,
    files::{Draft, cannot_write, has_extension},
    studies::Flip,
};

pub(crate) struct FlipFile<'a> {
    path: &'a Path,
    /// Of the results.
    names: &'a [String],
    draft: Draft,
    sink: Sink,
}

enum Sink {
    Json(BufWriter<File>),
    Csv(BufWriter<File>),
    Parquet(Box<parquet::Writer>),
}

impl<'a> FlipFile<'a> {
    pub(crate) fn create(path: &'a Path, sources: &[&Path], names: &'a [String]) -> Result<Self> {
        let (draft, file) = Draft::anew(path, sources)?;
        let sink = if has_extension(path, "parquet") {
            let columns = [("seed", Kind::Seed), ("a", Kind::Text), ("b", Kind::Text)];
            let columns = columns.map(|(name, kind)| Column { name: name.to_owned(), kind });
            let writer = parquet::Writer::new(file, columns.into());
            writer.map(|writer| Sink::Parquet(writer.into())).map_err(parquet::as_io)
        } else if has_extension(path, "csv") {
            // DuckDB expects quotes only if the first lines have some.
            let has_quotes = names.iter().any(|name| csv_text(name).starts_with('"'));
            let heading = if has_quotes { r#"seed,"a","b""# } else { "seed,a,b" };
            let mut out = BufWriter::new(file);
            writeln!(out, "{heading}").map(|()| Sink::Csv(out))
        } else {
            Ok(Sink::Json(BufWriter::new(file)))
        };
        Ok(Self { path, names, draft, sink: sink.map_err(|cause| cannot_write(path, &cause))? })
    }

    pub(crate) fn push(&mut self, flip: Flip) -> Result<()> {
        let [a, b] = flip.results.map(|result| self.names[result].as_str());
        let written = match &mut self.sink {
            Sink::Json(out) => write_json_line(out, &flip_json(flip, self.names)),
            Sink::Csv(out) => writeln!(out, "{},{},{}", flip.seed, csv_text(a), csv_text(b)),
            Sink::Parquet(writer) => {
                let cells = [Cell::Seed(flip.seed), Cell::Text(a.into()), Cell::Text(b.into())];
                let pushed = writer.push(|table| cells.into_iter().for_each(table.next_row()));
                pushed.map_err(parquet::as_io)
            }
        };
        written.map_err(|cause| cannot_write(self.path, &cause))
    }

    pub(crate) fn finish(self) -> Result<()> {
        let written: io::Result<()> = match self.sink {
            Sink::Json(mut out) | Sink::Csv(mut out) => out.flush(),
            Sink::Parquet(writer) => writer.finish(None).map_err(parquet::as_io),
        };
        written.map_err(|cause| cannot_write(self.path, &cause))?;
        self.draft.publish()
    }
}

pub(crate) fn flip_json(Flip { seed, results: [a, b] }: Flip, names: &[String]) -> Value {
    json!({ "seed": seed, "a": names[a], "b": names[b] })
}
