//! The parts of a study that travel to a worker and back.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tickwright_core::{Result, Scenario, Sweep};

use super::{
    Table,
    plan::Plan,
    rows::{Point, Text},
    study::Stop,
    summary::Summary,
};

/// Some seeds of one point.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Work {
    /// The point's number in the grid.
    pub point: usize,
    /// The seeds.
    pub seeds: Range<u64>,
}

/// What a study wants kept of each run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recipe {
    pub(super) plan: Plan,
    pub(super) text: Option<Text>,
    pub(super) keeps_rows: bool,
    pub(super) has_details: bool,
}

/// What some [`Work`] came to. Its rows are ready to write, which spares the one machine that does.
#[derive(Serialize, Deserialize)]
pub struct Piece {
    pub(super) point: usize,
    pub(super) first_seed: u64,
    pub(super) summary: Summary,
    pub(super) text: String,
    pub(super) table: Option<Table>,
}

impl Recipe {
    pub(super) fn has_metrics(&self) -> bool {
        self.text.is_some() || self.keeps_rows || self.has_details
    }

    /// Runs on the current rayon pool. `scenario` is that of the work's point.
    pub fn run(&self, scenario: &Scenario, work: Work) -> Result<Piece> {
        self.run_while(scenario, work, || true).map(|piece| piece.expect("nothing cancels it"))
    }

    /// Like [`run`](Self::run), but gives up once `go_on` returns false.
    pub fn run_while(
        &self,
        scenario: &Scenario,
        work: Work,
        mut go_on: impl FnMut() -> bool + Send,
    ) -> Result<Option<Piece>> {
        let (plan, point) = (&self.plan, Point::new(&self.plan, work.point));
        let mut summary = Summary::new(scenario.sides().len(), self.has_details);
        let (mut bytes, mut table) = (Vec::new(), self.keeps_rows.then(|| Table::new(plan)));
        let sweep = Sweep::new(scenario, work.seeds.clone()).with_metrics(self.has_metrics());
        let ended = sweep.run_reporting(|runs| {
            for run in runs {
                summary.add(run);
                self.text.iter().for_each(|text| text.write_row(&mut bytes, plan, &point, run));
                table.iter_mut().for_each(|table| table.push(plan, &point, run));
            }
            if go_on() { Ok(()) } else { Err(Stop::Cancelled) }
        });
        match ended {
            Ok(_) => {}
            Err(Stop::Failed(error)) => return Err(error),
            Err(_) => return Ok(None),
        }
        let text = String::from_utf8(bytes).expect("rows are text");
        Ok(Some(Piece { point: work.point, first_seed: work.seeds.start, summary, text, table }))
    }
}
