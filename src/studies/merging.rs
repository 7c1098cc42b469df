//! Putting shards together, from their rows or their totals.

use std::{
    fs::File,
    io::Read,
    ops::Range,
    path::{Path, PathBuf},
};

use tickwright_core::{Error, Problem, Result};

use super::{
    Finished, check_page_name,
    plan::Plan,
    rows::{Manifest, Point, Reader, RowFile, cannot_read},
    summary::Summary,
    totals::{OPENING, Totals},
};
use crate::{console::hex, files::check_outputs};

/// Files that are known to make one whole study.
pub(crate) struct Merge {
    plan: Plan,
    parts: Vec<Part>,
}

struct Part {
    path: PathBuf,
    /// With the count of runs at each point.
    manifest: Manifest,
    totals: Option<Vec<Summary>>,
    /// Open from its first row to its last.
    reader: Option<Reader>,
    hash: u64,
}

impl Merge {
    /// Reads what each file is of, and refuses strangers, gaps and overlaps.
    pub(crate) fn open(paths: &[PathBuf]) -> Result<Self> {
        let mut parts = paths.iter().map(|path| Part::open(path)).collect::<Result<Vec<_>>>()?;
        for part in &parts[1..] {
            let (first, plan) = (parts[0].path.display(), &part.manifest.plan);
            if let Some(difference) = plan.difference(&parts[0].manifest.plan) {
                return Err(
                    part.fault(format!("cannot be merged with {first}: it is {difference}"))
                );
            }
        }
        if let [_, _, ..] = parts[..]
            && let Some(part) = parts.iter().find(|part| part.manifest.plan.precision.is_some())
        {
            return Err(part.fault("a sweep that stopped at a precision is no shard".to_owned()));
        }
        parts.sort_by_key(|part| part.manifest.plan.part.start);
        let wholes = || parts.iter().map(|part| &part.manifest.plan.seeds);
        let seeds = wholes().fold(wholes().next().cloned().unwrap_or_default(), |all, one| {
            all.start.min(one.start)..all.end.max(one.end)
        });

        let (mut problems, mut covered, mut before) = (Vec::new(), seeds.start, Path::new(""));
        let gap = |from, to| {
            let Range { start, end } = seeds;
            Problem::new(format!("a gap: no file has seeds {from}..{to} of {start}..{end}"))
        };
        for Part { path, manifest, .. } in &parts {
            let Range { start, end } = manifest.plan.part;
            if start > covered {
                problems.push(gap(covered, start));
            } else if start < covered {
                let (to, other) = (covered.min(end), before.display());
                let message = format!("an overlap: seeds {start}..{to} are also in {other}");
                problems.push(Problem::new(message).in_file(path.display()));
            }
            if end > covered {
                (covered, before) = (end, path);
            }
        }
        problems.extend((covered < seeds.end).then(|| gap(covered, seeds.end)));
        if !problems.is_empty() {
            return Err(problems.into());
        }
        let plan = Plan { part: seeds.clone(), seeds, ..parts[0].manifest.plan.clone() };
        Ok(Self { plan, parts })
    }

    pub(crate) fn runs(&self) -> u64 {
        let each = |part: &Part| (0..self.plan.points()).map(|at| part.manifest.runs(at)).collect();
        self.parts.iter().flat_map::<Vec<_>, _>(each).fold(0, u64::saturating_add)
    }

    /// Counts every row again, and checks each file against its hash.
    pub(crate) fn run(
        self,
        out: &Option<PathBuf>,
        report: &Option<PathBuf>,
        mut progress: impl FnMut() -> Result<()>,
    ) -> Result<Finished> {
        let Self { plan, mut parts } = self;
        if let Some(part) = parts.iter().find(|part| part.totals.is_some() && out.is_some()) {
            return Err(part.fault("the file has totals, and no rows for --out".to_owned()));
        }
        let sources = Vec::from_iter(parts.iter().map(|part| part.path.clone()));
        let sources = sources.iter().map(PathBuf::as_path).chain([Path::new(&plan.scenario)]);
        let sources = Vec::from_iter(sources);
        check_outputs([out, report], &sources)?;
        check_page_name(report.as_deref())?;
        let mut rows =
            out.as_ref().map(|path| RowFile::afresh(path, &sources, &plan)).transpose()?;

        let mut summaries = Vec::new();
        for number in 0..plan.points() {
            let point = Point::new(&plan, number);
            let mut summary = Summary::new(plan.sides(number).len(), report.is_some());
            for part in &mut parts {
                if let Some(totals) = &part.totals {
                    summary.merge(&totals[number]);
                    continue;
                }
                let before = summary.tally.hash;
                let mut reader = part.reader.take().map_or_else(|| Reader::open(&part.path), Ok)?;
                let own = &part.manifest.plan;
                for seed in own.part.clone().take(part.manifest.runs(number) as usize) {
                    let run = reader.next(own, &point)?.filter(|run| run.seed == seed);
                    let missing = || format!("the row of seed {seed} is missing or out of order");
                    let run = run.ok_or_else(|| reader.fault(missing()))?;
                    summary.add(&run);
                    if let Some(rows) = &mut rows {
                        rows.push(&plan, &point, &run);
                        rows.write_if_due()?;
                    }
                    progress()?;
                }
                part.hash = part.hash.wrapping_add(summary.tally.hash.wrapping_sub(before));
                if number + 1 < plan.points() {
                    part.reader = Some(reader);
                } else if reader.next(own, &point)?.is_some() {
                    return Err(reader.fault("a row follows the sweep's last".to_owned()));
                } else if hex(part.hash) != part.manifest.hash {
                    return Err(part.fault("the rows have been changed: their hash differs".into()));
                }
            }
            summaries.push(summary);
        }
        let finished = Finished { plan: plan.clone(), summaries, rows: None };
        rows.map_or(Ok(()), |rows| rows.finish(&finished))?;
        report.as_ref().map_or(Ok(()), |path| finished.write_report(path, &sources))?;
        Ok(finished)
    }
}

impl Part {
    fn open(path: &Path) -> Result<Self> {
        let failed = |cause| cannot_read(path, cause);
        if !path.metadata().map_err(failed)?.is_file() {
            return Err(Problem::new("this is not a regular file").in_file(path.display()).into());
        }
        let mut opening = Vec::new();
        let file = File::open(path).map_err(failed)?;
        file.take(OPENING.len() as u64).read_to_end(&mut opening).map_err(failed)?;
        let (manifest, totals) = if opening == OPENING.as_bytes() {
            let Totals { plan, points } = Totals::read(path)?;
            (Manifest::new(&plan, &points), Some(points.into_owned()))
        } else {
            (Manifest::read(path)?, None)
        };
        let part = Self { path: path.to_owned(), manifest, totals, reader: None, hash: 0 };
        if !part.totals.iter().flatten().all(|point| part.manifest.plan.is_enough(&point.tally)) {
            return Err(part.fault("its sweep is not finished: run that command again".to_owned()));
        }
        Ok(part)
    }

    fn fault(&self, message: String) -> Error {
        Problem::new(message).in_file(self.path.display()).into()
    }
}
