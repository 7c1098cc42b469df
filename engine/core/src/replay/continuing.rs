//! Goes on from a replay: at its end, or as a fork from any of its ticks.

use std::{io::Write, ops::ControlFlow};

use super::{Level, Recorder, Replay};
use crate::{Error, Fork, Result, Scenario, Simulation, TickRecord};

impl Replay {
    /// Copies the replay to `out` without its ending, and gives its last state with a recorder that
    /// appends. `out` must be another file. A full replay of this scenario and these rules is not
    /// simulated again, so this is how a save is loaded.
    pub fn resume<W: Write>(
        &mut self,
        scenario: &Scenario,
        out: W,
    ) -> Result<(Simulation, Recorder<W>)> {
        let header = self.header();
        let mut simulation = Simulation::new(scenario, header.seed)?;
        let is_same_game = header.rules_version == scenario.any_game().rules_version()
            && header.fields == simulation.schema().fields()
            && header.source == *scenario.source();
        if header.level != Level::Full || !is_same_game {
            let (level, forks) = (header.level, header.forks.clone());
            return self.retrace(scenario, &forks, self.ticks(), level, out);
        }
        simulation.restore(&self.state_at(self.ticks())?)?;
        let (start, chunks) = self.copy_run(out)?;
        let recorder = Recorder::append(&mut simulation, chunks, start);
        Ok((simulation, recorder))
    }

    /// Records the run again up to the fork's tick, carries the fork out, and gives the simulation
    /// with its recorder. Fails if `scenario` does not give the recorded ticks.
    pub fn fork<W: Write>(
        &mut self,
        scenario: &Scenario,
        fork: Fork,
        level: Level,
        out: W,
    ) -> Result<(Simulation, Recorder<W>)> {
        let tick = fork.tick;
        self.check_holds(tick)?;
        let earlier = self.header().forks.iter().filter(|earlier| earlier.tick <= tick);
        let forks: Vec<Fork> = earlier.cloned().chain([fork]).collect();
        self.retrace(scenario, &forks, tick, level, out)
    }

    /// Writes the same run at another level, by simulating it again. Fails if it diverges.
    #[doc(hidden)]
    pub fn rerecord<W: Write>(&mut self, scenario: &Scenario, level: Level, out: W) -> Result<W> {
        let forks = self.header().forks.clone();
        let (mut simulation, recorder) =
            self.retrace(scenario, &forks, self.ticks(), level, out)?;
        self.meet_panic(&mut simulation);
        recorder.finish(&simulation)
    }

    fn retrace<W: Write>(
        &mut self,
        scenario: &Scenario,
        forks: &[Fork],
        until: u64,
        level: Level,
        out: W,
    ) -> Result<(Simulation, Recorder<W>)> {
        let mut simulation = Simulation::forked(scenario, self.header().seed, forks)?;
        let mut recorder = Recorder::start(&mut simulation, level, out)?;
        // A new fork changes the hash of its own tick.
        let is_forked = forks != self.header().forks;
        let is_checked = |tick: u64| !is_forked || tick < until;
        if is_checked(0) && simulation.hash() != self.header().start_hash {
            return Err(cannot_repeat(0));
        }
        self.for_each_tick(1..=until, |record| {
            repeat(&mut simulation, record, is_checked(record.tick()))?;
            recorder.record(&simulation).map(ControlFlow::<()>::Continue)
        })?;
        Ok((simulation, recorder))
    }
}

/// Runs a recorded tick again.
pub(super) fn repeat(simulation: &mut Simulation, record: &TickRecord, checks: bool) -> Result<()> {
    if !simulation.step_with(&record.input_texts())? || checks && simulation.hash() != record.hash()
    {
        return Err(cannot_repeat(record.tick()));
    }
    Ok(())
}

fn cannot_repeat(tick: u64) -> Error {
    Error::bad_input(format!("the replay diverges at tick {tick}; `verify` says how"))
}
