//! The checks on stored files.

use std::path::Path;

use super::{Checked, Fault, Reference, ensure};
use crate::{Dice, Games, Replay, Snapshot};

/// Places tried in each file, besides its first and last bytes.
const SAMPLES: usize = 40;
const EDGE_BYTES: usize = 60;

pub(super) fn golden(games: &Games, path: &Path) -> Checked {
    let mut replay = Replay::open(path)?;
    let scenario = games.reload(&replay.header().source, &[])?;
    if let Some(divergence) = replay.verify(&scenario)?.divergence {
        return Err(Fault(format!("{} {divergence}", path.display())));
    }
    ensure(replay.is_complete(), || format!("{} is cut short", path.display()))
}

fn places(length: usize, dice: &mut Dice) -> Vec<usize> {
    let edges =
        (0..EDGE_BYTES.min(length)).chain(length.saturating_sub(EDGE_BYTES)..length).step_by(3);
    edges.chain((0..SAMPLES).map(|_| dice.below(length as u32) as usize)).collect()
}

fn flipped(bytes: &[u8], place: usize, dice: &mut Dice) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[place] ^= 1 << dice.below(8);
    bytes
}

pub(super) fn damage(reference: &Reference) -> Checked {
    let (whole, dice) = (&reference.replay, &mut Dice::from_seed(reference.seed));
    let mut ticks_kept = None;
    let mut cuts = places(whole.len(), dice);
    cuts.sort_unstable();
    for length in cuts {
        let Ok(mut cut) = Replay::from_bytes(whole[..length].to_vec()) else {
            ensure(ticks_kept.is_none(), || {
                format!("a replay cut at byte {length} is refused, but a shorter one opens")
            })?;
            continue;
        };
        ensure(!cut.is_complete(), || format!("a replay cut at byte {length} passes as complete"))?;
        if ticks_kept.replace(cut.ticks()) != Some(cut.ticks()) {
            let divergence = cut.verify(&reference.scenario)?.divergence;
            ensure(divergence.is_none(), || {
                format!("a replay cut at byte {length} does not verify")
            })?;
        }
    }
    ensure(ticks_kept == Some(reference.ticks()), || {
        "a replay cut in its last chunk loses ticks".to_owned()
    })?;

    for place in places(whole.len(), dice) {
        let opened =
            Replay::from_bytes(flipped(whole, place, dice)).and_then(|mut replay| replay.check());
        ensure(opened.is_err(), || {
            format!("a replay with a bit flipped in byte {place} is accepted")
        })?;
    }
    let mut newer = whole.clone();
    newer[crate::replay::VERSION_OFFSET] += 1;
    let refusal = Replay::from_bytes(newer).err().map(|error| error.to_string());
    ensure(refusal.is_some_and(|refusal| refusal.contains("newer")), || {
        "a newer format is not refused as such".to_owned()
    })?;

    damage_snapshot(reference, dice)
}

fn damage_snapshot(reference: &Reference, dice: &mut Dice) -> Checked {
    let mut simulation = reference.start()?;
    let mut foreign = simulation.snapshot()?;
    let saved = foreign.to_bytes();
    for place in places(saved.len(), dice) {
        let is_refused = |bytes: &[u8]| Snapshot::from_bytes(bytes).is_err();
        ensure(is_refused(&saved[..place]) && is_refused(&flipped(&saved, place, dice)), || {
            format!("a snapshot damaged at byte {place} is accepted")
        })?;
    }

    let mut fields = foreign.schema.fields().to_vec();
    fields.iter_mut().for_each(|field| field.name.push('?'));
    foreign.schema = crate::Schema::new(fields, None).into();
    reference.step(&mut simulation)?;
    ensure(simulation.restore(&foreign).is_err(), || {
        "another game's snapshot is restored".to_owned()
    })?;
    reference
        .compare(&simulation)
        .map_err(|Fault(message)| Fault(format!("after a refused restore, {message}")))
}
