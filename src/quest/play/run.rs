//! A quest being played and recorded. A save is its replay so far.

use std::{
    fs,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;
use tickwright_core::{
    Games, Level, Problem, Recorder, Replay, Result, Scenario, Simulation, Source,
};
use tickwright_quest::{Input, Quest, View};
use xxhash_rust::xxh3::Xxh3;

use crate::{
    loading::scenario_of,
    quest_commands::{CAMPAIGN, disk},
};

pub(super) const SLOTS: usize = 6;
const CAMPAIGN_FOLDER: &str = "overdue";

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
    pub(super) fn slots(&self, origin: Origin, source: &Source) -> [PathBuf; SLOTS] {
        let saves = self.data.join("saves");
        let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = saves.join(match origin {
            Origin::Campaign => CAMPAIGN_FOLDER.into(),
            // A title may be shared, and anything in a quest may be edited. Its file stays put.
            Origin::Story(file) => {
                let file = real(file);
                folder_name(&file, [file.as_os_str().as_encoded_bytes()])
            }
            Origin::Save(file) => {
                match real(file).parent().and_then(|it| it.parent().zip(it.file_name())) {
                    Some((above, name)) if above == real(&saves) => name.into(),
                    _ if source.text == crate::shelf::scenario(CAMPAIGN) => CAMPAIGN_FOLDER.into(),
                    _ => {
                        let files = source.files.values().map(Vec::as_slice);
                        folder_name(Path::new(&source.name), files.chain([source.text.as_bytes()]))
                    }
                }
            }
        });
        std::array::from_fn(|slot| folder.join(format!("slot-{}.replay", slot + 1)))
    }
}

/// What a quest was opened from, which decides whose slots it has.
#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    Campaign,
    Story(&'a Path),
    Save(&'a Path),
}

/// The words of a file's stem for people, and a digest of `identity` to tell it from others.
fn folder_name<'a>(file: &Path, identity: impl IntoIterator<Item = &'a [u8]>) -> PathBuf {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let stem: String = stem.chars().take(48).collect();
    let words = stem.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut digest = Xxh3::new();
    identity.into_iter().for_each(|part| digest.update(part));
    let digest = format!("{:016x}", digest.digest());
    words.chain([&digest[..12]]).collect::<Vec<_>>().join("-").into()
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
