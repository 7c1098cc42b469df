//! The checks that break a run's thread: by loading it, seeking in it, or dropping its caches.

use std::ops::ControlFlow;

use super::{Checked, Fault, Reference, ensure};
use crate::{Dice, Identity, Level, Recorder, Replay, Simulation, Snapshot, Tracking};

/// Odd, so that keyframes fall both on and off the ends of chunks.
const KEYFRAME_TICKS: u64 = 7;
const JUMPS: u32 = 40;

pub(super) fn rejoin(reference: &Reference) -> Checked {
    let mut replay = Replay::from_bytes(reference.replay.clone())?;
    // A calm state can hide what one taken in the thick of things does not.
    let mut busiest = (0, 0);
    replay.for_each_tick(1..=reference.ticks() - 1, |record| {
        busiest = busiest.max((record.journal.len(), record.tick()));
        Ok(ControlFlow::<()>::Continue(()))
    })?;
    for tick in [busiest.1, reference.ticks() / 4, reference.ticks() / 2] {
        let mut original = reference.start()?;
        (0..tick).try_for_each(|_| reference.step(&mut original))?;
        let mut joined = Simulation::new(&reference.scenario, !reference.seed)?;
        joined.restore(&Snapshot::from_bytes(&original.snapshot()?.to_bytes())?)?;
        (tick..reference.ticks())
            .try_for_each(|_| reference.step(&mut joined))
            .map_err(|Fault(message)| Fault(format!("after joining at tick {tick}, {message}")))?;
    }
    Ok(())
}

pub(super) fn scrub(reference: &Reference) -> Checked {
    let mut simulation = reference.start()?;
    let mut recorder = Recorder::start(&mut simulation, Level::Full, Vec::new())?;
    let mut states = vec![simulation.snapshot()?.to_bytes()];
    for tick in 1..=reference.ticks() {
        reference.step(&mut simulation)?;
        recorder.record(&simulation)?;
        if tick.is_multiple_of(KEYFRAME_TICKS) {
            recorder.write_keyframe(&simulation)?;
        } else if tick.is_multiple_of(3) {
            recorder.flush()?;
        }
        states.push(simulation.snapshot()?.to_bytes());
    }
    let mut replay = Replay::from_bytes(recorder.finish(&simulation)?)?;

    let (last, mut dice) = (reference.ticks(), Dice::from_seed(reference.seed));
    let edges = [0, last, KEYFRAME_TICKS, KEYFRAME_TICKS - 1, KEYFRAME_TICKS + 1, 1];
    let anywhere = (0..JUMPS).map(|_| u64::from(dice.below(u32::MAX)) % (last + 1));
    for tick in edges.into_iter().map(|tick| tick.min(last)).chain(anywhere) {
        let from = simulation.tick();
        let jumped =
            |Fault(message)| Fault(format!("after a jump from tick {from} to {tick}, {message}"));
        let state = replay.state_at(tick)?;
        ensure(state.to_bytes() == states[tick as usize], || "the state is another".to_owned())
            .map_err(jumped)?;
        // The one world goes along, with whatever it has kept from other times.
        simulation.restore(&state)?;
        (tick..last.min(tick + 2))
            .try_for_each(|_| reference.step(&mut simulation))
            .map_err(jumped)?;
    }
    Ok(())
}

pub(super) fn caches(reference: &Reference) -> Checked {
    for every in [1, 3] {
        let mut simulation = reference.start()?;
        simulation.set_tracking(Tracking::Hashes);
        for tick in 0..reference.ticks() {
            if tick.is_multiple_of(every) {
                simulation.drop_caches();
            }
            reference
                .step(&mut simulation)
                .map_err(|Fault(message)| Fault(format!("with caches dropped, {message}")))?;
            simulation.check_ledger()?;
            let (ledger, world) = (simulation.ledger(), simulation.world());
            let is_listed =
                |(id, entity)| world.get::<Identity>(entity).is_some_and(|it| it.id == id);
            ensure(ledger.entities().all(is_listed), || {
                format!("the index of ids is stale at tick {}", simulation.tick())
            })?;
        }
    }
    Ok(())
}
