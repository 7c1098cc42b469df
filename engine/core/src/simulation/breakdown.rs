//! What becomes of a run when the game's code panics.

use super::Simulation;
use crate::{Error, Panic, Result, Shown, panic};

impl Simulation {
    /// Keeps a panic that came after `tick`, on the way to the next.
    #[cold]
    pub(super) fn break_down(
        &mut self,
        mut panic: Box<Panic>,
        tick: u64,
        written: Option<&[&str]>,
    ) -> Error {
        panic.inputs = match (&self.players, written) {
            (_, Some(written)) => Some(written.iter().map(|&input| input.to_owned()).collect()),
            (None, None) => Some(Vec::new()),
            (Some(players), None) if self.tick == tick => players.interrupted(),
            (Some(players), None) => {
                Some(players.as_text(&self.world).into_iter().map(|(_, text)| text).collect())
            }
        };
        self.outcome = None;
        self.keep(panic, tick)
    }

    fn keep(&mut self, mut panic: Box<Panic>, tick: u64) -> Error {
        (panic.seed, panic.tick, self.tick) = (self.first_seed, tick + 1, tick);
        Panic::clone(self.panic.insert(panic)).into()
    }

    /// Runs `work`, which may call the game between ticks, as a condition on a metric does. A panic
    /// there ends the run too.
    #[inline]
    pub(crate) fn guarding<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        panic::catch(|| work(self)).unwrap_or_else(|panic| Err(self.keep(panic, self.tick)))
    }

    /// Like [`metrics`](Self::metrics), but a panic in them ends the run, and is the error.
    pub fn try_metrics(&mut self) -> Result<Vec<(String, Shown)>> {
        self.check_unbroken()?;
        self.guarding(|simulation| Ok(simulation.metrics()))
    }

    /// Calls all that a game has for reading a state between ticks, to see whether it panics.
    pub(crate) fn try_readers(&mut self) -> Result<()> {
        self.try_metrics()?;
        self.guarding(|Self { players, world, outcome, .. }| {
            players
                .iter_mut()
                .filter(|_| outcome.is_none())
                .for_each(|players| players.make_views(world));
            Ok(())
        })
    }

    /// Fails with the panic that ended the run, if one has.
    #[inline]
    pub(crate) fn check_unbroken(&self) -> Result<()> {
        self.panic.as_deref().map_or(Ok(()), |panic| Err(panic.clone().into()))
    }

    pub(crate) fn panic(&self) -> Option<&Panic> {
        self.panic.as_deref()
    }
}
