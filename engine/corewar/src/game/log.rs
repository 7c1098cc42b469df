//! A tick in words: each event of a short one, and a summary of a long one.

use std::collections::BTreeMap;

use tickwright_core::{Change, Deed, Scalar, Snapshot, Value, prelude::*};

use super::execute::{CLEAR, END_ROUND, LOAD, RUN, SPLIT};
use super::state::Cell;
use super::tracer::{DIE, STORE, WRITE};
use crate::mars::Survivors;

/// A tick with more causes than this, besides each warrior's own few, is summed up.
const DETAILED_DEEDS_MAX: usize = 40;

pub(super) fn narrate(names: &[String], before: &Snapshot, deeds: &[Deed]) -> Vec<String> {
    let mut log = Log {
        names,
        before,
        is_detailed: deeds.len() <= DETAILED_DEEDS_MAX + 6 * names.len(),
        is_new_round: false,
        writes: vec![0; names.len()],
        last_writes: BTreeMap::new(),
        lines: Vec::new(),
    };
    if before.tick() == 0 {
        log.tell_first_round();
    }
    deeds.iter().for_each(|deed| log.tell(deed));
    log.sum_up_writes();
    log.tell_progress(deeds);
    log.lines
}

struct Log<'a> {
    names: &'a [String],
    before: &'a Snapshot,
    is_detailed: bool,
    is_new_round: bool,
    /// By warrior, since the last summary.
    writes: Vec<u64>,
    /// By address, in this round of this tick.
    last_writes: BTreeMap<i64, (&'a Deed<'a>, Cell)>,
    lines: Vec<String>,
}

pub(super) fn note(deed: &Deed, name: &str) -> i64 {
    deed.notes.iter().find(|(key, _)| *key == name).map_or(0, |&(_, number)| number)
}

/// Tells the deed that ends a round.
pub(super) fn ending(names: &[String], deed: &Deed) -> String {
    let survivors = Survivors(note(deed, "survivors").cast_unsigned());
    let living = names.iter().enumerate().filter(|(index, _)| survivors.contains(*index));
    let ending = match &living.map(|(_, name)| name.as_str()).collect::<Vec<_>>()[..] {
        [] => "nobody survives".to_owned(),
        [winner] => format!("{winner} wins"),
        several => format!("{} tie", several.join(", ")),
    };
    format!("round {} ends: {ending}", note(deed, "round"))
}

impl<'a> Log<'a> {
    fn field(&self, id: Id, path: &str) -> Option<i64> {
        self.before.entity(id)?.get(path)?.as_int()
    }

    /// A field as the tick leaves it, if it is a number.
    fn field_after(&self, deeds: &[Deed], id: Id, path: &str) -> i64 {
        let wanted = self.before.schema().slot(path);
        let deltas = deeds.iter().flat_map(|deed| &deed.changes).map(|change| match *change {
            Change::Add { id: owner, slot, delta } if owner == id && Some(slot) == wanted => delta,
            _ => 0,
        });
        deltas.fold(self.field(id, path).unwrap_or(0), i64::wrapping_add)
    }

    fn name(&self, warrior: i64) -> &'a str {
        self.names.get(warrior as usize).map_or("?", String::as_str)
    }

    fn warrior(&self, deed: &Deed) -> i64 {
        match deed.source.number() {
            warrior if (warrior as usize) < self.names.len() => warrior.into(),
            _ => self.field(deed.source, "owner").unwrap_or(-1),
        }
    }

    fn step(&self, deed: &Deed) -> String {
        let [cycle, process, pc] = ["cycle", "process", "pc"].map(|name| note(deed, name));
        format!("cycle {cycle}: {} process {process} at {pc}", self.name(self.warrior(deed)))
    }

    fn tell_first_round(&mut self) {
        let world = |path| self.field(Id::WORLD, path).unwrap_or(0);
        self.tell_round(world("round"), world("first_mover"));
        for warrior in 0..self.names.len() as u32 {
            self.tell_load(warrior.into(), self.field(Id::new(warrior), "position").unwrap_or(0));
        }
    }

    fn tell_round(&mut self, round: i64, first_mover: i64) {
        self.last_writes.clear();
        self.lines.push(format!("round {round} begins; {} moves first", self.name(first_mover)));
    }

    fn tell_load(&mut self, warrior: i64, position: i64) {
        self.lines.push(format!("{} loads at {position}", self.name(warrior)));
    }

    fn tell(&mut self, deed: &'a Deed<'a>) {
        let is = |skill: Skill| deed.skill == skill.name();
        let change = deed.changes.first();
        match change {
            Some(Change::Set { slot, value: Some(value), .. }) if is(WRITE) => {
                let (address, cell) = (slot.index.unwrap_or(0), Cell::from_value(value));
                self.tell_write(deed, address.into(), cell.unwrap_or_default());
            }
            Some(Change::Remove { .. }) if is(DIE) && self.is_detailed => {
                self.lines.push(format!("{} ends", self.step(deed)));
            }
            Some(Change::Remove { .. }) => {}
            Some(Change::Spawn { id, .. }) if is(SPLIT) && self.is_detailed => {
                self.lines.push(format!("{} starts the process #{id}", self.step(deed)));
            }
            Some(Change::Add { slot, delta, .. }) if is(STORE) && self.is_detailed => {
                let index = slot.index.unwrap_or(0);
                let step = self.step(deed);
                self.lines.push(format!("{step} changes P-space cell {index} by {delta:+}"));
            }
            _ if is(RUN) && self.is_detailed => {
                let from = self.field(deed.source, "pc").unwrap_or(0);
                let to = self.field_after(std::slice::from_ref(deed), deed.source, "pc");
                let number = self.field(deed.source, "number").unwrap_or(0);
                let name = self.name(self.warrior(deed));
                self.lines.push(format!("{name} process {number} goes from {from} to {to}"));
            }
            _ if is(DIE) => self.tell_fall(deed),
            _ if is(CLEAR) => {
                self.is_new_round = true;
                self.tell_round(note(deed, "round"), note(deed, "first mover"));
            }
            _ if is(LOAD) && !deed.notes.is_empty() => {
                self.tell_load(self.warrior(deed), note(deed, "position"));
            }
            // A round's end has a cause for each warrior's score.
            Some(Change::Add { id, .. }) if is(END_ROUND) && id.number() == 0 => {
                self.tell_end(deed)
            }
            _ => {}
        }
    }

    fn tell_write(&mut self, deed: &'a Deed<'a>, address: i64, cell: Cell) {
        self.last_writes.insert(address, (deed, cell));
        let warrior = self.warrior(deed) as usize;
        if self.is_detailed {
            self.lines.push(format!("{} writes {} to {address}", self.step(deed), cell.text()));
        } else if let Some(count) = self.writes.get_mut(warrior) {
            *count += 1;
        }
    }

    fn tell_fall(&mut self, deed: &Deed) {
        let (name, pc, cycle) =
            (self.name(self.warrior(deed)), note(deed, "pc"), note(deed, "cycle"));
        let killer = match self.last_writes.get(&pc) {
            Some((write, cell)) => {
                let (writer, cycle) = (self.name(self.warrior(write)), note(write, "cycle"));
                format!(" on {}, last changed by {writer} in cycle {cycle}", cell.text())
            }
            // In a round that began in this tick, the state before it is of another round.
            None if self.is_new_round => String::new(),
            None => (self.field(Id::WORLD, &format!("core.{pc}")))
                .and_then(|code| Cell::from_value(&Value::Int(code)))
                .map_or(String::new(), |cell| format!(" on {}", cell.text())),
        };
        self.lines.push(format!("cycle {cycle}: {name} dies at {pc}{killer}"));
    }

    fn tell_end(&mut self, deed: &Deed) {
        self.sum_up_writes();
        self.lines.push(ending(self.names, deed));
    }

    fn sum_up_writes(&mut self) {
        if self.writes.iter().any(|&count| count > 0) {
            let counts = self.names.iter().zip(&self.writes).filter(|(_, count)| **count > 0);
            let counts: Vec<_> = counts.map(|(name, count)| format!("{name} {count}")).collect();
            self.lines.push(format!("writes: {}", counts.join(", ")));
            self.writes.fill(0);
        }
    }

    fn tell_progress(&mut self, deeds: &[Deed]) {
        let has_scored = deeds.iter().any(|deed| deed.skill == END_ROUND.name());
        let field = if has_scored { "score" } else { "processes" };
        let figure = |(index, name): (u32, &String)| {
            format!("{name} {}", self.field_after(deeds, Id::new(index), field))
        };
        let figures = (0..).zip(self.names).map(figure).collect::<Vec<_>>().join(", ");
        let cycle = self.field_after(deeds, Id::WORLD, "cycle");
        self.lines.push(if has_scored {
            format!("scores: {figures}")
        } else {
            format!("processes after cycle {cycle}: {figures}")
        });
    }
}
