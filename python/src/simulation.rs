//! One run, a tick at a time.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use pyo3::{prelude::*, types::PyBytes};
use serde_json::{Value, json};
use tickwright::{Id, InputsFile, Result, RunResult, Seat, Tracking, embedding};

use crate::{
    errors::{Raising, bad_input},
    patience, replays,
    scenario::{Home, Scenario, borrowed},
};

/// Python wants what it holds to be `Sync`. It also hands out one `&mut` at a time, so this never locks.
pub(crate) struct Unshared(Mutex<tickwright::Simulation>);

impl Unshared {
    pub(crate) fn start(scenario: &tickwright::Scenario, seed: u64) -> Result<Self> {
        tickwright::Simulation::new(scenario, seed).map(Mutex::new).map(Self)
    }

    pub(crate) fn get(&mut self) -> &mut tickwright::Simulation {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// The run as it stands, as `run --json` gives it.
    pub(crate) fn result(&mut self) -> String {
        let run = RunResult::of(self.get());
        embedding::run_json(self.get().scenario(), &run).to_string()
    }
}

#[pyclass(module = "tickwright._native")]
pub(crate) struct Simulation {
    running: Unshared,
    home: Home,
    /// Every input so far, which is what a replay is made from.
    inputs: Vec<Arc<str>>,
}

#[pymethods]
impl Simulation {
    #[new]
    fn new(py: Python, scenario: &Scenario, seed: u64) -> Raising<Self> {
        let mut running = py.detach(|| Unshared::start(&scenario.loaded, seed))?;
        if scenario.loaded.takes_inputs() {
            running.get().set_tracking(Tracking::Hashes);
        }
        Ok(Self { running, home: scenario.home.clone(), inputs: Vec::new() })
    }

    fn step(&mut self, py: Python, given: Vec<String>) -> Raising<bool> {
        let simulation = self.running.get();
        let stepped = patience::detached(py, simulation, |simulation| match given.is_empty() {
            true => simulation.step(),
            false => simulation.step_with(&borrowed(&given)),
        })?;
        Ok(noting(simulation, stepped, &mut self.inputs))
    }

    /// Steps to the end or to `last_tick`, on the inputs of a file, on those given, or on the players'.
    fn run(
        &mut self,
        py: Python,
        last_tick: u64,
        file: Option<PathBuf>,
        given: Option<Vec<String>>,
    ) -> Raising {
        let simulation = self.running.get();
        let read = file.as_deref().map(InputsFile::read).transpose()?;
        let mut script = read.or(given.map(InputsFile::from_iter));
        if script.is_some() && !simulation.scenario().takes_inputs() {
            return Err(bad_input(format!(
                "{} takes no inputs",
                simulation.scenario().game_name()
            )));
        }
        patience::repeat(py, simulation, |simulation| {
            let stepped = match &mut script {
                _ if simulation.tick() >= last_tick => false,
                Some(script) => script.unused() > 0 && script.step(simulation)?,
                None => simulation.step()?,
            };
            Ok(noting(simulation, stepped, &mut self.inputs))
        })
    }

    fn ask(&mut self, py: Python, seat: u32) -> Raising<Option<String>> {
        Ok(patience::detached(py, self.running.get(), |simulation| simulation.ask(Seat(seat)))?)
    }

    fn seats_to_move(&mut self) -> Vec<u32> {
        self.running.get().seats_to_move().iter().map(|seat| seat.0).collect()
    }

    fn tick(&mut self) -> u64 {
        self.running.get().tick()
    }

    fn seed(&mut self) -> u64 {
        self.running.get().seed()
    }

    fn is_over(&mut self) -> bool {
        self.running.get().outcome().is_some()
    }

    fn result(&mut self) -> String {
        self.running.result()
    }

    fn snapshot(&mut self, py: Python) -> Raising<Snapshot> {
        let state = patience::detached(py, self.running.get(), |running| running.snapshot())?;
        Ok(Snapshot { state, inputs: self.inputs.clone() })
    }

    fn restore(&mut self, py: Python, snapshot: &Snapshot) -> Raising {
        patience::detached(py, self.running.get(), |running| running.restore(&snapshot.state))?;
        self.inputs.clone_from(&snapshot.inputs);
        Ok(())
    }

    /// Finds out before a long run whether it can be saved.
    fn check_replay(&mut self, path: Option<PathBuf>, level: &str) -> Raising {
        replays::read_level(level)?;
        let sources = self.home.sources(self.running.get().scenario());
        // To open a named pipe and close it again would end its reader.
        let is_stream = |path: &PathBuf| path.exists() && !path.is_file() && !path.is_dir();
        if let Some(path) = path.filter(|path| !is_stream(path)) {
            drop(embedding::draft(&path, &sources)?);
        }
        Ok(())
    }

    fn save_replay(&mut self, py: Python, path: PathBuf, level: &str) -> Raising {
        let mut inputs = InputsFile::from_iter(self.inputs.iter().map(|input| input.to_string()));
        replays::save(py, self.running.get(), &self.home, &path, level, |again| inputs.step(again))
    }
}

fn noting(simulation: &tickwright::Simulation, stepped: bool, inputs: &mut Vec<Arc<str>>) -> bool {
    if stepped && simulation.scenario().takes_inputs() {
        inputs.extend(simulation.last_tick().inputs().iter().map(|(_, input)| Arc::from(&**input)));
    }
    stepped
}

#[pyclass(frozen, module = "tickwright._native")]
pub(crate) struct Snapshot {
    state: tickwright::Snapshot,
    /// How the run got there, so that it can be saved after a restore.
    inputs: Vec<Arc<str>>,
}

#[pymethods]
impl Snapshot {
    #[new]
    fn new(state: &[u8], inputs: Vec<String>) -> Raising<Self> {
        let inputs = inputs.into_iter().map(Arc::from).collect();
        Ok(Self { state: tickwright::Snapshot::from_bytes(state)?, inputs })
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyBytes>, Vec<&str>) {
        (PyBytes::new(py, &self.state.to_bytes()), self.inputs.iter().map(|text| &**text).collect())
    }

    fn tick(&self) -> u64 {
        self.state.tick()
    }

    fn hash(&self) -> String {
        format!("{:016x}", self.state.hash())
    }

    /// As JSON: `[id, name, fields]` for each entity, with a null id for `world`.
    fn entities(&self) -> String {
        let entities = self.state.entities().map(|entity| {
            let id = (entity.id() != Id::WORLD).then(|| entity.id().number());
            let fields = entity.fields().map(|(path, value)| (path, json!(value)));
            json!([id, entity.name(), Value::from_iter(fields)])
        });
        Value::from_iter(entities).to_string()
    }
}
