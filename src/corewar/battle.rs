//! `corewar`: one round with all the warriors in one core.

use std::{
    cmp::Reverse,
    path::{Path, PathBuf},
};

use clap::{Args, value_parser};
use tickwright_core::{Problem, Result, RunResult, Simulation, Timeline};
use tickwright_corewar::{CoreWar, EXAMPLES, Round, Settings, assembler::Context};
use tickwright_render::{HostOptions, Viewer};

use super::{
    HillRules, heading, lineup,
    recording::Run,
    sources::{Field, Source, files_in},
};
use crate::{
    console::{BOLD, Console, counted},
    failure::Fallible,
    seeds::pick_seed,
    studies::run_json,
};

/// A tick is this fraction of the core's size in cycles, so that any core fills at the same pace.
const CELLS_PER_TICK_CYCLE: u32 = 160;

#[derive(Args, Default, PartialEq)]
pub(super) struct Battle {
    /// Warriors' files, or folders of them [default: six built-in warriors]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Add every warrior in this folder
    #[arg(long, value_name = "DIR")]
    warriors: Option<PathBuf>,

    #[command(flatten)]
    rules: HillRules,

    /// The seed of the load positions [default: a random one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Write a replay, as far as the battle was watched
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    /// The length of a tick, on the screen and in the replay [default: 50 in a core of 8000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    cycles_per_tick: Option<u32>,

    /// Print only the result, even on a terminal
    #[arg(short, long)]
    quiet: bool,

    /// Watch it in a window instead of the terminal
    #[arg(long, conflicts_with = "quiet")]
    window: bool,
}

impl Battle {
    pub(super) fn execute(&self, console: &mut Console) -> Fallible {
        let (folders, named): (Vec<_>, Vec<_>) =
            self.files.iter().cloned().partition(|path| path.is_dir());
        let listings = folders.iter().chain(&self.warriors).map(|folder| files_in(folder));
        let in_folders = listings.collect::<Result<Vec<_>>>()?.concat();
        let sources = sources(&named, &in_folders, &self.rules.settings(1)?)?;
        let settings = self.rules.settings(sources.len())?;
        let slice =
            self.cycles_per_tick.unwrap_or(settings.core_size.div_ceil(CELLS_PER_TICK_CYCLE));
        let mut fields = vec![("cycles_per_tick", slice.to_string())];
        fields.extend(self.rules.formula().map(|formula| ("score", format!("{formula:?}"))));
        let scenario = lineup::scenario(&settings, &sources, &fields)?;

        let seed = self.seed.unwrap_or_else(pick_seed);
        let inputs: Vec<&Path> = named.iter().chain(&in_folders).map(PathBuf::as_path).collect();
        let host = HostOptions { window: self.window, ..HostOptions::default() };
        let is_shown = match host.check() {
            Err(error) if self.window => return Err(error.into()),
            check => self.window || check.is_ok() && !console.json && !self.quiet,
        };
        let mut run = Run::start(&scenario, seed, self.record.as_deref(), &inputs)?;
        let played = if is_shown { watch(&mut run, seed, &host) } else { run.play_out() };
        let simulation = run.finish()?;
        played?;
        if console.json {
            return console.json_line(&run_json(&scenario, &RunResult::of(&simulation)));
        }
        print_result(&simulation, console)
    }
}

/// The viewer has a simulation of its own, which `run` then catches up with.
fn watch(run: &mut Run, seed: u64, host: &HostOptions) -> Result<()> {
    let mut viewer =
        Viewer::new(Timeline::live(Simulation::new(run.simulation.scenario(), seed)?)?);
    viewer.play();
    let reached = tickwright_render::run(viewer, host)?.timeline().last_tick();
    while run.simulation.tick() < reached && run.step()? {}
    Ok(())
}

/// A broken file is an error if it was named, and is left out if it is in a folder.
fn sources(named: &[PathBuf], in_folders: &[PathBuf], settings: &Settings) -> Result<Vec<Source>> {
    if named.is_empty() && in_folders.is_empty() {
        if settings.core_size != Settings::default().core_size || settings.icws88 {
            let problem = Problem::new("the built-in warriors are for a '94 core of 8000 cells");
            return Err(problem
                .with_help("name some files, or `--warriors DIR`".to_owned())
                .into());
        }
        let source = |(name, text): (&str, &str)| Source { path: name.into(), bytes: text.into() };
        return Ok(EXAMPLES.map(source).to_vec());
    }
    let named = named.iter().map(|path| Source::read(path)).collect::<Result<Vec<_>>>()?;
    let field = Field::together(in_folders, settings, 1, named.len());
    let context = Context { warriors: (named.len() + field.entrants.len()) as u32, rounds: 1 };
    let (mut sources, mut problems) = (Vec::new(), Vec::new());
    for source in named {
        match source.enter(settings, context) {
            Ok(entrant) => sources.push(entrant.source),
            Err(error) => problems.extend_from_slice(error.problems()),
        }
    }
    sources.extend(field.entrants.into_iter().map(|entrant| entrant.source));
    if problems.is_empty() { Ok(sources) } else { Err(problems.into()) }
}

fn print_result(simulation: &Simulation, console: &mut Console) -> Fallible {
    let (world, names) = (simulation.world(), simulation.scenario().sides());
    let mut standings: Vec<_> = names.iter().zip(CoreWar::standings(world)).collect();
    standings.sort_by_key(|(_, standing)| Reverse(standing.processes));
    let living = standings.iter().filter(|(_, standing)| standing.processes > 0);
    let ending = match &living.map(|(name, _)| name.as_str()).collect::<Vec<_>>()[..] {
        _ if simulation.outcome().is_none() => "stopped early".to_owned(),
        [] => "nobody survives".to_owned(),
        [alone] if names.len() == 1 => format!("{alone} survives"),
        [winner] => format!("{winner} wins"),
        several => format!("{} tie", several.join(", ")),
    };
    let cycles = counted(world.resource::<Round>().cycle.into(), "cycle");
    console.styled_line(BOLD, format!("After {cycles}: {ending}"))?;
    let mut rows = vec![heading(["Warrior", "Loaded at", "Processes", "Score"])];
    rows.extend(standings.into_iter().map(|(name, standing)| {
        let processes = match standing.processes {
            0 => "dead".to_owned(),
            count => count.to_string(),
        };
        vec![name.clone(), standing.position.to_string(), processes, standing.score.to_string()]
    }));
    console.table(&rows)
}
