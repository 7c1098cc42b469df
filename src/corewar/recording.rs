//! A simulation that may be writing a replay.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use tickwright_core::{Level, Recorder, Result, Scenario, Simulation};

use crate::files::Draft;

pub(super) struct Run {
    pub(super) simulation: Simulation,
    recording: Option<(Recorder<File>, PathBuf)>,
}

impl Run {
    /// The replay may not replace any of `inputs`.
    pub(super) fn start(
        scenario: &Scenario,
        seed: u64,
        record: Option<&Path>,
        inputs: &[&Path],
    ) -> Result<Self> {
        let mut simulation = Simulation::new(scenario, seed)?;
        let Some(path) = record else { return Ok(Self { simulation, recording: None }) };
        let (draft, file) = Draft::create(path, inputs)?;
        let recorder = Recorder::start(&mut simulation, Level::Full, file)
            .map_err(|error| error.in_file(path.display()))?;
        draft.publish()?;
        Ok(Self { simulation, recording: Some((recorder, path.to_owned())) })
    }

    /// Runs a tick; false if the match is over.
    pub(super) fn step(&mut self) -> Result<bool> {
        let stepped = self.simulation.step()?;
        if stepped && let Some((recorder, path)) = &mut self.recording {
            recorder.record(&self.simulation).map_err(|error| error.in_file(path.display()))?;
        }
        Ok(stepped)
    }

    pub(super) fn play_out(&mut self) -> Result<()> {
        while self.step()? {}
        Ok(())
    }

    /// Closes the replay where the match stands.
    pub(super) fn finish(self) -> Result<Simulation> {
        if let Some((recorder, path)) = self.recording {
            recorder.finish(&self.simulation).map_err(|error| error.in_file(path.display()))?;
        }
        Ok(self.simulation)
    }
}
