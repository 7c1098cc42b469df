//! What every script of a VM shares, read-only: library.luau, and the host's functions behind it.

use std::{collections::BTreeMap, sync::LazyLock};

use mlua::{
    Function, Lua, LuaString, Table, Value,
    chunk::{ChunkMode, Compiler},
};

use crate::{
    Fault, FaultKind, json,
    meter::{self, Luck},
    raw,
};

/// How Luau starts a message that it raises in the library, which has no lines.
const LIBRARY_PLACE: &str = "library:0: ";

static BYTECODE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let compiler = Compiler::new().set_optimization_level(1).set_debug_level(0);
    // Their fast paths give way to a call, which is a step, when the collector or the stack is due.
    let compiler = compiler.set_disabled_builtins(["tostring", "table.unpack"]);
    compiler.compile(include_str!("library.luau")).expect("the library compiles")
});

type Maths = fn(f64, Option<f64>) -> f64;

/// The platform's own differ in their last digits.
const MATHS: [(&str, Maths); 14] = [
    ("acos", |x, _| libm::acos(x)),
    ("asin", |x, _| libm::asin(x)),
    ("atan", |y, x| x.map_or_else(|| libm::atan(y), |x| libm::atan2(y, x))),
    ("atan2", |y, x| libm::atan2(y, x.unwrap_or(1.0))),
    ("cos", |x, _| libm::cos(x)),
    ("cosh", |x, _| libm::cosh(x)),
    ("exp", |x, _| libm::exp(x)),
    ("log", |x, base| match base {
        None => libm::log(x),
        Some(2.0) => libm::log2(x),
        Some(10.0) => libm::log10(x),
        Some(base) => libm::log(x) / libm::log(base),
    }),
    ("log10", |x, _| libm::log10(x)),
    ("pow", |x, y| libm::pow(x, y.unwrap_or(1.0))),
    ("sin", |x, _| libm::sin(x)),
    ("sinh", |x, _| libm::sinh(x)),
    ("tan", |x, _| libm::tan(x)),
    ("tanh", |x, _| libm::tanh(x)),
];

pub(crate) struct Library {
    /// Gives a script's globals the library.
    pub(crate) globals_metatable: Table,
    /// The metatable of a table that is a JSON array even when it is empty.
    pub(crate) array_mark: Table,
    /// Luau's own, and the handler to give it.
    pub(crate) xpcall: Function,
    pub(crate) describe_error: Function,
    /// The library's tables and functions, by the names that checkpoints give them.
    pub(crate) members: BTreeMap<String, Value>,
    /// The reverse, by address.
    pub(crate) names: BTreeMap<usize, String>,
}

impl Library {
    pub(crate) fn build(lua: &Lua) -> mlua::Result<Self> {
        let array_mark = lua.create_table()?;
        array_mark.set_readonly(true);
        lua.globals().set_safeenv(true);
        let chunk = lua.load(&BYTECODE[..]).set_name("=library").set_mode(ChunkMode::Binary);
        let library: Table = chunk.call(host(lua, &array_mark)?)?;

        let globals_metatable = lua.create_table_from([("__index", &library)])?;
        globals_metatable.raw_set("__metatable", "locked")?;
        globals_metatable.set_readonly(true);
        let mut members = BTreeMap::from([
            ("array".to_owned(), Value::Table(array_mark.clone())),
            ("string metatable".to_owned(), lua.load("getmetatable('')").eval()?),
        ]);
        library.for_each(|name: String, member: Value| {
            if let Value::Table(table) = &member {
                table.for_each(|inner: String, member| {
                    members.insert(format!("{name}.{inner}"), member);
                    Ok(())
                })?;
            }
            members.insert(name, member);
            Ok(())
        })?;
        let names = members.iter().map(|(name, member)| (address(member), name.clone())).collect();
        Ok(Self {
            globals_metatable,
            xpcall: lua.globals().raw_get("xpcall")?,
            describe_error: error_handler(lua, array_mark.clone())?,
            array_mark,
            members,
            names,
        })
    }
}

/// Identifies a table or function for as long as it lives.
pub(crate) fn address(value: &Value) -> usize {
    value.to_pointer().addr()
}

/// The library checks the arguments, so these fail only for lack of memory.
fn host(lua: &Lua, array_mark: &Table) -> mlua::Result<Table> {
    let maths = lua.create_table()?;
    for (name, function) in MATHS {
        maths.raw_set(name, lua.create_function(move |_, (x, y)| Ok(function(x, y)))?)?;
    }
    let mark = array_mark.clone();
    let encode = move |_: &Lua, value: Value| match json::encode(&value, &mark) {
        Ok(text) => Ok((Some(text), None)),
        Err(cause) => Ok((None, Some(cause))),
    };
    let metafield = |_: &Lua, (table, name): (Table, LuaString)| {
        table.metatable().map_or(Ok(Value::Nil), |metatable| metatable.raw_get(name))
    };
    let print = |_: &Lua, text: LuaString| {
        meter::with_call(|call| call.print(&text.as_bytes()));
        Ok(())
    };
    let reseed = |_: &Lua, seed: i64| {
        meter::with_call(|call| call.luck = Luck { seed: seed.cast_unsigned(), draws: 0 });
        Ok(())
    };
    let host = lua.create_table_from([
        ("charge", lua.create_function(|_, steps| Ok(meter::charge(steps)))?),
        ("draw", lua.create_function(|_, ()| Ok(meter::with_call(|call| call.luck.draw())))?),
        ("encode", lua.create_function(encode)?),
        ("metafield", lua.create_function(metafield)?),
        ("now", lua.create_function(|_, ()| Ok(meter::with_call(|call| call.now)))?),
        ("print", lua.create_function(print)?),
        ("reseed", lua.create_function(reseed)?),
        ("screen", lua.create_function(|_, cause: Value| Ok(screen(&cause)))?),
    ])?;
    host.raw_set("math", maths)?;
    host.raw_set("null", Value::NULL)?;
    host.raw_set("array_mark", array_mark)?;
    Ok(host)
}

/// Stops the call if an error was a lack of memory, and says so.
pub(crate) fn screen(cause: &Value) -> bool {
    let lacked_memory = match cause {
        Value::String(text) => *text == "not enough memory",
        other => other.is_error(),
    };
    if lacked_memory {
        meter::stop(FaultKind::Memory);
    }
    lacked_memory
}

/// Runs while the failed call's stack still stands, which is when its line can be read.
fn error_handler(lua: &Lua, array_mark: Table) -> mlua::Result<Function> {
    lua.create_function(move |lua, cause: Value| {
        let line = raw::current_line(lua);
        meter::with_call(|call| call.line = call.line.or(line));
        screen(&cause);
        let text = match &cause {
            Value::String(text) => text.to_string_lossy(),
            other => json::encode(other, &array_mark).unwrap_or_else(|_| other.type_name().into()),
        };
        Ok(Fault::new(FaultKind::Runtime, text).message.replace(LIBRARY_PLACE, ""))
    })
}
