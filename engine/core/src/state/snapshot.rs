//! The whole state at one tick, as plain data.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{FieldInfo, Schema, Shown, Slot, Value, patch};
use crate::{
    Change, Error, Id, Outcome, Result, SpawnKey, TickRecord,
    codec::{Malformed, Put},
    fork::RESEED,
    hash,
    journal::{self, Event},
};

pub(crate) type Cell = (Slot, Value<'static>);

/// One entity's values, in slot order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Row {
    pub(crate) key: SpawnKey,
    pub(crate) cells: Vec<Cell>,
}

impl Row {
    #[inline]
    fn find(&self, slot: Slot) -> Result<usize, usize> {
        match self.cells.get(usize::from(slot.field)) {
            // An entity that has every field keeps each at its own number.
            Some((found, _)) if *found == slot => Ok(slot.field.into()),
            _ => self.cells.binary_search_by_key(&slot.place(), |(slot, _)| slot.place()),
        }
    }

    #[inline]
    pub(crate) fn get(&self, slot: Slot) -> Option<&Value<'static>> {
        Some(&self.cells[self.find(slot).ok()?].1)
    }

    pub(crate) fn set(&mut self, slot: Slot, value: Option<Value>) {
        match (self.find(slot), value) {
            (Ok(position), Some(value)) => self.cells[position].1 = value.into_owned(),
            (Ok(position), None) => drop(self.cells.remove(position)),
            (Err(position), Some(value)) => self.cells.insert(position, (slot, value.into_owned())),
            (Err(_), None) => {}
        }
    }

    pub(crate) fn name(&self, schema: &Schema) -> String {
        match self.cells.iter().find(|(slot, _)| schema.field(*slot).is_name) {
            Some((slot, value)) => schema.show(*slot, value).to_string(),
            None => self
                .cells
                .first()
                .map_or("entity", |(slot, _)| &schema.field(*slot).owner)
                .to_owned(),
        }
    }

    /// The sum of the row's hash terms, its existence included.
    pub(crate) fn hash(&self, id: Id, schema: &Schema) -> u64 {
        let existence = if id == Id::WORLD { 0 } else { hash::entity_term(id, self.key) };
        let terms = self.cells.iter().map(|(slot, value)| schema.address(id, *slot).term(value));
        terms.fold(existence, u64::wrapping_add)
    }
}

/// The state at one tick. It can be read with no code from the game, and
/// [restored](crate::Simulation::restore) into a simulation of the same scenario.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(crate) schema: Arc<Schema>,
    pub(crate) seed: u64,
    pub(crate) tick: u64,
    pub(crate) next_id: u32,
    pub(crate) outcome: Option<Outcome>,
    pub(crate) rows: BTreeMap<Id, Row>,
}

const MAGIC: &[u8; 8] = b"TWSNAP\0\x01";

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    fields: Vec<FieldInfo>,
    seed: u64,
    tick: u64,
    outcome: Option<Outcome>,
    patch: &'a [u8],
}

impl Snapshot {
    pub(crate) fn empty(schema: Arc<Schema>, seed: u64) -> Self {
        Self { schema, seed, tick: 0, next_id: 0, outcome: None, rows: BTreeMap::new() }
    }

    /// How many ticks had run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The seed of its run.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How the run ended, if it had.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// The fields that its slots refer to.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The state hash, computed in full.
    pub fn hash(&self) -> u64 {
        let rows = self.rows.iter().map(|(id, row)| row.hash(*id, &self.schema));
        rows.fold(hash::next_id_term(self.next_id), u64::wrapping_add)
    }

    /// The living entities in id order, and then `world`.
    pub fn entities(&self) -> impl Iterator<Item = EntityView<'_>> {
        self.rows.iter().map(|(id, row)| EntityView { id: *id, row, schema: &self.schema })
    }

    /// One entity, if it is alive.
    pub fn entity(&self, id: Id) -> Option<EntityView<'_>> {
        self.rows.get(&id).map(|row| EntityView { id, row, schema: &self.schema })
    }

    /// Moves on by one tick, by applying its recorded changes. After an error the snapshot is
    /// part-way between the two ticks.
    pub fn advance(&mut self, record: &TickRecord) -> Result<()> {
        if self.tick.checked_add(1) != Some(record.tick()) {
            return Err(Error::bad_input(format!(
                "tick {} does not follow tick {}",
                record.tick(),
                self.tick
            )));
        }
        for event in record.events(&self.schema.clone()) {
            match event? {
                Event::Change(change) => self.apply(change)?,
                Event::Cause { skill: RESEED, rolls, .. } => {
                    self.seed = journal::first_note(rolls)?.map_or(self.seed, i64::cast_unsigned);
                }
                Event::Cause { .. } => {}
            }
        }
        self.tick = record.tick();
        Ok(())
    }

    pub(crate) fn apply(&mut self, change: Change) -> Result<(), Malformed> {
        const NO_ENTITY: Malformed = Malformed("a change is to an entity that does not exist");
        match change {
            Change::Add { id, slot, delta } => {
                let row = self.rows.get_mut(&id).ok_or(NO_ENTITY)?;
                match row.find(slot).map(|position| &mut row.cells[position].1) {
                    Ok(Value::Int(number)) => *number = number.wrapping_add(delta),
                    _ => return Err(Malformed("a delta is to something that is no number")),
                }
            }
            Change::Set { id, slot, value } => {
                self.rows.get_mut(&id).ok_or(NO_ENTITY)?.set(slot, value)
            }
            Change::Spawn { id, key } => {
                self.rows.insert(id, Row { key, cells: Vec::new() });
                self.next_id = id.number().saturating_add(1);
            }
            Change::Remove { id } => drop(self.rows.remove(&id).ok_or(NO_ENTITY)?),
        }
        Ok(())
    }

    /// A checksummed encoding. Equal states give equal bytes on every platform.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = patch::Writer::new(self.next_id, None);
        self.rows.iter().for_each(|(id, row)| writer.push(*id, row));
        let stored = Stored {
            fields: self.schema.fields().to_vec(),
            seed: self.seed,
            tick: self.tick,
            outcome: self.outcome.clone(),
            patch: &writer.finish(),
        };
        let mut bytes = postcard::to_extend(&stored, MAGIC.to_vec()).expect("a Vec has room");
        bytes.put_fixed(xxh3_64(&bytes));
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (body, checksum) =
            (bytes.split_last_chunk()).filter(|(body, _)| body.starts_with(MAGIC)).ok_or_else(
                || Error::bad_input("this is not a snapshot in a format that this build reads"),
            )?;
        if xxh3_64(body) != u64::from_le_bytes(*checksum) {
            return Err(Malformed("the snapshot fails its checksum").into());
        }
        let stored: Stored = postcard::from_bytes(&body[MAGIC.len()..])
            .map_err(|_| Malformed("the snapshot cannot be decoded"))?;
        let empty = Self::empty(Arc::new(Schema::new(stored.fields, None)), stored.seed);
        let mut snapshot = Self { tick: stored.tick, outcome: stored.outcome, ..empty };
        patch::apply(&mut snapshot, stored.patch)?;
        Ok(snapshot)
    }
}

/// One entity of a [`Snapshot`].
#[derive(Clone, Copy, Debug)]
pub struct EntityView<'a> {
    id: Id,
    row: &'a Row,
    schema: &'a Schema,
}

impl<'a> EntityView<'a> {
    /// Its id.
    pub fn id(&self) -> Id {
        self.id
    }

    /// The value of the field that [names](crate::Rules::name_by) it, or else the name of its
    /// first component.
    pub fn name(&self) -> String {
        if self.id == Id::WORLD {
            return self.id.to_string();
        }
        self.row.name(self.schema)
    }

    /// The stored value at a path such as `hp` or `core.4000`.
    pub fn get(&self, path: &str) -> Option<&'a Value<'static>> {
        self.row.get(self.schema.slot(path)?)
    }

    /// The stored value in a slot. For many entities, this is much faster than [`get`](Self::get).
    #[inline]
    pub fn value(&self, slot: Slot) -> Option<&'a Value<'static>> {
        self.row.get(slot)
    }

    /// The number in a slot.
    #[inline]
    pub fn int(&self, slot: Slot) -> Option<i64> {
        self.value(slot)?.as_int()
    }

    /// The stored items of the list in `slot`, each with its index, in order.
    pub fn items(&self, slot: Slot) -> impl Iterator<Item = (u32, &'a Value<'static>)> + use<'a> {
        let (Ok(first) | Err(first)) = self.row.find(Slot { index: Some(0), ..slot });
        self.row.cells[first..].iter().map_while(move |(item, value)| {
            Some((item.index.filter(|_| item.field == slot.field)?, value))
        })
    }

    /// Every slot with its stored value.
    pub fn values(&self) -> impl Iterator<Item = (Slot, &'a Value<'static>)> + use<'a> {
        self.row.cells.iter().map(|(slot, value)| (*slot, value))
    }

    /// Every path with its value, as people read it.
    pub fn fields(&self) -> impl Iterator<Item = (String, Shown)> + use<'a> {
        let schema = self.schema;
        self.row
            .cells
            .iter()
            .map(move |(slot, value)| (schema.path(*slot), schema.show(*slot, value)))
    }
}
