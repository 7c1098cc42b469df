//! States and causes as the page's inspector reads them (run.js).

use std::collections::BTreeMap;

use serde::Serialize;
use tickwright_core::{
    Change, Deed, EntityView, Id, Kind, Link, Result, Slot, Snapshot, Timeline, Value, Workings,
};

use super::shared::{Shared, to_json};

const ENTITIES_MAX: usize = 20_000;
const ITEMS_MAX: u32 = 1 << 16;
/// In a tick with more causes, a value that is replaced keeps only its last cause, and a miss none.
const CAUSES_MAX: usize = 4000;
/// Intents are found by running a tick again, which is done for states up to this size.
const INTENT_ENTITIES_MAX: usize = 200;
/// The field that stands for an entity's spawning and removal.
const ALIVE: &str = "alive";

#[derive(Default)]
pub(super) struct Inspection {
    /// The state of the last moment.
    last: Option<Snapshot>,
    /// One entity in so many is kept. It never falls, so that none comes back without its fields.
    stride: u32,
}

/// Ids are as they are. Every other `u32` is a position among the shared values.
#[derive(Default, Serialize)]
struct Encoded {
    /// The entities that are new or renamed, each with its name and its owner.
    names: Vec<(u32, u32)>,
    /// What differs from the last moment: an entity, and those fields.
    fields: Vec<(u32, Vec<Field>)>,
    gone: Vec<u32>,
    /// Those of this tick alone.
    causes: Vec<Cause>,
}

/// A path, and its value if it has one.
type Field = (u32, Option<u32>);
/// Source, skill, target, details, intent and effects.
type Cause = (u32, u32, Option<u32>, u32, Option<u32>, Vec<Effect>);
/// Entity, path, the value after it, and for a number the difference.
type Effect = (u32, u32, u32, Option<u32>);

impl Inspection {
    pub fn encode(&mut self, timeline: &Timeline, shared: &mut Shared) -> Result<String> {
        let (state, mut encoded) = (timeline.state(), Encoded::default());
        let count = state.entities().count();
        let stride = shared.sampling(count, ENTITIES_MAX, "entities");
        if stride > self.stride {
            self.stride = stride.next_multiple_of(self.stride.max(1));
        }
        self.compare(state, &mut encoded, shared);
        if let Some(record) = timeline.record() {
            let (before, deeds) = (timeline.before(), record.deeds(state.schema())?);
            let intents = match count.max(deeds.len()) <= INTENT_ENTITIES_MAX {
                true => Workings::of(timeline.scenario(), before, &record)?.intents,
                false => Vec::new(),
            };
            encoded.causes = self.causes(before, &deeds, &intents, shared);
        }
        self.last = Some(state.clone());
        Ok(to_json(&encoded))
    }

    fn keeps(&self, id: Id, slot: Option<Slot>) -> bool {
        (id == Id::WORLD || id.number().is_multiple_of(self.stride))
            && slot.and_then(|slot| slot.index).is_none_or(|index| index < ITEMS_MAX)
    }

    fn compare(&self, state: &Snapshot, encoded: &mut Encoded, shared: &mut Shared) {
        let schema = state.schema();
        for entity in state.entities().filter(|entity| self.keeps(entity.id(), None)) {
            let earlier = self.last.as_ref().and_then(|last| last.entity(entity.id()));
            let mut old = earlier.iter().flat_map(|earlier| earlier.values()).peekable();
            let mut fields = Vec::new();
            for (slot, value) in entity.values() {
                while let Some((lost, _)) = old.next_if(|(old, _)| *old < slot) {
                    fields.push((shared.put(&schema.path(lost)), None));
                }
                if old.next_if(|(old, _)| *old == slot).is_some_and(|(_, old)| old == value) {
                    continue;
                }
                if self.keeps(entity.id(), Some(slot)) {
                    let shown = schema.show(slot, value).to_string();
                    fields.push((shared.put(&schema.path(slot)), Some(shared.put(&shown))));
                } else if slot.index == Some(ITEMS_MAX) {
                    shared.omissions.insert(format!("lists are cut at {ITEMS_MAX} items"));
                }
            }
            fields.extend(old.map(|(lost, _)| (shared.put(&schema.path(lost)), None)));
            if earlier.is_none() || !fields.is_empty() {
                let (id, name) = (entity.id().number(), entity.name());
                if earlier.is_none_or(|earlier| earlier.name() != name) {
                    encoded.names.push((id, shared.put(&(name, owner(state, &entity)))));
                }
                encoded.fields.push((id, fields));
            }
        }
        let earlier = self.last.iter().flat_map(Snapshot::entities).map(|entity| entity.id());
        let gone = earlier.filter(|&id| self.keeps(id, None) && state.entity(id).is_none());
        encoded.gone = gone.map(Id::number).collect();
    }

    fn causes(
        &self,
        before: &Snapshot,
        deeds: &[Deed],
        intents: &[Link],
        shared: &mut Shared,
    ) -> Vec<Cause> {
        let (schema, is_crowded) = (before.schema(), deeds.len() > CAUSES_MAX);
        let mut last_writers = BTreeMap::new();
        if is_crowded {
            let omission = format!(
                "in ticks of over {CAUSES_MAX} causes, misses and overwritten values are left out"
            );
            shared.omissions.insert(omission);
            for (position, deed) in deeds.iter().enumerate() {
                last_writers.extend(deed.changes.iter().filter_map(|change| match change {
                    Change::Set { id, slot, .. } => Some(((*id, *slot), position)),
                    _ => None,
                }));
            }
        }
        let mut numbers: BTreeMap<(Id, Slot), i64> = BTreeMap::new();
        let mut causes = Vec::new();
        for (position, deed) in deeds.iter().enumerate() {
            let effects = deed.changes.iter().filter_map(|change| {
                let (id, slot, value, delta) = match *change {
                    Change::Add { id, slot, delta } => {
                        let stored = || before.entity(id)?.int(slot);
                        let number =
                            numbers.entry((id, slot)).or_insert_with(|| stored().unwrap_or(0));
                        *number = number.wrapping_add(delta);
                        (id, Some(slot), Value::Int(*number), Some(delta))
                    }
                    Change::Set { id, slot, ref value } => {
                        last_writers
                            .get(&(id, slot))
                            .is_none_or(|&last| last == position)
                            .then_some(())?;
                        let value = value.clone().unwrap_or(Value::None);
                        numbers.insert((id, slot), value.as_int().unwrap_or(0));
                        (id, Some(slot), value, None)
                    }
                    Change::Spawn { id, .. } => (id, None, Value::Int(1), None),
                    Change::Remove { id } => (id, None, Value::Int(0), None),
                    _ => return None,
                };
                self.keeps(id, slot).then_some(())?;
                let (path, shown) = match slot {
                    Some(slot) => (schema.path(slot), schema.show(slot, &value).to_string()),
                    None => (ALIVE.to_owned(), (value == Value::Int(1)).to_string()),
                };
                let delta = delta.map(|delta| shared.put(&format!("{delta:+}")));
                Some((id.number(), shared.put(&path), shared.put(&shown), delta))
            });
            let effects: Vec<Effect> = effects.collect();
            if effects.is_empty() && (is_crowded || !deed.changes.is_empty()) {
                continue;
            }
            let intent = intents.iter().find(|link| {
                (link.source, &*link.skill) == (deed.source, deed.skill)
                    && link.target.zip(deed.target).is_none_or(|(meant, met)| meant == met)
            });
            let intent =
                intent.filter(|link| !link.detail.is_empty()).map(|link| shared.put(&link.detail));
            let (skill, details) = (shared.put(&deed.skill), shared.put(&details(deed)));
            causes.push((
                deed.source.number(),
                skill,
                deed.target.map(Id::number),
                details,
                intent,
                effects,
            ));
        }
        causes
    }
}

/// Whom an entity with no name of its own belongs to, as in ` (owner Imp #0)`.
fn owner(state: &Snapshot, entity: &EntityView) -> String {
    let field = |slot: Slot| &state.schema().fields()[usize::from(slot.field)];
    if entity.id() == Id::WORLD || entity.values().any(|(slot, _)| field(slot).is_name) {
        return String::new();
    }
    let mut links = entity
        .values()
        .filter(|(slot, _)| field(*slot).kind == Kind::Entity && !field(*slot).is_list);
    let title = |(slot, value): (Slot, &Value)| {
        Some(format!(" ({} {})", field(slot).name, state.title(Id::new(value.as_int()? as u32))))
    };
    links.find_map(title).unwrap_or_default()
}

/// Its notes and rolls.
fn details(deed: &Deed) -> String {
    let notes = deed.notes.iter().map(|(name, number)| format!("{name} {number}"));
    let rolls =
        Vec::from_iter(deed.rolls.iter().map(|roll| format!("d{}={}", roll.sides, roll.value)));
    let rolls = rolls.first().map(|_| format!("rolls {}", rolls.join(" ")));
    Vec::from_iter(notes.chain(rolls)).join(", ")
}
