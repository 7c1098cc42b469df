//! Core War as a game of the engine.
//!
//! Cycles are sequential, so a tick plays them on a [`WorkingCopy`] (`execute`), and the merge
//! commits what changed (`merge`).

mod debugger;
mod execute;
mod listing;
mod log;
mod merge;
mod picture;
mod scenario;
mod start;
mod state;
mod trace;
mod tracer;
mod working_copy;
mod workings;

use std::sync::Arc;

use tickwright_core::frame::{Frame, Look, Mark, Moment, Steps, Tool};
use tickwright_core::{Deed, Link, Scalar, Snapshot, Value, prelude::*};

use crate::assembler::Assembly;
use crate::{Settings, SettingsError};
use picture::Studio;
use scenario::Placement;
use state::{Cell, Core};
pub use state::{Process, Round, Standing};
use working_copy::WorkingCopy;

/// The game `CoreWar(...)`: register it with [`Games::with`].
///
/// ```
/// use tickwright_core::{Games, Simulation};
/// use tickwright_corewar::CoreWar;
///
/// let text = r#"CoreWar(preset: "nano", warriors: ["imp.red", "dud.red"], rounds: 10)"#;
/// let files: [(&str, &[u8]); 2] = [("imp.red", b"mov 0, 1"), ("dud.red", b"dat 0")];
/// let scenario = Games::new().with::<CoreWar>().parse(text, &files, &[])?;
/// let mut simulation = Simulation::new(&scenario, 1)?;
/// simulation.run()?;
/// assert_eq!(CoreWar::standings(simulation.world()).next().unwrap().score, 30);
/// # Ok::<(), tickwright_core::Error>(())
/// ```
#[derive(Debug)]
pub struct CoreWar(Arc<Match>);

/// A checked scenario.
#[derive(Debug)]
struct Match {
    settings: Settings,
    assemblies: Vec<Assembly>,
    /// Each warrior's file and its bytes, for the debugger.
    files: Vec<(String, Vec<u8>)>,
    /// For surviving with 1, 2, ... survivors.
    points: Vec<i64>,
    placement: Placement,
    permute: bool,
    first_round: u32,
    last_round: u32,
    cycles_per_tick: Option<u32>,
    rounds_per_tick: u32,
}

impl CoreWar {
    /// The largest core that the game keeps as state. [`Mars`](crate::mars::Mars) takes larger ones.
    pub const MAX_CORE_SIZE: u32 = 1 << 24;

    /// The most processes, and the most P-space cells, of all the warriors together.
    const MAX_SHARED: u32 = 1 << 25;

    /// The largest `rounds_per_tick`.
    pub const MAX_ROUNDS_PER_TICK: u32 = 4096;

    /// The score formula of the `multi` hill: only a sole survivor scores.
    #[doc(hidden)]
    pub const MULTI_FORMULA: &str = "S==1";

    /// [`Settings::validate`], and the game's own limits, which bound its memory.
    pub fn check_settings(settings: &Settings, warriors: usize) -> Result<(), SettingsError> {
        let within = |setting, value, max| match value {
            1.. if value <= max => Ok(()),
            _ => Err(SettingsError::OutOfRange { setting, value, max }),
        };
        within("core size", settings.core_size, Self::MAX_CORE_SIZE)?;
        settings.validate(warriors)?;
        let share = Self::MAX_SHARED / warriors as u32;
        // A warrior gains at most one process a cycle.
        if settings.max_cycles >= share {
            within("process limit", settings.max_processes, share)?;
        }
        within("P-space size", settings.pspace_size, share)
    }

    /// The rules that the scenario comes to.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// The warriors, in the scenario's order.
    pub fn assemblies(&self) -> &[Assembly] {
        &self.0.assemblies
    }

    /// The warriors of a simulation's world, in the scenario's order.
    pub fn standings(world: &World) -> impl Iterator<Item = &Standing> {
        world.resource::<Ledger>().entities().map_while(|(_, entity)| world.get(entity))
    }

    /// The processes of a simulation's world, in id order.
    pub fn processes(world: &World) -> impl Iterator<Item = (Id, &Process)> {
        let entities = world.resource::<Ledger>().entities();
        entities.filter_map(|(id, entity)| Some((id, world.get(entity)?)))
    }

    /// The warriors' names, trimmed, with `(2)`, `(3)`... added to those that would repeat.
    #[doc(hidden)]
    pub fn distinct_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let mut taken = std::collections::BTreeSet::new();
        let distinct = |name: &str| {
            let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("Unknown");
            let (mut candidate, mut count) = (name.to_owned(), 1);
            while !taken.insert(candidate.clone()) {
                count += 1;
                candidate = format!("{name} ({count})");
            }
            candidate
        };
        names.into_iter().map(distinct).collect()
    }
}

impl Game for CoreWar {
    const NAME: &str = "CoreWar";
    type Scenario = scenario::CoreWarFile;
    type Input = NoInput;
    type View = ();

    fn load(file: Self::Scenario, loader: &mut Loader) -> Option<Self> {
        file.check(loader).map(Arc::new).map(Self)
    }

    fn rules(&self, rules: &mut Rules) {
        rules
            .resource::<Round>()
            .resource::<Core>()
            .component::<Standing>()
            .component::<Process>()
            .labels("warrior", self.sides())
            .labels("first_mover", self.sides())
            .name_by("warrior")
            .scratch(WorkingCopy::new(self.0.clone()))
            .diffs::<merge::Effect>()
            .diffs::<merge::Ended>()
            .stage(Stage::BuildEdges, working_copy::rebuild)
            .stage(Stage::ExecuteSkills, execute::execute)
            .stage(Stage::MergeDiffs, merge::merge)
            .stage(Stage::FilterDead, merge::filter_dead);
    }

    fn spawn(&self, setup: &mut Setup) {
        self.0.spawn(setup);
    }

    fn sides(&self) -> Vec<String> {
        Self::distinct_names(self.assemblies().iter().map(|assembly| &*assembly.warrior.name))
    }

    /// More than any match takes, so that only its last round ends it.
    fn default_max_ticks(&self) -> u64 {
        let Match { first_round, last_round, cycles_per_tick, ref settings, .. } = *self.0;
        let slices = cycles_per_tick.map_or(0, |cycles| settings.max_cycles / cycles);
        u64::from(last_round - first_round + 1).saturating_mul(u64::from(slices) + 2)
    }

    fn metrics(&self, world: &World) -> Vec<(String, Shown)> {
        let round = world.resource::<Round>();
        let mut metrics = vec![
            ("round".to_owned(), Shown::Int(round.round.into())),
            ("cycle".to_owned(), Shown::Int(round.cycle.into())),
        ];
        for (name, standing) in self.sides().iter().zip(Self::standings(world)) {
            let mut survivals = standing.survivals.iter().map(|&rounds| i64::from(rounds));
            let figures = [
                ("score", standing.score),
                ("wins", survivals.next().unwrap_or(0)),
                ("ties", survivals.sum()),
                ("losses", standing.deaths.into()),
                ("processes", standing.processes.into()),
            ];
            metrics
                .extend(figures.map(|(what, count)| (format!("{what}.{name}"), Shown::Int(count))));
        }
        metrics
    }

    fn narrate(&self, before: &Snapshot, deeds: &[Deed]) -> Vec<String> {
        log::narrate(&self.sides(), before, deeds)
    }

    fn edges(&self, world: &World) -> Vec<Link> {
        workings::edges(world)
    }

    fn intents(&self, world: &World) -> Vec<Link> {
        workings::intents(world)
    }

    fn ordered_by(&self, deed: &Deed) -> Option<(Id, String)> {
        let (_, pc) = deed.notes.iter().find(|(name, _)| *name == "pc")?;
        Some((Id::WORLD, format!("core.{pc}")))
    }

    fn origin(&self, start: &Snapshot, _: Id, path: &str) -> Option<String> {
        workings::origin(self, start, path.strip_prefix("core.")?.parse().ok()?)
    }

    fn read_code(&self, field: &str, text: &str) -> Option<i64> {
        let context = crate::assembler::Context { warriors: 1, rounds: 1 };
        let assembly =
            crate::assembler::assemble(text.as_bytes(), self.settings(), context).ok()?;
        let [only] = assembly.warrior.code[..] else { return None };
        Cell::new(only, self.settings().core_size).to_value().as_int().filter(|_| field == "core")
    }

    fn draw(&self, moment: &Moment, look: &Look) -> Frame {
        let frame = Studio::open(&self.0, moment, |Studio { trace, listing }, state| {
            let place = trace.place_after(state, look.step);
            picture::paint(trace.at(place), listing, state, look, None)
        });
        frame.unwrap_or_else(picture::apology)
    }

    fn mark(&self, _: &Snapshot, deeds: &[Deed]) -> Option<Mark> {
        picture::mark(&self.sides(), deeds)
    }

    /// Any core fills at the same rate.
    fn pace(&self) -> u32 {
        (self.settings().core_size / 4).max(1)
    }

    fn steps(&self, moment: &Moment) -> Option<Steps> {
        let count =
            Studio::open(&self.0, moment, |studio, state| studio.trace.cycles_after(state))?;
        Some(Steps { name: "cycle", count: count.max(1) })
    }

    fn tool(&self) -> Option<Box<dyn Tool>> {
        Some(Box::new(debugger::Debugger::new(self.0.clone())))
    }

    fn show(field: &str, code: i64) -> Option<String> {
        Cell::from_value(&Value::Int(code)).filter(|_| field == "core").map(Cell::text)
    }
}
