//! Repeats the first run in one of the ways that must change nothing.

use super::{
    Audit, Finding, Probe,
    locate::Suspects,
    watch::{Digests, Watched},
};
use crate::{
    Dice, Difference, Error, ErrorKind, Result, Shown, Snapshot, Tracking, Trial,
    replay::DIFFERENCES_MAX,
};

type Pause<'a> = &'a (dyn Fn() + Sync);

impl Audit {
    pub(super) fn repeat(
        &mut self,
        probe: Probe,
        until: u64,
        pause: Pause,
    ) -> Result<Option<Finding>> {
        if !self.has_use_for(probe) {
            return Ok(None);
        }
        if probe != Probe::Threads {
            return self.follow_both_ways(probe, until, pause);
        }
        for threads in [1, 2, 8] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            let pool =
                pool.map_err(|cause| Error::bad_input(format!("cannot start threads: {cause}")))?;
            if let Some(found) = pool.install(|| self.follow_both_ways(probe, until, pause))? {
                return Ok(Some(Finding {
                    message: format!("{} ({threads})", found.message),
                    ..found
                }));
            }
        }
        Ok(None)
    }

    /// A game may take another way through a tick when nothing watches its stages.
    fn follow_both_ways(
        &mut self,
        probe: Probe,
        until: u64,
        pause: Pause,
    ) -> Result<Option<Finding>> {
        let found = self.follow(probe, true, until, pause)?;
        if found.is_some() || matches!(probe, Probe::Twice | Probe::Reused | Probe::Players) {
            return Ok(found);
        }
        Ok(self.follow(probe, false, until, pause)?.map(|found| Finding {
            message: format!("{}, but only while nothing watches its stages", found.message),
            advice: "what a game does when `Rules::is_watched` is false must come to the same state",
            ..found
        }))
    }

    fn begin(&self, probe: Probe, is_watched: bool) -> Result<Watched> {
        let mut run = match probe {
            Probe::Reused => {
                let other =
                    Trial { seed: !self.trial.seed, forks: Vec::new(), ..self.trial.clone() };
                let (mut run, mut step) = (Watched::start(&other)?, other.stepper());
                let simulation = &mut run.simulation;
                while simulation.tick() < self.ticks().div_ceil(2)
                    && step(simulation).unwrap_or(false)
                {}
                simulation.restart(self.trial.seed);
                simulation.take_on(&self.trial.forks)?;
                run
            }
            _ if is_watched => Watched::start(&self.trial)?,
            _ => Watched::blind(&self.trial)?,
        };
        if probe != Probe::Untracked {
            run.simulation.set_tracking(Tracking::Causes);
        }
        if probe == Probe::Threads {
            run.simulation.set_items_per_task(Some(1));
        }
        Ok(run)
    }

    fn follow(
        &mut self,
        probe: Probe,
        is_watched: bool,
        until: u64,
        pause: Pause,
    ) -> Result<Option<Finding>> {
        let (mut run, mut dice) =
            (self.begin(probe, is_watched)?, Dice::from_seed(self.trial.seed));
        let mut suspects = Suspects::new(probe);
        for tick in 0..=until.min(self.ticks()) {
            if tick > 0 {
                match probe {
                    Probe::Scramble => run.simulation.scramble(&mut dice),
                    Probe::Restore => {
                        let saved = Snapshot::from_bytes(&run.simulation.snapshot()?.to_bytes())?;
                        run = self.begin(probe, is_watched)?;
                        run.simulation.restore(&saved)?;
                    }
                    _ => {}
                }
                if let Some(found) = self.step(probe, &mut run, tick)? {
                    return Ok(Some(found.in_game(&run.simulation)));
                }
            }
            let digests: [Digests; 2] =
                [self.reference.ticks[tick as usize].digests, run.digests()];
            let Some(differences) = self.compare(&run, tick)? else {
                suspects.clear(tick, digests);
                continue;
            };
            let mut found = Finding::of(probe, tick, differences);
            if tick > 0 && is_watched {
                let stages = suspects.name(digests);
                found.stages = self.narrow(stages, probe, tick, pause)?;
            }
            return Ok(Some(found.in_game(&run.simulation)));
        }
        Ok(None)
    }

    /// Runs one tick. It is a finding if that fails, or the players choose otherwise.
    fn step(&self, probe: Probe, run: &mut Watched, tick: u64) -> Result<Option<Finding>> {
        let expected = self.reference.ticks[tick as usize].inputs();
        let stepped = run.step(|simulation| match probe {
            Probe::Players => simulation.step(),
            _ => simulation.step_with(&expected),
        });
        let instead = match stepped {
            Err(error) if error.panic().is_some() => {
                let found = Finding::of_error(&error, tick, run.unfinished_stage());
                let message =
                    format!("{}: {}", Finding::of(probe, tick, Vec::new()).message, found.message);
                return Ok(Some(Finding { probe, message, ..found }));
            }
            Err(error) if error.kind() == ErrorKind::IllegalInput => format!("refused: {error}"),
            Err(error) => return Err(error),
            Ok(false) => "none".to_owned(),
            Ok(true) if probe != Probe::Players => return Ok(None),
            Ok(true) => run.simulation.last_tick().input_texts().join("; "),
        };
        let [left, right] = [expected.join("; "), instead].map(Shown::Text);
        Ok((left != right)
            .then(|| Finding::of(probe, tick, vec![Difference::of_world("input", left, right)])))
    }

    /// `None` if the state and the outcome are the first run's.
    fn compare(&mut self, run: &Watched, tick: u64) -> Result<Option<Vec<Difference>>> {
        let simulation = &run.simulation;
        // The running hash would miss a write around the ledger that only this run makes.
        let is_told = simulation.tracking() == Tracking::Off || simulation.check_ledger().is_ok();
        if simulation.hash() != self.reference.ticks[tick as usize].hash || !is_told {
            let (mut expected, now) = (self.replay.state_at(tick)?, simulation.snapshot()?);
            expected.schema = now.schema.clone();
            return Ok(Some(expected.differences(&now).take(DIFFERENCES_MAX).collect()));
        }
        let outcomes =
            [self.replay.outcome().filter(|_| tick == self.ticks()), simulation.outcome()];
        let [left, right] =
            outcomes.map(|outcome| crate::replay::describe(outcome, simulation.scenario().sides()));
        Ok((left != right).then(|| vec![Difference::of_world("outcome", left, right)]))
    }
}

impl Finding {
    fn of(probe: Probe, tick: u64, differences: Vec<Difference>) -> Self {
        let (message, advice) = match probe {
            Probe::Rules | Probe::Twice => (
                "a second run differs",
                "look for a hash map's order, a clock, an address, a static or a random source other than the dice",
            ),
            Probe::Untracked => (
                "a run that is not recorded differs",
                "what a game does when `keeps_causes` is false must merge to the same state",
            ),
            Probe::Reused => (
                "a run differs in a world that ran another seed first",
                "scratch lives on from run to run: rebuild it when `Tick::is_fresh`",
            ),
            Probe::Threads => (
                "the run differs with the number of threads",
                "look for results taken in the order that they arrive, or that depend on how a job is split",
            ),
            Probe::Scramble => (
                "the run differs when storage is shuffled",
                "a query's order shows: sort by `Id`, end each key with it, or use `merge_in_id_order`",
            ),
            Probe::Restore => (
                "the run differs once restored from a snapshot",
                "state is kept outside the snapshot: in a `Local`, in scratch, or in diffs that were not merged",
            ),
            Probe::Players => (
                "a player decides otherwise the second time",
                "replays still verify, but a seed no longer fixes the run: use only the seed that `controller` is given",
            ),
        };
        let (message, stages, systems) = (message.to_owned(), Vec::new(), Vec::new());
        Self { probe, message, advice, tick, stages, systems, differences }
    }
}
