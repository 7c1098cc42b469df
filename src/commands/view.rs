//! `view`: a replay or a live scenario, in the terminal or in a window.

use std::path::PathBuf;

use clap::Args;
use tickwright_core::{Games, Problem, Replay, Result, Simulation, Timeline};
use tickwright_render::{HostOptions, Viewer};

use crate::{
    console,
    failure::{Fallible, Status},
    loading::open_timeline,
    options::Overrides,
    seeds::pick_seed,
};

/// Watch a replay or a live run: play it both ways, break on a condition, and ask why
#[derive(Args)]
#[command(after_help = "Example: tickwright view battle/solar --seed 7\n\
                        In the viewer, ? lists the keys.")]
pub(super) struct View {
    /// A replay, or a .ron scenario to run live
    #[arg(value_parser = crate::shelf::file_or_name())]
    file: PathBuf,

    /// A scenario's seed [default: its own, or else a random one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    overrides: Overrides,

    /// Start at this tick
    #[arg(long, value_name = "N")]
    tick: Option<u64>,

    /// Run to where a condition becomes true, and keep it as a breakpoint
    #[arg(long = "break", value_name = "COND")]
    conditions: Vec<String>,

    /// Give a command to the game's own debugger, as after `:`
    #[arg(long = "command", value_name = "LINE")]
    commands: Vec<String>,

    /// Select an entity by number or name, or a field such as `3.hp`
    #[arg(long, value_name = "ID", conflicts_with = "side")]
    entity: Option<String>,

    /// Show only what this side sees, in a game with secrets
    #[arg(long, value_name = "NAME")]
    side: Option<String>,

    /// Start playing, instead of paused
    #[arg(long)]
    play: bool,

    /// Ticks a second, or finer steps if the game has them [default: the game's own]
    #[arg(long, value_name = "N", value_parser = speed)]
    speed: Option<f64>,

    #[command(flatten)]
    host: HostOptions,
}

fn speed(text: &str) -> Result<f64, &'static str> {
    let speed = text.parse().ok().filter(|speed| (0.1..=1e8).contains(speed));
    speed.ok_or("expected a number from 0.1 to 100000000")
}

impl View {
    pub(super) fn execute(&self, games: &Games) -> Fallible<Status> {
        console::hand_to_viewer();
        let mut viewer = Viewer::new(self.timeline(games)?);
        let flag = |name: &'static str| move |error: tickwright_core::Error| error.in_file(name);
        if let Some(tick) = self.tick {
            viewer.go_to(tick, 0).map_err(flag("--tick"))?;
        }
        if let Some(entity) = &self.entity {
            viewer.select(entity).map_err(flag("--entity"))?;
        }
        for condition in &self.conditions {
            viewer.break_on(condition).map_err(flag("--break"))?;
        }
        for line in &self.commands {
            viewer.command(line).map_err(flag("--command"))?;
        }
        if let Some(side) = &self.side {
            viewer.look_from(side).map_err(flag("--side"))?;
        }
        if let Some(speed) = self.speed {
            viewer.set_speed(speed);
        }
        if self.play {
            viewer.play();
        } else if !self.conditions.is_empty() {
            viewer.run_to_break();
        }
        if self.host.screenshot.is_some() {
            viewer.catch_up();
        }
        tickwright_render::run(viewer, &self.host)?;
        Ok(Status::Done)
    }

    fn timeline(&self, games: &Games) -> Result<Timeline> {
        let (path, overrides) = (&self.file, self.overrides.list());
        if !Replay::recognises(path) && path.extension().is_none_or(|ending| ending != "replay") {
            let scenario = games.load(path, &overrides)?;
            let seed = self.seed.or(scenario.seed()).unwrap_or_else(pick_seed);
            return Timeline::live(Simulation::new(&scenario, seed)?);
        }
        let given = [("--seed", self.seed.is_some()), ("--set", !overrides.is_empty())];
        if let Some((flag, _)) = given.into_iter().find(|(_, is_given)| *is_given) {
            let problem = Problem::new(format!("`{flag}` cannot change a replay"));
            let help = "view its scenario instead, or make a changed run with `fork`".to_owned();
            return Err(problem.in_file(path.display()).with_help(help).into());
        }
        open_timeline(games, path)
    }
}
