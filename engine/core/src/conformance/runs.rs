//! The checks that run a scenario again in another way.

use std::collections::BTreeSet;

use super::{Checked, Fault, Reference, ensure};
use crate::{Dice, Id, Level, Recorder, Replay, Simulation, Snapshot, Sweep, Tracking, Value};

pub(super) fn twice(reference: &Reference) -> Checked {
    let mut replay = Replay::from_bytes(reference.replay.clone())?;
    let mut reused = Simulation::new(&reference.scenario, !reference.seed)?;
    while reused.tick() < reference.ticks().div_ceil(2) && reused.step()? {}
    reused.restart(reference.seed);
    let mut hashed = reference.start()?;
    hashed.set_tracking(Tracking::Hashes);
    let watched = Simulation::observed(&reference.scenario, reference.seed, |_, _| {})?;

    for mut simulation in [reference.start()?, reused, hashed, watched] {
        reference.compare(&simulation)?;
        for _ in 0..reference.ticks() {
            // The scenario's own players decide again, so they are checked too.
            ensure(simulation.step()?, || format!("the run stops at tick {}", simulation.tick()))?;
            reference.compare(&simulation)?;
        }
    }
    // Reading a state back checks that the recorded changes add up to its hash.
    (0..=reference.ticks()).try_for_each(|tick| replay.state_at(tick).map(drop))?;
    Ok(())
}

pub(super) fn threads(reference: &Reference) -> Checked {
    let run =
        || -> Checked<_> {
            let mut simulation = reference.start()?;
            // Split even the smallest job, so that a small scenario takes the threaded paths.
            simulation.set_items_per_task(Some(1));
            let mut recorder = Recorder::start(&mut simulation, Level::Full, Vec::new())?;
            for _ in 0..reference.ticks() {
                reference.step(&mut simulation)?;
                recorder.record(&simulation)?;
            }
            // A sweep runs to the end, which a scenario cut off by the suite may never reach.
            let seeds = reference.seed
                ..reference.seed.saturating_add(if reference.outcome.is_some() { 8 } else { 0 });
            Ok((recorder.finish(&simulation)?, Sweep::new(&reference.scenario, seeds).run()?))
        };
    let on = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let result = pool.map_err(|cause| Fault(cause.to_string()))?.install(run);
        result.map_err(|Fault(message)| Fault(format!("on {threads} threads, {message}")))
    };
    let alone = on(1)?;
    for threads in [2, 8] {
        let (replay, tally) = on(threads)?;
        ensure(replay == alone.0, || format!("on {threads} threads the replay's bytes differ"))?;
        ensure(tally == alone.1, || format!("on {threads} threads a sweep differs"))?;
    }
    Ok(())
}

pub(super) fn restore(reference: &Reference) -> Checked {
    let mut original = reference.start()?;
    for tick in 0..=reference.ticks() {
        let saved = original.snapshot()?.to_bytes();
        let mut restored = Simulation::new(&reference.scenario, !reference.seed)?;
        restored.restore(&Snapshot::from_bytes(&saved)?)?;
        let after_restore =
            |Fault(message)| Fault(format!("after a restore at tick {tick}, {message}"));
        reference.compare(&restored).map_err(after_restore)?;
        ensure(restored.snapshot()?.to_bytes() == saved, || {
            format!("tick {tick} saves other bytes once restored")
        })?;
        if tick < reference.ticks() {
            reference.step(&mut restored).map_err(after_restore)?;
            reference.step(&mut original)?;
        }
    }
    Ok(())
}

pub(super) fn scramble(reference: &Reference) -> Checked {
    let (mut simulation, mut dice) = (reference.start()?, Dice::from_seed(reference.seed));
    (0..reference.ticks()).try_for_each(|_| {
        simulation.scramble(&mut dice);
        reference.step(&mut simulation)
    })
}

pub(super) fn sensitivity(reference: &Reference) -> Checked {
    let tick = reference.ticks().div_ceil(2);
    let mut replay = Replay::from_bytes(reference.replay.clone())?;
    let state = replay.state_at(tick)?;
    let mut simulation = reference.start()?;

    // The first value of each field, and the first item of each list, nudged in a way that fits.
    let (mut seen, mut planted) = (BTreeSet::new(), None);
    for (&id, row) in &state.rows {
        for (slot, value) in &row.cells {
            let is_length = state.schema.field(*slot).is_list && slot.index.is_none();
            if is_length || !seen.insert(slot.field) {
                continue;
            }
            let path = state.schema.path(*slot);
            for nudged in nudges(value) {
                let mut changed = state.clone();
                changed.rows.entry(id).and_modify(|row| row.set(*slot, Some(nudged)));
                if simulation.restore(&changed).is_ok() {
                    ensure(simulation.hash() != state.hash(), || {
                        format!("the hash misses a change to `{path}`")
                    })?;
                    planted = Some((changed, id, path));
                    break;
                }
            }
        }
    }
    let (changed, id, path) =
        planted.ok_or_else(|| Fault(format!("tick {tick} has no field to change")))?;
    find_planted(reference, &changed, id, &path)
}

fn nudges(value: &Value) -> Vec<Value<'static>> {
    match value {
        Value::None => vec![Value::Int(0), Value::Text("x".into())],
        Value::Int(number) => {
            vec![Value::Int(number.wrapping_add(1)), Value::Int(number.wrapping_sub(1))]
        }
        Value::Text(text) => vec![Value::Text(format!("{text}x").into())],
    }
}

/// Records a run that jumps to `changed`, and requires `verify` to stop exactly there.
fn find_planted(reference: &Reference, changed: &Snapshot, id: Id, path: &str) -> Checked {
    let mut simulation = reference.start()?;
    let mut recorder = Recorder::start(&mut simulation, Level::Full, Vec::new())?;
    for tick in 1..=changed.tick() {
        reference.step(&mut simulation)?;
        if tick == changed.tick() {
            simulation.restore_keeping_inputs(changed)?;
        }
        recorder.record(&simulation)?;
    }
    let verdict = Replay::from_bytes(recorder.finish(&simulation)?)?.verify(&reference.scenario)?;
    let found = verdict.divergence.as_ref().and_then(|divergence| {
        divergence
            .differences
            .first()
            .map(|first| (divergence.tick, first.entity, first.field.as_str()))
    });
    ensure(found == Some((changed.tick(), id, path)), || {
        format!(
            "a change to `{path}` of entity {id} at tick {} is reported as {found:?}",
            changed.tick()
        )
    })
}
