//! The names and meanings of a game's fields. Replays carry a copy, so they open without the game.

use serde::{Deserialize, Serialize};

use super::{Kind, Shown, Value};
use crate::hash;

/// Where a value sits in its entity: a field of the [`Schema`], and in a list, the item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    /// The field's position in [`Schema::fields`].
    pub field: u16,
    /// The item of a list; `None` for a plain field, and for a list's length.
    pub index: Option<u32>,
}

impl Slot {
    /// A number that sorts as slots do, and compares without a branch.
    #[inline]
    pub(crate) fn place(self) -> u64 {
        u64::from(self.field) << 33 | self.index.map_or(0, |index| u64::from(index) + 1)
    }
}

/// One field of the state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FieldInfo {
    /// Its name, unique in the game.
    pub name: String,
    /// The component or resource that holds it.
    pub owner: String,
    /// What its values mean.
    pub kind: Kind,
    /// Whether it is a [`List`](crate::List).
    pub is_list: bool,
    /// Whether its value serves as its entity's name.
    pub is_name: bool,
    /// Names for the values 0, 1, 2...; empty if they have none.
    pub labels: Vec<String>,
}

impl FieldInfo {
    pub(crate) fn new(name: &str, kind: Kind, is_list: bool) -> Self {
        let name = name.trim_start_matches("r#").to_owned();
        Self { name, owner: String::new(), kind, is_list, is_name: false, labels: Vec::new() }
    }

    pub(crate) fn label(&self, code: i64) -> Option<&String> {
        self.labels.get(usize::try_from(code).ok()?)
    }
}

/// Turns a field's code into text, as [`Game::show`](crate::Game::show) does.
pub(crate) type ShowCode = fn(&str, i64) -> Option<String>;

/// All the fields of a game, as one scenario sets it up.
#[derive(Clone, Debug)]
pub struct Schema {
    fields: Vec<FieldInfo>,
    name_hashes: Vec<u64>,
    pub(crate) show_code: Option<ShowCode>,
}

impl Schema {
    pub(crate) fn new(fields: Vec<FieldInfo>, show_code: Option<ShowCode>) -> Self {
        let name_hashes = fields.iter().map(|field| hash::of_name(&field.name)).collect();
        Self { fields, name_hashes, show_code }
    }

    /// The fields, in the order that [`Slot::field`] counts them.
    pub fn fields(&self) -> &[FieldInfo] {
        &self.fields
    }

    /// The slot for a path such as `hp` or `core.4000`.
    pub fn slot(&self, path: &str) -> Option<Slot> {
        let (name, index) = match path.split_once('.') {
            Some((name, index)) => (name, Some(index.parse().ok()?)),
            None => (path, None),
        };
        let field = self.fields.iter().position(|field| field.name == name)?;
        Some(Slot { field: field as u16, index })
    }

    /// The reverse of [`slot`](Self::slot).
    pub fn path(&self, slot: Slot) -> String {
        let name = &self.field(slot).name;
        slot.index.map_or_else(|| name.clone(), |index| format!("{name}.{index}"))
    }

    /// A slot's value, as people read it.
    pub fn show(&self, slot: Slot, value: &Value) -> Shown {
        let code = match value {
            Value::None => return Shown::None,
            Value::Text(text) => return Shown::Text(text.to_string()),
            Value::Int(code) => *code,
        };
        let field = self.field(slot);
        match self.kind(slot) {
            Kind::Flag => Shown::Flag(code != 0),
            Kind::Code => (field.label(code).cloned())
                .or_else(|| self.show_code?(&field.name, code))
                .map_or(Shown::Int(code), Shown::Text),
            _ => Shown::Int(code),
        }
    }

    /// A list's length is a number, whatever its items are.
    #[inline]
    pub(crate) fn kind(&self, slot: Slot) -> Kind {
        let field = self.field(slot);
        if field.is_list && slot.index.is_none() { Kind::Number } else { field.kind }
    }

    #[inline]
    pub(crate) fn field(&self, slot: Slot) -> &FieldInfo {
        &self.fields[usize::from(slot.field)]
    }

    #[inline]
    pub(crate) fn address(&self, id: crate::Id, slot: Slot) -> hash::Address {
        hash::Address::new(id, self.name_hashes[usize::from(slot.field)], slot.index)
    }

    /// For each of our fields, its number in `other`, matched by name.
    pub(crate) fn numbers_in(&self, other: &Self) -> Vec<Option<u16>> {
        self.fields.iter().map(|field| Some(other.slot(&field.name)?.field)).collect()
    }
}
