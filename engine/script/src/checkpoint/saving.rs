//! Walks what a script can reach, in an order that does not depend on addresses.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use mlua::{Function, Table, Value};
use serde_json::{Map, Value as Tree, json};

use super::{Checkpoint, Realm, join};
use crate::{library::address, meter::Luck, raw, vm::Vm};

/// A level takes up to three of JSON's, and its reader allows 128.
const DEPTH_MAX: usize = 40;
/// The most that is searched for functions.
const NAMING_BYTES_MAX: usize = 16 << 20;

/// Notes where the top level left each of its functions. Should the search stop early, the
/// functions that it missed make the script one that cannot be saved.
pub(crate) fn name_functions(vm: &Vm, realm: &Realm) {
    Saver { is_naming: true, ..Saver::new(vm, realm, NAMING_BYTES_MAX) }.globals();
}

pub(crate) fn save(vm: &Vm, realm: &Realm, luck: Luck, bytes_max: usize) -> Option<Checkpoint> {
    let mut root = Saver::new(vm, realm, bytes_max).globals()?;
    let members = root.as_object_mut()?;
    if members.get("_G") == Some(&json!({ "$same": "" })) {
        members.shift_remove("_G");
    }
    members.insert("$dice".to_owned(), json!([luck.seed, luck.draws]));
    Some(Checkpoint(root.to_string().into()))
}

struct Saver<'a> {
    vm: &'a Vm,
    realm: &'a Realm,
    is_naming: bool,
    bytes_left: usize,
    /// The path of each table so far, by address.
    tables: BTreeMap<usize, String>,
    functions: BTreeSet<usize>,
}

impl<'a> Saver<'a> {
    fn new(vm: &'a Vm, realm: &'a Realm, bytes_left: usize) -> Self {
        let (tables, functions) = Default::default();
        Self { vm, realm, is_naming: false, bytes_left, tables, functions }
    }

    fn globals(&mut self) -> Option<Tree> {
        self.value(&Value::Table(self.realm.globals.clone()), &String::new, 0)
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.bytes_left.checked_sub(bytes).map(|left| self.bytes_left = left)
    }

    /// Most values are scalars, which need no path.
    fn value(&mut self, value: &Value, path: &dyn Fn() -> String, depth: usize) -> Option<Tree> {
        self.spend(value.as_string().map_or(0, |text| text.as_bytes().len()) + 4)?;
        Some(match value {
            Value::Nil => Tree::Null,
            Value::Boolean(flag) => json!(flag),
            Value::Integer(number) => json!(number),
            Value::Number(number) if number.is_finite() => json!(number),
            Value::Number(number) => json!({ "$number": number.to_string() }),
            Value::String(text) => match text.to_str() {
                Ok(text) => json!(*text),
                Err(_) => json!({ "$bytes": *text.as_bytes() }),
            },
            Value::LightUserData(_) => json!({ "$library": "json.null" }),
            _ => match (self.vm.library.names.get(&address(value)), value) {
                (Some(name), _) => json!({ "$library": name }),
                _ if depth > DEPTH_MAX => return None,
                (None, Value::Table(table)) => self.table(table, path(), depth + 1)?,
                (None, Value::Function(function)) => self.function(function, path(), depth + 1)?,
                _ => return None,
            },
        })
    }

    fn function(&mut self, function: &Function, path: String, depth: usize) -> Option<Tree> {
        let is_new = self.functions.insert(function.to_pointer().addr());
        // The library's own closures, such as iterators, have state that cannot be read.
        if self.is_naming && is_new && function.environment().as_ref() == Some(&self.realm.globals)
        {
            self.realm.functions.raw_set(function, path.as_str()).ok()?;
        }
        let name: String = self.realm.functions.raw_get(function).ok()?;
        self.spend(name.len() + path.len())?;
        let mut members = Map::from_iter([("$function".to_owned(), json!(name))]);
        if is_new {
            for (name, value) in raw::upvalues(&self.vm.lua, function).ok()? {
                let tree = self.value(&value, &|| join(&path, &name), depth)?;
                members.insert(name, tree);
            }
        }
        Some(members.into())
    }

    fn table(&mut self, table: &Table, path: String, depth: usize) -> Option<Tree> {
        match self.tables.entry(table.to_pointer().addr()) {
            Entry::Occupied(earlier) => {
                let earlier = earlier.get().clone();
                return self.spend(earlier.len()).map(|()| json!({ "$same": earlier }));
            }
            Entry::Vacant(place) => place.insert(path.clone()),
        };
        self.spend(path.len() / 8)?;
        let keys = sorted_keys(table, self.bytes_left / 4)?;
        let is_globals = *table == self.realm.globals;
        let metatable = table.metatable().filter(|_| !is_globals);
        let is_list = !keys.is_empty()
            && keys.iter().zip(1u32..).all(|(key, at)| *key == Key::Number(at.into()));
        if is_list && !is_globals && metatable.is_none() && !table.is_readonly() {
            let item =
                |at: usize| self.value(&table.raw_get(at).ok()?, &|| format!("{path}/{at}"), depth);
            return (1..=keys.len()).map(item).collect();
        }
        let (mut members, mut entries) = (Map::new(), Vec::new());
        for key in keys {
            let key = key.into_value(self.vm)?;
            let value = table.raw_get(&key).ok()?;
            match self.value(&key, &String::new, depth)? {
                Tree::String(name) if !name.starts_with('$') => {
                    let tree = self.value(&value, &|| join(&path, &name), depth)?;
                    members.insert(name, tree);
                }
                key => entries.push((key, value)),
            }
        }
        if !entries.is_empty() {
            let entry = |(at, (key, value)): (usize, (Tree, Value))| {
                Some(json!([key, self.value(&value, &|| format!("{path}/${at}"), depth)?]))
            };
            let entries = entries.into_iter().enumerate().map(entry).collect::<Option<_>>()?;
            members.insert("$entries".to_owned(), entries);
        }
        if let Some(metatable) = metatable.map(Value::Table) {
            let tree = self.value(&metatable, &|| format!("{path}/$metatable"), depth)?;
            members.insert("$metatable".to_owned(), tree);
        }
        if table.is_readonly() {
            members.insert("$frozen".to_owned(), json!(true));
        }
        Some(members.into())
    }
}

/// Held outside the VM, which has room for only so many references.
#[derive(PartialEq, PartialOrd)]
enum Key {
    Number(f64),
    Text(Vec<u8>),
    Flag(bool),
}

impl Key {
    fn into_value(self, vm: &Vm) -> Option<Value> {
        match self {
            Self::Number(number) if (number as i32) as f64 == number => {
                Some(Value::Integer(number as _))
            }
            Self::Number(number) => Some(Value::Number(number)),
            Self::Text(bytes) => vm.lua.create_string(bytes).ok().map(Value::String),
            Self::Flag(flag) => Some(Value::Boolean(flag)),
        }
    }
}

/// `None` if there are too many, or one has no order.
fn sorted_keys(table: &Table, count_max: usize) -> Option<Vec<Key>> {
    let mut keys = Vec::new();
    let listed = table.for_each(|key: Value, _: Value| {
        keys.push(match key {
            _ if keys.len() == count_max => return Err(mlua::Error::StackError),
            Value::Integer(number) => Key::Number(number as f64),
            Value::Number(number) => Key::Number(number),
            Value::String(text) => Key::Text(text.as_bytes().to_vec()),
            Value::Boolean(flag) => Key::Flag(flag),
            _ => return Err(mlua::Error::StackError),
        });
        Ok(())
    });
    listed.ok()?;
    keys.sort_unstable_by(|one, other| one.partial_cmp(other).expect("no key is NaN"));
    Some(keys)
}
