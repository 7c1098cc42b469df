//! Builds a script's state again. The text may come from a stranger's replay, so it can name only
//! what the script could reach anyway.
//!
//! For an edited script each step also has what `was` at that place when the old script started, and
//! what is `live` there now. Only differences from the first are written over the second.

use std::collections::{BTreeMap, BTreeSet};

use mlua::{Error, Function, Result, Table, Value};
use serde_json::Value as Tree;

use super::{
    Checkpoint, Realm,
    outline::{Key, Outline, is_table, marked, members},
};
use crate::{library::address, meter::Luck, raw, vm::Vm};

/// `old_start` is the state of the script that was saved, just after its start, if this is another.
pub(crate) fn restore(
    vm: &Vm,
    realm: &Realm,
    saved: &Checkpoint,
    old_start: Option<&Checkpoint>,
) -> Result<Luck> {
    let read = |saved: &Checkpoint| saved.0.parse::<Tree>().map_err(misfit);
    let (root, old_root) = (read(saved)?, old_start.map(read).transpose()?);
    let (seed, draws) = serde_json::from_value(root["$dice"].clone()).map_err(misfit)?;
    let mut restorer = Restorer {
        vm,
        old: old_root.as_ref().map(Outline::of).unwrap_or_default(),
        functions: BTreeMap::new(),
        tables: BTreeMap::new(),
        claimed: BTreeSet::from([realm.globals.to_pointer().addr()]),
    };
    realm.functions.for_each(|function, path| {
        restorer.functions.insert(path, function);
        Ok(())
    })?;
    if old_start.is_none() {
        realm.globals.set_readonly(false);
        realm.globals.clear()?;
        realm.globals.raw_set("_G", &realm.globals)?;
    }
    restorer.fill(&realm.globals, &root, old_root.as_ref(), "")?;
    Ok(Luck { seed, draws })
}

fn misfit(cause: impl ToString) -> Error {
    Error::runtime(format!("the checkpoint does not fit the script: {}", cause.to_string()))
}

fn missing(name: &str) -> Error {
    misfit(format!("it has no `{name}`"))
}

struct Restorer<'a> {
    vm: &'a Vm,
    old: Outline<'a>,
    functions: BTreeMap<String, Function>,
    tables: BTreeMap<String, Table>,
    /// The addresses of the live tables that already stand for a saved one.
    claimed: BTreeSet<usize>,
}

impl<'a> Restorer<'a> {
    fn value(
        &mut self,
        tree: &Tree,
        was: Option<&'a Tree>,
        live: Value,
        path: &dyn Fn() -> String,
    ) -> Result<Value> {
        if let Some(earlier) = marked(tree, "$same") {
            let table = self.tables.get(earlier).ok_or_else(|| missing(earlier))?;
            return Ok(Value::Table(table.clone()));
        }
        let was = was.map(|was| self.old.resolve(was));
        if let Some(name) = marked(tree, "$function") {
            return self.function(name, tree, was, live, &path());
        }
        let built = if !is_table(tree) {
            self.scalar(tree)?
        } else if let Value::Table(table) = &live
            && was.is_some_and(is_table)
            && !self.vm.library.names.contains_key(&address(&live))
            && self.claimed.insert(address(&live))
        {
            return self.fill(table, tree, was, &path()).map(|()| live);
        } else {
            let length = tree.as_array().map_or(0, Vec::len);
            let table = self.vm.lua.create_table_with_capacity(length, 0)?;
            self.fill(&table, tree, None, &path())?;
            if self.claimed.contains(&address(&live)) {
                return Ok(Value::Table(table));
            }
            Value::Table(table)
        };
        Ok(if was == Some(tree) { live } else { built })
    }

    fn scalar(&self, tree: &Tree) -> Result<Value> {
        let lua = &self.vm.lua;
        if let Some(name) = marked(tree, "$library") {
            return self.vm.library.members.get(name).cloned().ok_or_else(|| missing(name));
        } else if let Some(number) = marked(tree, "$number") {
            return number.parse().map(Value::Number).map_err(misfit);
        }
        Ok(match tree {
            Tree::Null => Value::Nil,
            Tree::Bool(flag) => Value::Boolean(*flag),
            Tree::Number(number) => Value::Number(number.as_f64().unwrap_or_default()),
            Tree::String(text) => Value::String(lua.create_string(text)?),
            _ => {
                let bytes = serde_json::from_value::<Vec<u8>>(tree["$bytes"].clone());
                Value::String(lua.create_string(bytes.map_err(misfit)?)?)
            }
        })
    }

    fn function(
        &mut self,
        name: &str,
        tree: &Tree,
        was: Option<&Tree>,
        live: Value,
        path: &str,
    ) -> Result<Value> {
        let function = match was.is_some_and(|was| marked(was, "$function") == Some(name)) {
            true => live,
            false => {
                Value::Function(self.functions.get(name).ok_or_else(|| missing(name))?.clone())
            }
        };
        for (key, tree) in members(tree) {
            let (Key::Name(local), path) = (key, || key.path_in(path)) else { continue };
            match self.find_local(function.as_function(), local)? {
                Some((holder, position, live)) => {
                    let value = self.value(tree, self.old.local(name, local), live, &path)?;
                    raw::set_upvalue(&self.vm.lua, &holder, position, value)?;
                }
                // Later parts may name its tables.
                None => drop(self.value(tree, self.old.local(name, local), Value::Nil, &path)?),
            }
        }
        Ok(function)
    }

    /// A function that uses the local `name`, its position there, and its value. An edit may have
    /// moved its use out of `first`.
    fn find_local(
        &self,
        first: Option<&Function>,
        name: &str,
    ) -> Result<Option<(Function, usize, Value)>> {
        for function in first.into_iter().chain(self.functions.values()) {
            let mut locals = raw::upvalues(&self.vm.lua, function)?.into_iter().enumerate();
            if let Some((position, (_, value))) = locals.find(|(_, (known, _))| known == name) {
                return Ok(Some((function.clone(), position, value)));
            }
        }
        Ok(None)
    }

    fn key(&self, key: Key) -> Result<Value> {
        match key {
            Key::Name(name) => self.vm.lua.create_string(name).map(Value::String),
            Key::Item(at) => Ok(Value::Number(at as f64)),
            Key::Entry(_, tree) => self.scalar(tree),
        }
    }

    fn fill(
        &mut self,
        table: &Table,
        tree: &Tree,
        was: Option<&'a Tree>,
        path: &str,
    ) -> Result<()> {
        self.tables.insert(path.to_owned(), table.clone());
        let is_frozen = match [was, Some(tree)].map(|tree| tree?.get("$frozen")) {
            [Some(_), Some(_)] | [None, None] => table.is_readonly(),
            [_, now] => now.is_some(),
        };
        table.set_readonly(false);
        let mut earlier = BTreeMap::from_iter(
            was.into_iter().flat_map(members).map(|(key, tree)| (key.text(), (key, tree))),
        );
        for (key, tree) in members(tree) {
            let slot = self.key(key)?;
            let (was, live) = match was.and_then(|_| earlier.remove(&key.text())) {
                Some((_, was)) => (Some(was), table.raw_get(&slot)?),
                None => (None, Value::Nil),
            };
            table.raw_set(slot, self.value(tree, was, live, &|| key.path_in(path))?)?;
        }
        for (key, _) in earlier.into_values() {
            table.raw_set(self.key(key)?, Value::Nil)?;
        }
        match (tree.get("$metatable"), was.and_then(|was| was.get("$metatable"))) {
            (Some(tree), was) => {
                let live = table.metatable().map_or(Value::Nil, Value::Table);
                let metatable = self.value(tree, was, live, &|| format!("{path}/$metatable"))?;
                table.set_metatable(metatable.as_table().cloned())?;
            }
            (None, Some(_)) => table.set_metatable(None)?,
            (None, None) => {}
        }
        table.set_readonly(is_frozen);
        Ok(())
    }
}
