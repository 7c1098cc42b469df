//! A tick in words, for `--log`.

use tickwright_core::{Change, Deed, Id, Scalar, Snapshot};

use super::stages::{self, ATTACK, JUDGE, MOVE, REFUSE, SET_UP};
use crate::{Colour, Fight, Rank, Square, Survivor, Verdict};

pub(super) fn narrate(before: &Snapshot, deeds: &[Deed]) -> Vec<String> {
    let first =
        |skill: tickwright_core::Skill| deeds.iter().find(|deed| deed.skill == skill.name());
    let lines = [
        first(SET_UP).map(|_| {
            let placed = deeds.iter().filter(|deed| deed.skill == SET_UP.name()).count();
            format!("{placed} pieces are set up")
        }),
        first(MOVE).and_then(|deed| {
            let (who, _, from) = piece(before, deed.source)?;
            let to: Square = changed(before, deed, "square")?;
            Some(format!("{who} moves from {from} to {to}"))
        }),
        first(ATTACK).and_then(|deed| attack(before, deed)),
        first(REFUSE).and_then(|_| {
            let colour: Colour = field(before, Id::WORLD, "to_move")?;
            let refusals: u8 = field(before, Id::WORLD, &format!("{colour}_refusals"))?;
            Some(format!("{colour}'s move is refused (penalty {})", u32::from(refusals) + 1))
        }),
        first(JUDGE).and_then(|deed| {
            let verdict: Verdict = changed(before, deed, "result")?;
            let result =
                verdict.winner.map_or("a draw".to_owned(), |winner| format!("{winner} wins"));
            Some(format!("{result}: {}", stages::explain(verdict, &[])))
        }),
    ];
    lines.into_iter().flatten().collect()
}

fn attack(before: &Snapshot, deed: &Deed) -> Option<String> {
    let (who, attacker, from) = piece(before, deed.source)?;
    let (whom, defender, to) = piece(before, deed.target?)?;
    let result = match (Fight { attacker, defender }).survivor() {
        Survivor::Attacker => format!("the {defender} is captured"),
        Survivor::Defender => format!("the {attacker} is captured"),
        Survivor::Neither => "both are captured".to_owned(),
    };
    Some(format!("{who} on {from} attacks {whom} on {to}: {result}"))
}

/// A piece's name, rank and square.
fn piece(before: &Snapshot, id: Id) -> Option<(String, Rank, Square)> {
    let (colour, rank): (Colour, Rank) = (field(before, id, "colour")?, field(before, id, "rank")?);
    Some((format!("{colour} {rank} #{id}"), rank, field(before, id, "square")?))
}

pub(super) fn field<T: Scalar>(state: &Snapshot, id: Id, name: &str) -> Option<T> {
    T::from_value(state.entity(id)?.get(name)?)
}

pub(super) fn changed<T: Scalar>(before: &Snapshot, deed: &Deed, name: &str) -> Option<T> {
    let wanted = before.schema().slot(name)?;
    deed.changes.iter().find_map(|change| match change {
        Change::Set { slot, value: Some(value), .. } if *slot == wanted => T::from_value(value),
        _ => None,
    })
}
