//! One box as a game, so that its life is a replay like any other. Its script is its rules, and runs
//! in the sandbox.

mod picture;
mod recording;
mod rerun;
mod stages;

use std::sync::Arc;

pub(crate) use recording::record;
pub(crate) use rerun::Rerun;
use serde::{Deserialize, Serialize};
use stages::BoxState;
use tickwright_core::{
    Deed, Result, Snapshot,
    frame::{Frame, Look, Mark, Moment},
    prelude::*,
    text,
};
use tickwright_script::{Fault, Json, Limits, Program, Sandbox};

use crate::{
    clock::{self, Micros, YEAR},
    life::{Input, Life, Origin, Save},
    options::{self, MEMORY_MIB_MAX, STEPS_MAX},
    spec::{self, SCRIPT_NAME},
};

/// The game `Box(...)`: one box of the bot server. Register it with [`Games::with`], and every
/// command opens the server's replays.
pub struct BoxGame(Arc<Recipe>);

/// All that a life starts from.
struct Recipe {
    origin: Origin,
    /// If not, the run's seed decides it.
    has_seed: bool,
    program: Program,
    /// The server's, and those that it is run again under.
    live_limits: Limits,
    limits: Limits,
    resume: Option<Save>,
}

/// The contents of a `Box(...)` scenario.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename = "Box")]
pub struct BoxFile {
    uuid: Option<String>,
    script: String,
    timer_interval: Option<f64>,
    constants: Option<String>,
    init_status: Option<String>,
    created: Option<String>,
    first_timer: Option<f64>,
    random_seed: Option<u64>,
    steps: Option<u32>,
    memory_mib: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resume: Option<String>,
}

impl Recipe {
    fn origin(&self, seed: u64) -> Origin {
        Origin { seed, ..self.origin.clone() }
    }
}

/// Reports the fault in a field, if there is one.
fn check<T>(loader: &mut Loader, field: &str, value: Result<T, impl ToString>) -> Option<T> {
    value.map_err(|cause| loader.report(field, Problem::new(cause.to_string()))).ok()
}

impl Game for BoxGame {
    const NAME: &str = "Box";
    type Scenario = BoxFile;
    type Input = Input;
    /// When its timer is next due.
    type View = Micros;

    fn load(file: BoxFile, loader: &mut Loader) -> Option<Self> {
        let json = |text: Option<String>| Json::parse(text.as_deref().unwrap_or("{}").as_bytes());
        let constants = check(loader, "constants", json(file.constants));
        let init_status = check(loader, "init_status", json(file.init_status));
        let created = check(loader, "created", file.created.as_deref().map_or(Ok(0), clock::read));
        let interval = spec::read_interval(file.timer_interval.unwrap_or(1.0));
        let interval = check(loader, "timer_interval", interval)?;
        let first_due =
            file.first_timer.map_or(Some(interval), |at| clock::from_seconds(at, 10_000 * YEAR));
        let first_due = check(loader, "first_timer", first_due.ok_or("it is out of range"));
        let within = |value: u32, most: u32| match value {
            1.. if value <= most => Ok(value),
            _ => Err(format!("it must be from 1 to {most}")),
        };
        let steps = within(file.steps.unwrap_or(Limits::default().steps), STEPS_MAX);
        let steps = check(loader, "steps", steps)?;
        let memory = within(file.memory_mib.unwrap_or(4).into(), MEMORY_MIB_MAX.into());
        let live_limits = options::limits(steps, check(loader, "memory_mib", memory)? as u16);
        // What the server let live must not die here, on a slower machine.
        let mut limits = live_limits;
        (limits.memory, limits.time) = (limits.memory * 4, limits.time * 10);
        let resume = match &file.resume {
            Some(name) => {
                let save = serde_json::from_slice(&loader.read("resume", name)?);
                Some(check(loader, "resume", save)?)
            }
            None => None,
        };
        let origin = Origin {
            uuid: file.uuid.unwrap_or_else(|| "box".to_owned()),
            constants: constants?,
            init_status: init_status?,
            seed: file.random_seed.unwrap_or(0),
            steps,
            created: created?,
            first_due: first_due?,
            interval,
        };
        let bytes = loader.read("script", &file.script)?;
        // A server's script must come back byte for byte, as its strings may hold any line ending.
        let source = String::from_utf8(bytes).or_else(|other| text::decode(other.as_bytes()));
        let source = check(loader, "script", source)?;
        let program = Program::compile(SCRIPT_NAME, &source).and_then(|program| {
            Life::begin(&mut Sandbox::new(), &program, &origin, limits).map(|_| program)
        });
        let report = |fault: Fault| {
            loader.report_in_file(&file.script, fault.to_problem(SCRIPT_NAME, &source))
        };
        let (program, has_seed) = (program.map_err(report).ok()?, file.random_seed.is_some());
        Some(Self(Arc::new(Recipe { origin, has_seed, program, live_limits, limits, resume })))
    }

    fn rules(&self, rules: &mut Rules) {
        stages::install(rules, self.0.clone());
    }

    fn spawn(&self, setup: &mut Setup) {
        stages::spawn(setup, &self.0);
    }

    fn sides(&self) -> Vec<String> {
        Vec::new()
    }

    fn default_max_ticks(&self) -> u64 {
        100
    }

    fn metrics(&self, world: &World) -> Vec<(String, Shown)> {
        let state = BoxState::of(world);
        let counts = [("calls", state.calls), ("errors", state.errors)];
        counts.map(|(name, count)| (name.to_owned(), Shown::Int(count))).into()
    }

    fn narrate(&self, before: &Snapshot, deeds: &[Deed]) -> Vec<String> {
        picture::narrate(before, deeds)
    }

    fn show(field: &str, code: i64) -> Option<String> {
        (field == "life_hash").then(|| format!("{code:016x}"))
    }

    fn draw(&self, moment: &Moment, _: &Look) -> Frame {
        picture::draw(moment, &self.0)
    }

    fn mark(&self, before: &Snapshot, deeds: &[Deed]) -> Option<Mark> {
        picture::mark(before, deeds)
    }

    fn seats_to_move(&self, _: &World, seats: &mut Vec<Seat>) {
        seats.push(Seat(0));
    }

    fn view(&self, world: &World, _: Seat) -> Option<Micros> {
        Some(BoxState::of(world).due_us)
    }

    /// With no inputs given, only its timer fires.
    fn controller(&self, _: Seat, _: u64) -> Result<Option<Box<dyn Controller<Self>>>> {
        Ok(Some(Box::new(|due: &Micros| Some(Input::Timer(*due)))))
    }
}
