//! A sweep: run here, or in the two halves that Ray joins.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use tickwright::{
    Error, Problem, Result, built_in_games,
    studies::{self, Options, Recipe, Work},
};

use crate::{
    columns::{self, Columns},
    errors::{Raising, bad_input},
    patience,
    scenario::{self, Home, Scenario},
    wire,
};

/// `tickwright._sweep.Plan`.
#[derive(FromPyObject)]
struct Plan {
    seeds: Option<(u64, u64)>,
    vary: Vec<String>,
    precision: Option<String>,
    shard: Option<String>,
    out: Option<PathBuf>,
    totals: Option<PathBuf>,
    report: Option<PathBuf>,
    rows: bool,
}

impl Plan {
    fn options(self, path: PathBuf) -> Result<Options> {
        fn read<T>(
            name: &str,
            text: Option<String>,
            parse: fn(&str) -> Result<T, String>,
        ) -> Result<Option<T>> {
            let fault = |text, cause| Problem::new(format!("invalid {name} `{text}`: {cause}"));
            text.map(|text| Ok(parse(&text).map_err(|cause| fault(text, cause))?)).transpose()
        }
        Ok(Options {
            path,
            seeds: self.seeds.map(|(start, end)| start..end),
            vary: self.vary,
            precision: read("precision", self.precision, studies::fraction)?,
            shard: read("shard", self.shard, str::parse)?,
            out: self.out,
            totals: self.totals,
            report: self.report,
            keeps_rows: self.rows,
        })
    }
}

/// All that a worker needs for one point of a grid.
#[derive(Serialize, Deserialize)]
struct Parcel {
    recipe: Recipe,
    point: usize,
    scenario: Vec<u8>,
}

#[pyclass(module = "tickwright._native")]
pub(crate) struct Study {
    /// `None` once it is closed. The mutex only makes it `Sync`.
    open: Mutex<Option<studies::Study>>,
    home: Home,
    /// Where an interruption leaves the work.
    #[pyo3(get)]
    saved_in: Option<PathBuf>,
}

#[pymethods]
impl Study {
    #[new]
    fn new(py: Python, scenario: &Scenario, plan: Plan) -> Raising<Self> {
        let (loaded, home) = (scenario.loaded.clone(), scenario.home.clone());
        let options = plan.options(home.path().to_owned())?;
        let open = move |_: &_| studies::Study::new(&built_in_games(), &loaded, options);
        let study = patience::abandonable(py, Some(1), open)?;
        let saved_in = study.saved_in().map(Path::to_owned);
        Ok(Self { open: Mutex::new(Some(study)), home, saved_in })
    }

    /// How large a grid is, in words.
    #[staticmethod]
    fn size(plan: Plan) -> Raising<Option<String>> {
        Ok(plan.options(PathBuf::new())?.size()?)
    }

    fn run(&mut self, py: Python, threads: Option<usize>, progress: Option<Py<PyAny>>) -> Raising {
        let (mut study, explain) = (self.take()?, self.explainer());
        let (done, most) = (Arc::new(AtomicU64::new(study.done())), study.runs_max());
        let tell = |py: Python| match &progress {
            Some(progress) => progress.call1(py, (done.load(Ordering::Relaxed), most)).map(drop),
            None => Ok(()),
        };
        let counter = done.clone();
        let study = patience::watched(py, threads, tell, move |stop| {
            let ran = study.run(|done| {
                counter.store(done, Ordering::Relaxed);
                !stop.load(Ordering::Relaxed)
            });
            ran.map(|_| study).map_err(explain)
        })?;
        *self.slot() = Some(study);
        Ok(tell(py)?)
    }

    /// The runs that are done, the most that there can be, and whether it is over.
    fn progress(&mut self) -> Raising<(u64, u64, bool)> {
        let study = self.study()?;
        Ok((study.done(), study.runs_max(), study.is_done()))
    }

    /// The first point that needs more runs.
    fn point(&mut self) -> Raising<usize> {
        Ok(self.study()?.point())
    }

    fn next_work(&mut self, seeds_max: u64) -> Raising<Option<(usize, u64, u64)>> {
        let work = self.study()?.next_work(seeds_max);
        Ok(work.map(|Work { point, seeds }| (point, seeds.start, seeds.end)))
    }

    fn parcel(&mut self, point: usize) -> Raising<Cow<'static, [u8]>> {
        let (loaded, recipe) = (self.study()?.scenario(point)?, self.study()?.recipe());
        let scenario = scenario::pack(&loaded, self.home.folder())?;
        Ok(wire::encode(&Parcel { recipe, point, scenario }).into())
    }

    fn absorb(&mut self, py: Python, piece: &[u8]) -> Raising {
        let (explain, study) = (self.explainer(), self.study()?);
        Ok(py.detach(|| study.absorb(wire::decode(piece)?)).map_err(explain)?)
    }

    /// Each point as JSON, the hash of them all, and the rows if they were kept.
    fn finish<'py>(
        &mut self,
        py: Python<'py>,
        prints: bool,
    ) -> Raising<(Vec<String>, String, Option<Columns<'py>>)> {
        let (study, explain) = (self.take()?, self.explainer());
        let finished = patience::abandonable(py, Some(1), |_| study.finish().map_err(explain))?;
        if prints {
            finished.print()?;
        }
        let points = finished.json().iter().map(ToString::to_string).collect();
        let hash = format!("{:016x}", finished.hash());
        Ok((points, hash, finished.rows.map(|rows| columns::of(py, rows)).transpose()?))
    }

    /// Leaves what is done in its files.
    fn close(&mut self, py: Python) {
        let study = self.slot().take();
        py.detach(|| drop(study));
    }
}

impl Study {
    fn slot(&mut self) -> &mut Option<studies::Study> {
        self.open.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn study(&mut self) -> Raising<&mut studies::Study> {
        self.slot().as_mut().ok_or_else(|| bad_input("the sweep is closed"))
    }

    fn take(&mut self) -> Raising<studies::Study> {
        self.slot().take().ok_or_else(|| bad_input("the sweep is closed"))
    }

    /// Adds to an error how to resume.
    fn explainer(&self) -> impl FnOnce(Error) -> Error + Send + use<> {
        let saved_in = self.saved_in.clone();
        move |error| studies::explain(saved_in.as_deref(), error)
    }
}

/// A worker's half, on the one core that Ray gave it.
#[pyfunction]
pub(crate) fn play_seeds(
    py: Python,
    parcel: &[u8],
    start: u64,
    end: u64,
) -> Raising<Cow<'static, [u8]>> {
    let Parcel { recipe, point, scenario } = wire::decode(parcel)?;
    let scenario = Scenario::unpack(&scenario)?;
    let piece = patience::abandonable(py, Some(1), move |stop| {
        // The whole of it moves here, so that its players' files last as long as the work.
        let (scenario, work) = (scenario, Work { point, seeds: start..end });
        recipe.run_while(&scenario.loaded, work, || !stop.load(Ordering::Relaxed))
    })?;
    Ok(wire::encode(&piece.expect("only a signal stops it, and that is raised")).into())
}
