//! Taking up the work of an earlier sitting.

use std::path::Path;

use tickwright_core::{Error, Problem, Result, RunResult, Sweep, Tally};

use super::Study;
use crate::studies::rows::{Point, RowFile};

impl Study {
    /// Counts the rows that an interrupted study left, up to the first that is not whole.
    pub(super) fn take_up(&mut self, rows: &mut RowFile) -> Result<()> {
        let Some(mut left) = rows.left_behind()? else { return rows.go_on_from(0, &self.plan) };
        let (mut end, mut point) = (0, Point::new(&self.plan, 0));
        while !self.is_done()
            && let Ok(Some(run)) = left.next(&self.plan, &point)
            && let Some(position) = left.end_of_plain_row()
            && run.seed == self.next_seed()
        {
            if end == 0 {
                self.check_row_repeats(&run, rows)?;
            }
            end = position;
            if self.count(&point, &run) && !self.is_done() {
                point = Point::new(&self.plan, self.point);
            }
        }
        rows.go_on_from(end, &self.plan)
    }

    fn check_row_repeats(&self, run: &RunResult, rows: &RowFile) -> Result<()> {
        let mut then = Tally::new(0);
        then.add(run);
        let file = rows.partial().unwrap_or(Path::new(""));
        self.check_repeats(run.seed, file, |now| now.hash == then.hash)
    }

    /// Totals keep no run's hash, but do keep the length of each side's longest win.
    pub(super) fn check_totals_repeat(&self, file: &Path) -> Result<()> {
        let lengths = self.summaries[0].details.iter().flat_map(|details| &details.ticks);
        lengths.filter_map(|lengths| lengths.extremes).try_for_each(|[_, longest]| {
            self.check_repeats(longest.seed, file, |now| now.ticks == longest.value as u128)
        })
    }

    /// A game under construction, or what a player imports, can change with the plan the same.
    fn check_repeats(
        &self,
        seed: u64,
        file: &Path,
        is_same: impl Fn(&Tally) -> bool,
    ) -> Result<()> {
        if is_same(&Sweep::new(&self.scenario(0)?, seed..seed.saturating_add(1)).run()?) {
            return Ok(());
        }
        let problem = Problem::new(format!("cannot resume: seed {seed} now gives another result"));
        let help = "the game or a player has changed; delete this file to start again".to_owned();
        Err(problem.in_file(file.display()).with_help(help).into())
    }
}

pub(crate) fn how_to_resume(path: &Path) -> String {
    format!("what is done is in {}: run the same sweep again to resume", path.display())
}

/// Adds how to resume to what stopped a study, if it left anything in [`Study::saved_in`].
pub fn explain(saved_in: Option<&Path>, error: Error) -> Error {
    let help = saved_in.filter(|path| path.exists()).map(how_to_resume);
    error.map_problems(|problem| match problem.help {
        Some(_) => problem,
        None => problem.with_help(help.clone()),
    })
}
