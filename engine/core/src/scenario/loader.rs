//! What a game has at hand while it checks a scenario: the lines of its values, and its data files.

use std::{collections::BTreeMap, ops::Range, path::Path};

use serde::de::DeserializeOwned;

use super::{
    Source,
    outline::{self, Node},
    overrides::{self, Splice, Written},
    reading,
};
use crate::{Error, Problem, Result, text};

/// More than this is noise, and finding each one's line takes time.
const PROBLEMS_MAX: usize = 50;
/// The most that a scenario's data files may hold together.
const DATA_BYTES_MAX: usize = 256 << 20;

/// Where a data file may come from, besides the scenario's own [`Source`].
#[derive(Clone, Copy)]
pub(super) enum Disk<'a> {
    Closed,
    Under(&'a Path),
    /// The working folder, for a path that one of these overrides spells out.
    NamedIn(&'a [&'a str]),
}

/// Given to [`Game::load`](crate::Game::load).
pub struct Loader<'a> {
    source: Source,
    shown_as: &'a str,
    disk: Disk<'a>,
    files_used: BTreeMap<String, Vec<u8>>,
    /// The source's text with the overrides spliced in.
    pub(super) text: String,
    pub(super) root: Node,
    splices: Vec<Splice>,
    /// The overrides that fit nothing so far, with why. An included file may yet have their paths.
    unplaced: Vec<(String, Problem)>,
    problems: Vec<Problem>,
    pub(super) warnings: Vec<Problem>,
}

impl<'a> Loader<'a> {
    pub(super) fn new(source: Source, shown_as: &'a str, disk: Disk<'a>) -> Result<Self> {
        let text = source.text.clone();
        let root = outline::parse(&text).map_err(|problem| problem.in_file(shown_as))?;
        let overrides = source.overrides.clone();
        let mut loader = Self {
            source,
            shown_as,
            disk,
            files_used: BTreeMap::new(),
            text,
            root,
            splices: Vec::new(),
            unplaced: Vec::new(),
            problems: Vec::new(),
            warnings: Vec::new(),
        };
        loader.place(overrides).map_err(|problem| problem.in_file(shown_as))?;
        Ok(loader)
    }

    fn place(&mut self, overrides: Vec<String>) -> Result<(), Problem> {
        for assignment in overrides {
            match overrides::apply(&assignment, &self.root, &mut self.text, &mut self.splices) {
                Ok(()) => self.root = outline::parse(&self.text)?,
                Err(problem) => self.unplaced.push((assignment, problem.in_file(self.shown_as))),
            }
        }
        Ok(())
    }

    /// Reads the scenario again as if its map `field` also held these entries, each a key and the
    /// data file that has its value. Overrides reach into them, and a fault in one is shown in its
    /// file. A failure is reported, and gives `None`.
    pub fn include<T: DeserializeOwned>(
        &mut self,
        field: &str,
        entries: &[(String, String)],
    ) -> Option<T> {
        if !self.root.follow(&self.text, field).rest.is_empty() {
            self.place(vec![format!("{field}={{}}")]).ok()?;
        }
        let mut end = overrides::End::of(self.root.follow(&self.text, field).node.unwrapped());
        for (key, file) in entries {
            let bytes = self
                .try_read(file)
                .map_err(|error| {
                    // The outline is stale, and has no place to point at.
                    self.push(Problem::new(error.to_string()).in_file(self.shown_as));
                })
                .ok()?;
            let included = text::decode(&bytes)
                .map_err(|error| Problem::new(error.to_string()))
                .and_then(|contents| {
                    overrides::include(end, key, file, contents, &mut self.text, &mut self.splices)
                });
            end = included.map_err(|problem| self.report_in_file(file, problem)).ok()?;
        }
        // Each file is sound alone, so only a limit of size or nesting can be passed here.
        let parsed = outline::parse(&self.text).map_err(|problem| {
            let message = format!("with the files that it includes: {}", problem.message);
            self.push(Problem::new(message).in_file(self.shown_as));
        });
        self.root = parsed.ok()?;
        let overrides = self.unplaced.drain(..).map(|(assignment, _)| assignment).collect();
        self.place(overrides).map_err(|problem| self.push(problem.in_file(self.shown_as))).ok()?;
        reading::deserialize(self)
    }

    /// Reports a fault in the value at `path`, written as for `--set`: `teams.1.units.0.count`.
    /// If the file leaves that value out, the caret goes to the nearest thing that it has.
    pub fn report(&mut self, path: &str, problem: Problem) {
        if !self.is_saturated() {
            let span = self.root.follow(&self.text, path).node.headline();
            self.report_at(span, problem);
        }
    }

    /// Reports a fault in the data file `file`; `problem` carries its own place in that file.
    pub fn report_in_file(&mut self, file: &str, problem: Problem) {
        self.push(self.in_data_file(file, problem));
    }

    /// Like [`report`](Self::report), for what is probably a mistake but lets the scenario run.
    /// `check` shows it.
    pub fn warn(&mut self, path: &str, problem: Problem) {
        let span = self.root.follow(&self.text, path).node.headline();
        self.warnings.push(self.placed(span, problem));
    }

    /// Like [`warn`](Self::warn), in the data file `file`.
    pub fn warn_in_file(&mut self, file: &str, problem: Problem) {
        self.warnings.push(self.in_data_file(file, problem));
    }

    fn in_data_file(&self, file: &str, problem: Problem) -> Problem {
        match self.disk {
            Disk::Under(folder) => problem.in_file(folder.join(file).display()),
            _ => problem.in_file(file),
        }
    }

    /// Whether so many faults have been reported that further ones are dropped. A game can then
    /// spare itself the search for advice.
    pub fn is_saturated(&self) -> bool {
        self.problems.len() > PROBLEMS_MAX
    }

    /// Reads the data file that the value at `path` names, relative to the scenario, and keeps a
    /// copy for replays. A failure is reported, and gives `None`.
    pub fn read(&mut self, path: &str, file: &str) -> Option<Vec<u8>> {
        self.try_read(file).map_err(|error| self.report(path, Problem::new(error.to_string()))).ok()
    }

    /// Like [`read`](Self::read), but a failure is the caller's to report, as when another data
    /// file names this one.
    pub fn try_read(&mut self, file: &str) -> Result<Vec<u8>> {
        let kept = self.files_used.get(file).or(self.source.files.get(file)).cloned();
        let bytes = match (kept, self.disk) {
            (Some(bytes), _) => Ok(bytes),
            // Scenarios written on Windows separate folders with a backslash.
            (None, Disk::Under(folder)) => text::read_file(&folder.join(file.replace('\\', "/"))),
            (None, Disk::NamedIn(overrides))
                if overrides.iter().any(|given| overrides::spells_out(given, file)) =>
            {
                text::read_file(Path::new(file))
            }
            (None, _) => {
                Err(Error::bad_input("the file does not come with the scenario").in_file(file))
            }
        }?;
        if !self.files_used.contains_key(file) {
            if self.files_used.values().map(Vec::len).sum::<usize>() + bytes.len() > DATA_BYTES_MAX
            {
                let message = format!(
                    "the data files together are over the limit of {} MiB",
                    DATA_BYTES_MAX >> 20
                );
                return Err(Error::bad_input(message));
            }
            self.files_used.insert(file.to_owned(), bytes.clone());
        }
        Ok(bytes)
    }

    /// The folder of the scenario's file, for a path that is not data, such as a player's program.
    /// `None` for a scenario from a replay or from text, which must start no program.
    pub fn folder(&self) -> Option<&Path> {
        if let Disk::Under(folder) = self.disk { Some(folder) } else { None }
    }

    /// A bare word that `--set` added may be an enum's variant or text, and only reading tells.
    /// If `span` is such a word, puts it in quotes.
    pub(super) fn quote_override(&mut self, span: Range<usize>) -> bool {
        let written = overrides::trace(&self.splices, span.clone());
        let is_bare =
            written.is_last && !self.text[span.clone()].contains(['"', '\\', '(', '[', '{']);
        let Some(assignment) = written.assignment.filter(|_| is_bare) else { return false };
        overrides::quote_word(span, assignment.to_owned(), &mut self.text, &mut self.splices);
        outline::parse(&self.text).map(|root| self.root = root).is_ok()
    }

    pub(super) fn report_at(&mut self, span: Range<usize>, problem: Problem) {
        self.push(self.placed(span, problem));
    }

    /// Shows a span of the edited text in the file that has it, as that was written.
    fn placed(&self, span: Range<usize>, mut problem: Problem) -> Problem {
        let Written { file, span, assignment, .. } = overrides::trace(&self.splices, span);
        if let Some(assignment) = assignment {
            problem.message = format!("--set {assignment}: {}", problem.message);
        }
        match file {
            Some((name, contents)) => self.in_data_file(name, problem.at(contents, span)),
            None => problem.in_file(self.shown_as).at(&self.source.text, span),
        }
    }

    fn push(&mut self, problem: Problem) {
        if self.problems.len() == PROBLEMS_MAX {
            self.problems
                .push(Problem::new("further problems are not listed").in_file(self.shown_as));
        } else if !self.is_saturated() {
            self.problems.push(problem);
        }
    }

    pub(super) fn finish<T>(mut self, loaded: Option<T>) -> Result<(T, Source)> {
        self.problems.splice(0..0, self.unplaced.drain(..).map(|(_, problem)| problem));
        match loaded {
            _ if !self.problems.is_empty() => Err(self.problems.into()),
            Some(loaded) => Ok((loaded, Source { files: self.files_used, ..self.source })),
            None => Err(Error::broken_game("the game refused the scenario without a reason")
                .in_file(self.shown_as)),
        }
    }
}
