//! Builds a script's state again. The text may come from a stranger's replay, so it can name only
//! what the script could reach anyway.

use std::collections::BTreeMap;

use mlua::{Error, Function, Result, Table, Value};
use serde_json::{Map, Value as Tree};

use super::{Checkpoint, Realm, join};
use crate::{meter::Luck, raw, vm::Vm};

pub(crate) fn restore(vm: &Vm, realm: &Realm, saved: &Checkpoint) -> Result<Luck> {
    let mut root: Map<String, Tree> = serde_json::from_str(&saved.0).map_err(misfit)?;
    let dice = root.shift_remove("$dice").unwrap_or_default();
    let (seed, draws) = serde_json::from_value(dice).map_err(misfit)?;
    let mut restorer = Restorer { vm, functions: BTreeMap::new(), tables: BTreeMap::new() };
    realm.functions.for_each(|function, path| {
        restorer.functions.insert(path, function);
        Ok(())
    })?;
    realm.globals.set_readonly(false);
    realm.globals.clear()?;
    realm.globals.raw_set("_G", &realm.globals)?;
    restorer.fill(&realm.globals, &root, "")?;
    Ok(Luck { seed, draws })
}

fn misfit(cause: impl ToString) -> Error {
    Error::runtime(format!("the checkpoint does not fit the script: {}", cause.to_string()))
}

struct Restorer<'a> {
    vm: &'a Vm,
    functions: BTreeMap<String, Function>,
    tables: BTreeMap<String, Table>,
}

impl Restorer<'_> {
    fn value(&mut self, tree: &Tree, path: &dyn Fn() -> String) -> Result<Value> {
        let lua = &self.vm.lua;
        Ok(match tree {
            Tree::Null => Value::Nil,
            Tree::Bool(flag) => Value::Boolean(*flag),
            Tree::Number(number) => Value::Number(number.as_f64().unwrap_or_default()),
            Tree::String(text) => Value::String(lua.create_string(text)?),
            Tree::Array(items) => {
                let (table, path) = (lua.create_table_with_capacity(items.len(), 0)?, path());
                self.tables.insert(path.clone(), table.clone());
                for (item, at) in items.iter().zip(1..) {
                    table.raw_seti(at, self.value(item, &|| format!("{path}/{at}"))?)?;
                }
                Value::Table(table)
            }
            Tree::Object(members) => self.object(members, &path())?,
        })
    }

    fn object(&mut self, members: &Map<String, Tree>, path: &str) -> Result<Value> {
        let marked = |mark| members.get(mark).and_then(Tree::as_str);
        let missing = |name| misfit(format!("it has no `{name}`"));
        if let Some(name) = marked("$function") {
            let function = self.functions.get(name).ok_or_else(|| missing(name))?.clone();
            let upvalues = raw::upvalues(&self.vm.lua, &function)?;
            for (name, tree) in members.iter().filter(|(name, _)| !name.starts_with('$')) {
                let value = self.value(tree, &|| join(path, name))?;
                if let Some(position) = upvalues.iter().position(|(known, _)| known == name) {
                    raw::set_upvalue(&self.vm.lua, &function, position, value)?;
                }
            }
            Ok(Value::Function(function))
        } else if let Some(earlier) = marked("$same") {
            self.tables.get(earlier).cloned().map(Value::Table).ok_or_else(|| missing(earlier))
        } else if let Some(name) = marked("$library") {
            self.vm.library.members.get(name).cloned().ok_or_else(|| missing(name))
        } else if let Some(number) = marked("$number") {
            number.parse().map(Value::Number).map_err(misfit)
        } else if let Some(bytes) = members.get("$bytes") {
            let bytes: Vec<u8> = serde_json::from_value(bytes.clone()).map_err(misfit)?;
            self.vm.lua.create_string(bytes).map(Value::String)
        } else {
            let table = self.vm.lua.create_table()?;
            self.fill(&table, members, path).map(|()| Value::Table(table))
        }
    }

    fn fill(&mut self, table: &Table, members: &Map<String, Tree>, path: &str) -> Result<()> {
        self.tables.insert(path.to_owned(), table.clone());
        for (name, tree) in members.iter().filter(|(name, _)| !name.starts_with('$')) {
            table.raw_set(name.as_str(), self.value(tree, &|| join(path, name))?)?;
        }
        let entries = members.get("$entries").and_then(Tree::as_array);
        for (at, entry) in entries.into_iter().flatten().enumerate() {
            let key = self.value(&entry[0], &String::new)?;
            table.raw_set(key, self.value(&entry[1], &|| format!("{path}/${at}"))?)?;
        }
        if let Some(tree) = members.get("$metatable") {
            let metatable = self.value(tree, &|| format!("{path}/$metatable"))?;
            table.set_metatable(metatable.as_table().cloned())?;
        }
        table.set_readonly(members.contains_key("$frozen"));
        Ok(())
    }
}
