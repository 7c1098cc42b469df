//! A game that is about to be played.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use tickwright_core::{Games, Problem, Replay, Result, Scenario, Simulation, text};
use tickwright_render::HostOptions;

use super::{Choices, Session, command};
use crate::{
    loading::{open_replay, scenario_of},
    seeds::random_seed,
};

/// What a front end is given. No file is made until it [begins](Self::begin).
pub(crate) struct Sitting {
    pub(crate) scenario: Scenario,
    pub(crate) seed: u64,
    pub(crate) record: Option<PathBuf>,
    pub(crate) choices: Choices,
    pub(crate) host: HostOptions,
    /// The scenario or replay that it came from.
    pub(crate) file: PathBuf,
    resumed: Option<Replay>,
    pub(crate) games: Games,
}

impl Sitting {
    /// A new game of a scenario that has no file. Its replay is named after `name`.
    pub(crate) fn new(games: &Games, scenario: Scenario, name: &Path, seed: Option<u64>) -> Self {
        Self {
            // The seed is not told: it would give away what the other players hide.
            seed: seed.or(scenario.seed()).unwrap_or_else(random_seed),
            scenario,
            record: None,
            choices: Choices::default(),
            host: HostOptions::default(),
            file: name.to_owned(),
            resumed: None,
            games: games.clone(),
        }
    }

    /// A new game of a scenario file, or the rest of a replay's game.
    pub(crate) fn open(
        games: &Games,
        file: &Path,
        overrides: &[&str],
        seed: Option<u64>,
    ) -> Result<Self> {
        if !Replay::recognises(file) {
            return Ok(Self::new(games, games.load(file, overrides)?, file, seed));
        }
        let refuse = |message: String| Problem::new(message).in_file(file.display());
        if seed.is_some() || !overrides.is_empty() {
            let message =
                "a resumed game keeps its seed and scenario: leave out `--seed` and `--set`";
            return Err(refuse(message.to_owned()).into());
        }
        let replay = open_replay(games, file)?;
        if let Some(outcome) = replay.outcome() {
            let ending = outcome.describe(&replay.header().sides);
            let help = format!("watch it: `{}`", command("view", file));
            return Err(refuse(format!("this game is over: {ending}")).with_help(help).into());
        }
        let (scenario, seed) = (scenario_of(games, &replay, file, &[])?, replay.header().seed);
        Ok(Self { resumed: Some(replay), ..Self::new(games, scenario, file, Some(seed)) })
    }

    /// Whether it comes from a replay, whose players must not be started.
    pub(crate) fn is_resumed(&self) -> bool {
        self.resumed.is_some()
    }

    /// How many ticks have been played.
    pub(crate) fn ticks(&self) -> u64 {
        self.resumed.as_ref().map_or(0, Replay::ticks)
    }

    /// Shows a resumed game after each of its ticks, for as long as they repeat.
    pub(crate) fn recall(&mut self, mut show: impl FnMut(&Simulation)) -> Result<()> {
        let Some(replay) = &mut self.resumed else { return Ok(()) };
        let mut simulation = Simulation::new(&self.scenario, self.seed)?;
        replay.for_each_tick(1..=replay.ticks(), |record| {
            let inputs = Vec::from_iter(record.inputs().iter().map(|(_, text)| text.as_str()));
            let stepped = simulation.step_with(&inputs);
            if stepped.is_err() || simulation.hash() != record.hash() {
                return Ok(ControlFlow::Break(()));
            }
            show(&simulation);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(())
    }

    /// What the scenario's paths are relative to.
    pub(crate) fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(Path::new(""))
    }

    /// The position of `--side` among the scenario's sides.
    pub(crate) fn side(&self) -> Result<Option<u32>> {
        let Some(name) = &self.choices.side else { return Ok(None) };
        let sides = self.scenario.sides();
        let found = (0..).zip(sides).find(|(_, side)| side.to_lowercase() == name.to_lowercase());
        found.map(|(position, _)| Some(position)).ok_or_else(|| {
            Problem::new(format!("there is no side named `{name}`"))
                .with_help(text::suggest(name, sides.iter().map(String::as_str)))
                .into()
        })
    }

    /// Changes the scenario as `--set` does, so that the replay remembers who sat where.
    pub(crate) fn set(&mut self, assignment: &str) -> Result<()> {
        self.scenario = self.games.reload(self.scenario.source(), &[assignment])?;
        Ok(())
    }

    /// Starts recording, if there is somewhere to show the game.
    pub(crate) fn begin(&mut self) -> Result<Session> {
        self.host.check()?;
        self.begin_unseen()
    }

    pub(crate) fn begin_unseen(&mut self) -> Result<Session> {
        let record = self.record.as_deref();
        match &mut self.resumed {
            Some(replay) => Session::resume(replay, &self.file, &self.scenario, record),
            None => Session::start(&self.scenario, self.seed, &self.file, record),
        }
    }
}
