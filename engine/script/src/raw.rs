//! The parts of Luau's C API that mlua does not wrap, or wraps too slowly. No other file is unsafe.

#![expect(unsafe_code, reason = "these are calls into C")]

use std::{
    ffi::{CStr, c_int},
    mem,
};

use mlua::{Function, Lua, Value, ffi};

use crate::meter;

/// Has the meter count each step.
pub(crate) fn count_steps(lua: &Lua) {
    // SAFETY: the state lives as long as `lua`, and mlua sets this callback only when asked to.
    unsafe { (*ffi::lua_callbacks(lua.state())).interrupt = Some(interrupt) }
}

unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, collector_phase: c_int) {
    // The collector calls too, at times that depend on the neighbours.
    if collector_phase >= 0 {
        return;
    }
    let meter::Peak { account, audit_at, .. } = meter::peak();
    // SAFETY: Luau interrupts only where all that is live is rooted, and finds its stack again after.
    unsafe {
        if ffi::lua_totalbytes(state, account.into()) > audit_at {
            ffi::lua_gc(state, ffi::LUA_GCCOLLECT, 0);
            meter::audit(ffi::lua_totalbytes(state, account.into()));
        }
    }
    if meter::step() {
        return;
    }
    // SAFETY: Luau passes a running thread, and lets an interrupt raise an error. No frame that the
    // error unwinds has anything to drop.
    unsafe {
        meter::with_call(|call| call.line = call.line.or_else(|| script_line(state)));
        ffi::lua_rawcheckstack(state, 1);
        ffi::lua_pushstring_(state, c"the call was stopped".as_ptr());
        ffi::lua_error(state)
    }
}

/// The line that the innermost of the script's own functions has reached.
pub(crate) fn current_line(lua: &Lua) -> Option<u32> {
    // SAFETY: this is the thread that is running.
    unsafe { script_line(lua.state()) }
}

/// C functions have no lines, and the library is compiled without them.
unsafe fn script_line(state: *mut ffi::lua_State) -> Option<u32> {
    // SAFETY: the record is plain data, which Luau fills for each level that exists.
    unsafe {
        let mut record: ffi::lua_Debug = mem::zeroed();
        (0..16).find_map(|level| {
            let exists = ffi::lua_getinfo(state, level, c"l".as_ptr(), &mut record) != 0;
            u32::try_from(record.currentline).ok().filter(|&line| exists && line > 0)
        })
    }
}

/// Books whatever is allocated from now on to `account`.
pub(crate) fn use_account(lua: &Lua, account: u8) {
    // SAFETY: Luau has 256 memory categories, and the caller holds the VM's lock.
    unsafe { ffi::lua_setmemcat(lua.state(), account.into()) }
}

/// The bytes booked to `account`, garbage included.
pub(crate) fn bytes_in(lua: &Lua, account: u8) -> usize {
    // SAFETY: as above.
    unsafe { ffi::lua_totalbytes(lua.state(), account.into()) }
}

/// The name and value of each of the outer locals that a Lua function uses, in order.
pub(crate) fn upvalues(lua: &Lua, function: &Function) -> mlua::Result<Vec<(String, Value)>> {
    let mut found = Vec::new();
    loop {
        let (number, mut name) = (found.len() as c_int + 1, None);
        // SAFETY: the function is on top of the stack, and is replaced there by at most one value.
        // A name lives as long as its function.
        let value = unsafe {
            lua.exec_raw(function, |state| {
                let text = ffi::lua_getupvalue(state, -1, number);
                if !text.is_null() {
                    name = Some(CStr::from_ptr(text).to_string_lossy().into_owned());
                    ffi::lua_remove(state, -2);
                }
            })?
        };
        match name {
            Some(name) => found.push((name, value)),
            None => return Ok(found),
        }
    }
}

/// Replaces the item at `position` of a Lua function's [`upvalues`].
pub(crate) fn set_upvalue(
    lua: &Lua,
    function: &Function,
    position: usize,
    value: Value,
) -> mlua::Result<()> {
    // SAFETY: the function and the value are on the stack. Luau checks the number, and a Lua
    // function accepts a value of any type.
    unsafe {
        lua.exec_raw((function, value), |state| {
            ffi::lua_setupvalue(state, -2, position as c_int + 1);
        })
    }
}
