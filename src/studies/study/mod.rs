//! A study under way: its totals so far, and the files that let it resume.

mod resuming;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

pub use resuming::explain;
pub(crate) use resuming::how_to_resume;
use tickwright_core::{Error, Games, Problem, Result, RunResult, Scenario, Sweep};

use super::{
    Finished, Options, Piece, Recipe, Table, Work, check_page_name,
    plan::Plan,
    precision::{next_look, runs_max},
    rows::{Point, RowFile},
    summary::Summary,
    totals::TotalsFile,
};
use crate::files::check_outputs;

/// Runs here with [`run`](Self::run), or elsewhere a [`Piece`] at a time. Dropped unfinished, it
/// leaves what is done in its files, for the same study to take up.
pub struct Study {
    games: Games,
    base: Scenario,
    options: Options,
    sources: Vec<PathBuf>,
    plan: Plan,
    summaries: Vec<Summary>,
    /// The first point that needs more runs.
    point: usize,
    done: u64,
    rows: Option<RowFile>,
    totals: Option<TotalsFile>,
    table: Option<Table>,
    /// The point and seed that the next work begins at.
    handed_out: (usize, u64),
    /// Pieces that came before their turn.
    early: BTreeMap<(usize, u64), Piece>,
}

/// Why a sweep ends before its last seed.
pub(super) enum Stop {
    Enough,
    Cancelled,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Study {
    /// Checks the options, every point and the files to write, and takes up any earlier work.
    pub fn new(games: &Games, scenario: &Scenario, options: Options) -> Result<Self> {
        if options.totals.is_some() && (options.out.is_some() || options.keeps_rows) {
            return Err(Problem::new("a study keeps either rows or only totals, not both").into());
        }
        let plan = Plan::new(games, scenario, &options)?;
        let sources = crate::sources::of(&options.path, scenario);
        let paths = Vec::from_iter(sources.iter().map(PathBuf::as_path));
        check_outputs([&options.out, &options.totals, &options.report], &paths)?;
        check_page_name(options.report.as_deref())?;

        let has_details = options.report.is_some() || options.totals.is_some();
        let blank = |point| Summary::new(plan.sides(point).len(), has_details);
        let mut summaries = Vec::from_iter((0..plan.points()).map(blank));
        let totals = match (&options.totals, &options.report) {
            (Some(path), _) => Some(TotalsFile::resume(path, &plan, &mut summaries)?),
            (None, Some(report)) if options.out.is_none() && !options.keeps_rows => {
                TotalsFile::beside(report, &plan, &mut summaries)?
            }
            _ => None,
        };
        let create = |path| RowFile::resumable(path, &paths, &plan);
        let rows = options.out.as_deref().map(create).transpose()?;
        let mut study = Self {
            games: games.clone(),
            base: scenario.clone(),
            table: options.keeps_rows.then(|| Table::new(&plan)),
            done: summaries.iter().map(|summary| summary.tally.runs).sum(),
            point: 0,
            rows: None,
            handed_out: (0, 0),
            early: BTreeMap::new(),
            options,
            sources,
            plan,
            summaries,
            totals: None,
        };
        study.advance();
        if let Some(totals) = totals {
            study.check_totals_repeat(totals.path())?;
            study.totals = Some(totals);
        }
        if let Some(mut rows) = rows {
            study.take_up(&mut rows)?;
            study.rows = Some(rows);
        }
        Ok(study)
    }

    /// How many points the grid has.
    pub fn points(&self) -> usize {
        self.plan.points()
    }

    /// The first that needs more runs.
    pub fn point(&self) -> usize {
        self.point
    }

    /// The scenario at one of them.
    pub fn scenario(&self, point: usize) -> Result<Scenario> {
        self.plan.vary.load(point, &self.games, &self.base, &self.options.path)
    }

    /// How many runs are counted, those of an earlier sitting included.
    pub fn done(&self) -> u64 {
        self.done
    }

    /// How many runs it takes at most.
    pub fn runs_max(&self) -> u64 {
        runs_max(self.plan.part.end - self.plan.part.start, self.plan.precision)
            * self.points() as u64
    }

    /// Whether it needs no more runs.
    pub fn is_done(&self) -> bool {
        self.point == self.points()
    }

    /// Where an interruption leaves the work.
    pub fn saved_in(&self) -> Option<&Path> {
        self.rows.as_ref().map_or(self.totals.as_ref().map(TotalsFile::path), RowFile::partial)
    }

    /// Runs on the current rayon pool. `go_on` is told how many runs are done, and cancels by
    /// returning false; then so does this.
    pub fn run(&mut self, mut go_on: impl FnMut(u64) -> bool + Send) -> Result<bool> {
        let has_metrics = self.recipe().has_metrics();
        while !self.is_done() {
            let (scenario, point) =
                (self.scenario(self.point)?, Point::new(&self.plan, self.point));
            let sweep = Sweep::new(&scenario, self.next_seed()..self.plan.part.end);
            let ended = sweep.with_metrics(has_metrics).run_reporting(|runs| {
                // The Ctrl-C that cancels may have killed a player, so these runs must not count.
                if !go_on(self.done) {
                    return Err(Stop::Cancelled);
                }
                let is_enough = runs.iter().any(|run| self.count(&point, run));
                self.save_if_due()?;
                if is_enough { Err(Stop::Enough) } else { Ok(()) }
            });
            match ended {
                Ok(_) | Err(Stop::Enough) => {}
                Err(Stop::Cancelled) => return self.save().map(|()| false),
                Err(Stop::Failed(error)) => return Err(error),
            }
        }
        Ok(go_on(self.done))
    }

    fn next_seed(&self) -> u64 {
        self.plan.part.start + self.summaries.get(self.point).map_or(0, |point| point.tally.runs)
    }

    /// Takes the next run, and says whether it was its point's last.
    #[inline]
    fn count(&mut self, point: &Point, run: &RunResult) -> bool {
        self.summaries[self.point].add(run);
        self.done += 1;
        if let Some(rows) = &mut self.rows {
            rows.push(&self.plan, point, run);
        }
        if let Some(table) = &mut self.table {
            table.push(&self.plan, point, run);
        }
        self.advance()
    }

    #[inline]
    fn advance(&mut self) -> bool {
        let before = self.point;
        while self.summaries.get(self.point).is_some_and(|at| self.plan.is_enough(&at.tally)) {
            self.point += 1;
        }
        self.point > before
    }

    fn save_if_due(&mut self) -> Result<()> {
        self.rows.as_mut().map_or(Ok(()), RowFile::write_if_due)?;
        if self.totals.as_ref().is_some_and(TotalsFile::is_due) { self.save() } else { Ok(()) }
    }

    fn save(&mut self) -> Result<()> {
        self.totals.as_mut().map_or(Ok(()), |totals| totals.save(&self.plan, &self.summaries))
    }

    /// What a worker needs, beside a point's scenario.
    pub fn recipe(&self) -> Recipe {
        Recipe {
            plan: self.plan.clone(),
            text: self.rows.as_ref().map(RowFile::text),
            keeps_rows: self.table.is_some(),
            has_details: self.summaries[0].details.is_some(),
        }
    }

    /// The next seeds to hand out, or `None` once all that may be needed have been.
    pub fn next_work(&mut self, seeds_max: u64) -> Option<Work> {
        let (point, start) = self.handed_out.max((self.point, self.next_seed()));
        if point >= self.points() {
            return None;
        }
        let (first, most) = (self.plan.part.start, self.runs_max() / self.points() as u64);
        // A piece is counted whole, so it must end wherever the study might.
        let look = self.plan.precision.map_or(most, |_| next_look(start - first).min(most));
        let end = start.saturating_add(seeds_max.max(1)).min(first + look);
        self.handed_out = if end == first + most { (point + 1, first) } else { (point, end) };
        Some(Work { point, seeds: start..end })
    }

    /// Takes a worker's answer, in any order. One that is not needed, or not again, is dropped.
    pub fn absorb(&mut self, piece: Piece) -> Result<()> {
        self.early.insert((piece.point, piece.first_seed), piece);
        while let wanted = (self.point, self.next_seed())
            && let Some(entry) = self.early.first_entry().filter(|entry| *entry.key() <= wanted)
        {
            let (place, piece) = entry.remove_entry();
            if place == wanted && !self.is_done() {
                self.summaries[self.point].merge(&piece.summary);
                self.done += piece.summary.tally.runs;
                self.rows.iter_mut().for_each(|rows| rows.extend(&piece.text));
                self.table.iter_mut().zip(piece.table).for_each(|(all, more)| all.append(more));
                self.advance();
                self.save_if_due()?;
            }
        }
        Ok(())
    }

    /// Completes the files, and writes the report.
    pub fn finish(self) -> Result<Finished> {
        let (finished, written) = self.conclude()?;
        written.map(|()| finished)
    }

    /// Like [`finish`](Self::finish), but gives the results even if a file cannot be written.
    pub(crate) fn conclude(mut self) -> Result<(Finished, Result<()>)> {
        if !self.is_done() {
            return Err(Problem::new("the study has seeds left to run").into());
        }
        let saved = self.save();
        let totals = self.totals.take();
        let summaries = std::mem::take(&mut self.summaries);
        let finished = Finished { plan: self.plan.clone(), summaries, rows: self.table.take() };
        // The report comes first: if it fails, the rows are still there to resume from.
        let sources = Vec::from_iter(self.sources.iter().map(PathBuf::as_path));
        let report = self.options.report.as_ref();
        let written = (report.map_or(Ok(()), |path| finished.write_report(path, &sources)))
            .and_then(|()| self.rows.take().map_or(Ok(()), |rows| rows.finish(&finished)));
        if let Some(totals) = totals.filter(|_| written.is_ok()) {
            totals.close();
        }
        Ok((finished, saved.and(written)))
    }
}

impl Drop for Study {
    fn drop(&mut self) {
        // What ended the study has been reported, and the last save stands.
        let _ = self.save();
    }
}
