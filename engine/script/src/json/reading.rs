//! From JSON text straight to Lua values.

use std::fmt;

use mlua::{Lua, Table, Value};
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::Json;

/// Reads all of `text` as [`decode`] would. Skipping it would let bad escapes and numbers through.
pub(super) fn check(text: &[u8]) -> serde_json::Result<()> {
    let mut deserializer = serde_json::Deserializer::from_slice(text);
    Reader(None).deserialize(&mut deserializer)?;
    deserializer.end()
}

/// Checked text can fail only for lack of memory.
pub(crate) fn decode(lua: &Lua, json: &Json, array_mark: &Table) -> mlua::Result<Value> {
    Reader(Some((lua, array_mark)))
        .deserialize(&mut serde_json::Deserializer::from_str(json.as_str()))
        .map_err(|cause| mlua::Error::MemoryError(cause.to_string()))
}

/// Without a VM it makes nothing.
#[derive(Clone, Copy)]
struct Reader<'a>(Option<(&'a Lua, &'a Table)>);

impl Reader<'_> {
    fn new_table<E: Error>(self) -> Result<Option<Table>, E> {
        self.0.map(|(lua, _)| lua.create_table()).transpose().map_err(E::custom)
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::NULL)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Boolean(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        let Some((lua, _)) = self.0 else { return Ok(Value::Nil) };
        lua.create_string(text).map(Value::String).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let table = self.new_table()?;
        while let Some(item) = items.next_element_seed(self)? {
            if let Some(table) = &table {
                table.raw_push(item).map_err(A::Error::custom)?;
            }
        }
        if let (Some(table), Some((_, array_mark))) = (&table, self.0) {
            table.set_metatable(Some(array_mark.clone())).map_err(A::Error::custom)?;
        }
        Ok(table.map_or(Value::Nil, Value::Table))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let table = self.new_table()?;
        while let Some((key, value)) = entries.next_entry_seed(self, self)? {
            if let Some(table) = &table {
                table.raw_set(key, value).map_err(A::Error::custom)?;
            }
        }
        Ok(table.map_or(Value::Nil, Value::Table))
    }
}
