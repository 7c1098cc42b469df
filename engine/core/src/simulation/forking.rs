//! Carries out a run's forks as it reaches them.

use super::Simulation;
use crate::{
    Cause, Fork, Id, Kind, Result, Scenario, Skill, Tracking, Value,
    fork::{POKE, RESEED},
    journal,
};

impl Simulation {
    /// Tick 0 of a run that will take these forks.
    pub(crate) fn forked(scenario: &Scenario, seed: u64, forks: &[Fork]) -> Result<Self> {
        let mut simulation = Self::new(scenario, seed)?;
        simulation.take_on(forks)?;
        Ok(simulation)
    }

    /// Has a run that is at tick 0 take these forks.
    pub(crate) fn take_on(&mut self, forks: &[Fork]) -> Result<()> {
        self.forks = forks.to_vec();
        self.take_forks()
    }

    pub(crate) fn forks(&self) -> &[Fork] {
        &self.forks
    }

    /// The seed of tick 0, whatever a fork has made of it since.
    pub(crate) fn first_seed(&self) -> u64 {
        self.first_seed
    }

    #[cold]
    pub(super) fn take_forks(&mut self) -> Result<()> {
        let due = Vec::from_iter(self.forks.iter().filter(|fork| fork.tick == self.tick).cloned());
        for fork in due {
            if let Some(seed) = fork.seed {
                self.reseed(seed);
            }
            if !fork.pokes.is_empty() {
                self.poke(&fork)?;
            }
        }
        Ok(())
    }

    fn reseed(&mut self, seed: u64) {
        self.seed = seed;
        self.players.iter_mut().for_each(|players| players.restart(seed));
        let mut note = Vec::new();
        journal::put_note(&mut note, "seed", seed.cast_signed());
        let cause = Cause { rolls: &note, ..Cause::new(Id::WORLD, Skill::new(RESEED)) };
        self.ledger_handle.get(&mut self.world).books.open(&cause);
    }

    /// Goes through a restore, which checks each value and has the game rebuild its caches.
    fn poke(&mut self, fork: &Fork) -> Result<()> {
        let mut state = self.snapshot()?;
        let mut journal =
            std::mem::take(&mut self.ledger_handle.get(&mut self.world).books.journal);
        for poke in &fork.pokes {
            let id = Id::new(poke.entity);
            let slot = state.require_field(id, &poke.path)?;
            let row = state.rows.get_mut(&id).expect("the field was found in it");
            let before = row.get(slot).and_then(Value::as_int);
            row.set(slot, Some(poke.value.clone()));
            if self.tracking == Tracking::Causes {
                journal.cause(&Cause::new(Id::WORLD, Skill::new(POKE)).aimed_at(id));
                match before.zip(poke.value.as_int()) {
                    Some((before, after)) if state.schema.kind(slot) == Kind::Number => {
                        journal.add(id, slot, after.wrapping_sub(before));
                    }
                    _ => journal.set(id, slot, Some(&poke.value)),
                }
            }
        }
        self.restore_keeping_inputs(&state)?;
        self.ledger_handle.get(&mut self.world).books.journal = journal;
        Ok(())
    }
}
