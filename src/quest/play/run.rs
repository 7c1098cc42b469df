//! A quest being played and recorded. A save is its replay so far.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use tickwright_core::{Games, Level, Problem, Recorder, Replay, Result, Scenario, Simulation};
use tickwright_quest::{Input, Quest, View};

use crate::{commands::scenario_of, quest_commands::disk};

pub(super) const SLOTS: usize = 6;

/// Where a player's things are kept.
#[derive(Clone)]
pub(crate) struct Folders {
    pub(crate) config: PathBuf,
    pub(crate) data: PathBuf,
}

impl Folders {
    pub(crate) fn of_user() -> Result<Self> {
        let base = etcetera::choose_base_strategy()
            .map_err(|cause| Problem::new(format!("there is nowhere to keep saves: {cause}")))?;
        let [config, data] = [base.config_dir(), base.data_dir()].map(|it| it.join("tickwright"));
        Ok(Self { config, data })
    }

    pub(super) fn keys(&self) -> PathBuf {
        self.config.join("quest-keys.csv")
    }

    /// Each slot is a file of its own, so damage to one cannot reach another.
    pub(super) fn slots(&self, quest: &Quest) -> [PathBuf; SLOTS] {
        let title: String = quest.title().to_lowercase().chars().take(48).collect();
        let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let folder = self.data.join("saves").join(words.collect::<Vec<_>>().join("-"));
        std::array::from_fn(|slot| folder.join(format!("slot-{}.replay", slot + 1)))
    }
}

pub(crate) fn quest_of(scenario: &Scenario) -> Result<&Quest> {
    let other = || Problem::new(format!("this is a game of {}, not a quest", scenario.game_name()));
    Ok(scenario.game().ok_or_else(other)?)
}

pub(super) struct Run {
    pub(super) simulation: Simulation,
    pub(super) quest: Quest,
    pub(super) view: View,
    recorder: Recorder<Vec<u8>>,
}

impl Run {
    fn new(simulation: Simulation, recorder: Recorder<Vec<u8>>) -> Result<Self> {
        let quest = quest_of(simulation.scenario())?.clone();
        Ok(Self { view: quest.show(simulation.world()), simulation, quest, recorder })
    }

    pub(super) fn start(scenario: &Scenario, seed: u64) -> Result<Self> {
        let mut simulation = Simulation::new(scenario, seed)?;
        let recorder = Recorder::start(&mut simulation, Level::Full, Vec::new())?;
        let mut run = Self::new(simulation, recorder)?;
        // The intro begins in the first tick.
        run.step(&Input::Wait(1))?;
        Ok(run)
    }

    /// A save holds its quest, and goes on in that one even if `present` has changed since.
    pub(super) fn load(path: &Path, games: &Games, present: &Scenario) -> Result<Self> {
        let mut replay = Replay::open(path)?;
        let scenario = match replay.header().source == *present.source() {
            true => present.clone(),
            false => scenario_of(games, &replay, path, &[])?,
        };
        let resumed = replay.resume(&scenario, Vec::new());
        let run = resumed.and_then(|(simulation, recorder)| Self::new(simulation, recorder));
        run.map_err(|error| error.in_file(path.display()))
    }

    pub(super) fn is_over(&self) -> bool {
        self.simulation.outcome().is_some()
    }

    pub(super) fn step(&mut self, input: &Input) -> Result<()> {
        let text = input.to_string();
        // A replay made from an inputs file may end within a long wait, which takes no input.
        let inputs = &[text.as_str()][..self.simulation.seats_to_move().len().min(1)];
        if self.simulation.step_with(inputs)? {
            self.recorder.record(&self.simulation)?;
            self.view = self.quest.show(self.simulation.world());
        }
        Ok(())
    }

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        disk::replace(path, &self.recorder.clone().finish(&self.simulation)?)
    }
}
