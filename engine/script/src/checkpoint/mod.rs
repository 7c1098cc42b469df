//! A script's state as JSON.
//!
//! Code is not saved: running the top level again makes the same functions, and each is known by the
//! path at which it was first found then. Plain tables are objects and arrays; the rest is marked:
//!
//! | Form | Meaning |
//! |---|---|
//! | `{"$function": PATH, NAME: VALUE...}` | A function; at its first mention, with its upvalues |
//! | `{"$same": PATH}` | A table that came earlier |
//! | `{"$library": NAME}` | A part of the library |
//! | `{"$number": TEXT}`, `{"$bytes": [...]}` | Scalars that JSON lacks |
//! | `"$entries": [[KEY, VALUE]...]`, `"$metatable"`, `"$frozen"` | Further parts of a table |
//! | `"$dice": [SEED, DRAWS]` | At the root: the generator |

mod outline;
mod restoring;
mod saving;

use mlua::Table;
pub(crate) use restoring::restore;
pub(crate) use saving::{name_functions, save};
use serde::{Deserialize, Serialize};

use crate::vm::Vm;

/// A script's state between two calls, as readable JSON.
///
/// Only plain data has one: tables, strings, numbers, booleans, and the functions that the top level
/// defined. A coroutine, a function made later, a table used as a key, or tables nested more than 40
/// deep can be brought back only by making the same calls again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Checkpoint(Box<str>);

impl Checkpoint {
    /// From what [`as_str`](Self::as_str) gave. It is checked when it is restored.
    pub fn from_text(text: &str) -> Self {
        Self(text.into())
    }

    /// Its text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// What belongs to one script.
pub(crate) struct Realm {
    pub(crate) globals: Table,
    /// The path of each function that the top level left behind, by function.
    functions: Table,
}

impl Realm {
    pub(crate) fn new(vm: &Vm) -> mlua::Result<Self> {
        let globals = vm.lua.create_table()?;
        globals.raw_set("_G", &globals)?;
        globals.set_metatable(Some(vm.library.globals_metatable.clone()))?;
        Ok(Self { globals, functions: vm.lua.create_table()? })
    }
}

/// The path of a member. No two members get the same one.
fn join(path: &str, name: &str) -> String {
    format!("{path}/{}", name.replace('~', "~0").replace('/', "~1"))
}
