//! Collects problems, and traces each back through the EQUs and FORs that it came from.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::problem::{Location, Problem, Severity, Site, SiteKind};
use super::source::Source;

/// Of each severity. Past this many, the file is not Redcode and more would not help.
const PROBLEMS_MAX: usize = 100;

/// A piece of the source text, and the way by which it reached the assembler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub start: u32,
    pub end: u32,
    pub via: Via,
}

impl Place {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32, via: Via::DIRECT }
    }

    /// Stretches to the end of `last`, if that is further on in the same text.
    pub fn through(self, last: Self) -> Self {
        if last.via == self.via { Self { end: self.end.max(last.end), ..self } } else { self }
    }
}

/// The innermost expansion around a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Via(u32);

impl Via {
    pub const DIRECT: Self = Self(u32::MAX);
}

pub(crate) struct Report<'a> {
    pub source: &'a Source,
    expansions: Vec<(SiteKind, Place)>,
    problems: Vec<Problem>,
    /// A fault is reported once, however often a FOR repeats it.
    seen: BTreeSet<(Severity, u32, u32)>,
    counts: [usize; 2],
    line_texts: BTreeMap<u32, Arc<str>>,
}

impl<'a> Report<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self {
            source,
            expansions: Vec::new(),
            problems: Vec::new(),
            seen: BTreeSet::new(),
            counts: [0; 2],
            line_texts: BTreeMap::new(),
        }
    }

    pub fn enter(&mut self, kind: SiteKind, site: Place) -> Via {
        self.expansions.push((kind, site));
        Via(self.expansions.len() as u32 - 1)
    }

    fn sites(&self, place: Place) -> impl Iterator<Item = &(SiteKind, Place)> {
        let site_of = |place: Place| self.expansions.get(place.via.0 as usize);
        std::iter::successors(site_of(place), move |(_, place)| site_of(*place))
    }

    /// The outermost use of an EQU that produced this text, or else the text itself.
    pub fn call_site(&self, place: Place) -> Place {
        let calls = self.sites(place).filter(|(kind, _)| *kind == SiteKind::Equ);
        calls.last().map_or(place, |&(_, call)| call)
    }

    pub fn line_number(&self, offset: u32) -> u32 {
        self.source.line_number(offset)
    }

    pub fn error(&mut self, place: Place, message: impl Into<String>) {
        self.add(Severity::Error, place, || message.into());
    }

    pub fn warn(&mut self, place: Place, message: impl Into<String>) {
        self.add(Severity::Warning, place, || message.into());
    }

    /// Calls `message` only if the problem will be shown, since a suggestion takes a search.
    pub fn add(&mut self, severity: Severity, place: Place, message: impl FnOnce() -> String) {
        let count = self.counts[severity as usize];
        if count > PROBLEMS_MAX
            || !self.seen.insert((severity, place.start, self.call_site(place).start))
        {
            return;
        }
        if count == PROBLEMS_MAX {
            return self
                .about_file(severity, &format!("more {severity}s follow; they are not shown"));
        }
        self.counts[severity as usize] += 1;
        self.push(severity, place, message());
    }

    /// The error that ends the assembly, which is shown whatever came before.
    pub fn fatal(&mut self, place: Place, message: &str) {
        self.counts[Severity::Error as usize] += 1;
        self.push(Severity::Error, place, message.into());
    }

    pub fn about_file(&mut self, severity: Severity, message: &str) {
        self.counts[severity as usize] += 1;
        self.problems.push(Problem::about_file(severity, message));
    }

    fn push(&mut self, severity: Severity, place: Place, message: String) {
        let sites: Vec<_> = self.sites(place).cloned().collect();
        let through = sites
            .into_iter()
            .map(|(kind, site)| Site { kind, location: self.locate(site) })
            .collect();
        let location = Some(self.locate(place));
        self.problems.push(Problem { severity, message, location, through });
    }

    fn locate(&mut self, place: Place) -> Location {
        let line = self.source.line_number(place.start);
        let range = self.source.lines[line as usize - 1].range.clone();
        let span =
            place.start as usize - range.start..range.end.min(place.end as usize) - range.start;
        let text = self.line_texts.entry(line).or_insert_with(|| self.source.text[range].into());
        Location { line, text: Arc::clone(text), span }
    }

    pub fn has_errors(&self) -> bool {
        self.counts[Severity::Error as usize] > 0
    }

    /// In source order, with those about the whole file last.
    pub fn finish(mut self) -> Vec<Problem> {
        self.problems.sort_by_key(|problem| {
            problem.location.as_ref().map_or((u32::MAX, 0), |at| (at.line, at.span.start))
        });
        self.problems
    }
}
