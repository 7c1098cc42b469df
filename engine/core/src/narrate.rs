//! The log that every game gets without writing one.

use crate::{Change, Deed, Id, Snapshot, Value};

/// One line a cause, in the order of the sources' ids.
pub(crate) fn plainly(before: &Snapshot, deeds: &[Deed]) -> Vec<String> {
    let mut deeds: Vec<&Deed> = deeds.iter().collect();
    deeds.sort_by_key(|deed| deed.source);
    deeds.into_iter().map(|deed| line(before, deed)).collect()
}

fn line(before: &Snapshot, deed: &Deed) -> String {
    let schema = before.schema();
    let mut line = format!("{}: {}", before.title(deed.source), deed.skill);
    if let Some(target) = deed.target {
        line += &format!(" on {}", before.title(target));
    }
    for (name, number) in &deed.notes {
        line += &format!(", {name} {number}");
    }
    for (position, roll) in deed.rolls.iter().enumerate() {
        line += &format!(
            "{} d{}={}",
            if position == 0 { ", rolls" } else { "" },
            roll.sides,
            roll.value
        );
    }
    let owner = |id: Id| {
        if id == deed.source || id == Id::WORLD { String::new() } else { format!("#{id}.") }
    };
    for (position, change) in deed.changes.iter().enumerate() {
        line += if position == 0 { " => " } else { ", " };
        line += &match change {
            Change::Add { id, slot, delta } => {
                format!("{}{} {delta:+}", owner(*id), schema.path(*slot))
            }
            Change::Set { id, slot, value } => {
                let value = schema.show(*slot, value.as_ref().unwrap_or(&Value::None));
                format!("{}{} = {value}", owner(*id), schema.path(*slot))
            }
            Change::Spawn { id, .. } => format!("#{id} appears"),
            Change::Remove { id } => format!("#{id} is removed"),
        };
    }
    line
}
