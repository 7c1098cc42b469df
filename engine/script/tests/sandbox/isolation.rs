use std::time::Duration;

use tickwright_script::{FaultKind, Limits, Program, Sandbox};

use crate::{ask, run, start_in};

#[test]
fn a_syntax_error_has_its_line() {
    let fault =
        Program::compile("bot.lua", "\u{feff}#!/bin/lua\r\nfor k in t do\r\nx = = 1").unwrap_err();
    assert_eq!((fault.kind, fault.line), (FaultKind::Syntax, Some(3)));
    assert!(fault.message.starts_with("bot.lua:3: Expected identifier"), "{fault}");
    let nested = format!("x = {}1{}", "(".repeat(50_000), ")".repeat(50_000));
    for source in ["\x1bLua\x51", "\x06\x03\0\0", &nested, &"-".repeat(600_000)] {
        assert_eq!(Program::compile("bot.lua", source).unwrap_err().kind, FaultKind::Syntax);
    }
}

#[test]
fn a_runtime_error_has_the_scripts_line() {
    let cases = [
        (
            "\nlocal x = nil + 1",
            "test.lua:2: attempt to perform arithmetic (add) on nil and number",
        ),
        (
            "\n\ntable.sort(5)",
            "test.lua:3: invalid argument #1 to 'sort' (table expected, got number)",
        ),
        ("\nerror('mine', 0)", "test.lua:2: mine"),
        ("\nfor _ in nil do end", "test.lua:2: attempt to iterate over a nil value"),
    ];
    for (body, message) in cases {
        assert_eq!(run(body).unwrap_err().message, message);
    }
}

#[test]
fn nothing_leads_outside() {
    let absent = "io, require, loadstring, load, dofile, getfenv, setfenv, debug, collectgarbage, \
        gcinfo, newproxy, buffer, os.execute, os.getenv, string.dump";
    assert_eq!(run(&format!("return {{{absent}}}")).unwrap(), "{}");
    assert!(run("setmetatable({}, {__mode = 'k'})").unwrap_err().message.contains("weak tables"));
}

#[test]
fn scripts_of_one_vm_cannot_touch_each_other() {
    let mut sandbox = Sandbox::new();
    let source =
        "n = 0 local m = 0 function f() n += 1 m += 1 return `{n}{m}{secret}{('a'):rep(2)}` end";
    let (mut one, mut twin) = (start_in(&mut sandbox, source), start_in(&mut sandbox, source));
    let attempts = [
        "string.rep = nil",
        "rawset(math, 'pi', 3)",
        "getmetatable('').__index = {}",
        "getmetatable('').__index.rep = nil",
        "getmetatable(_G).__index.secret = 1",
        "setmetatable(_G, {})",
        "setmetatable(string, {})",
        "getmetatable(json.array()).__index = {}",
        "table.clear(json)",
    ];
    for attempt in attempts {
        let mut meddler = start_in(&mut sandbox, &format!("secret = 1 function f() {attempt} end"));
        assert_eq!(ask(&mut meddler, &[]).unwrap_err().kind, FaultKind::Runtime, "{attempt}");
    }
    assert_eq!(ask(&mut one, &[]).unwrap(), "11nilaa");
    assert_eq!(ask(&mut one, &[]).unwrap(), "22nilaa");
    assert_eq!(ask(&mut twin, &[]).unwrap(), "11nilaa");
}

#[test]
fn hostile_scripts_are_stopped_and_their_neighbour_goes_on() {
    use FaultKind::{Memory, Runtime, Steps};
    let cases = [
        ("while true do end", Steps),
        ("while true do pcall(function() while true do end end) end", Steps),
        (
            "xpcall(function() while true do end end, function() while true do end end) return 1",
            Steps,
        ),
        (
            "while true do coroutine.resume(coroutine.create(function() repeat until false end)) end",
            Steps,
        ),
        ("return ('a'):rep(40):find(('a*'):rep(40) .. 'b')", Steps),
        ("table.move({}, 1, 2e9, 2)", Steps),
        ("return ('a'):rep(2e6):find(('a'):rep(1e6) .. 'b', 1, true)", Steps),
        ("return ('a'):rep(2e6):split(('a'):rep(1e6) .. 'b')", Steps),
        ("table.move({}, 1e10, -2, 1)", Steps),
        ("return ('a'):rep(1e6):match('[' .. ('b'):rep(1e6) .. 'a]*')", Steps),
        ("local function r() return 1 + r() end r()", Runtime),
        ("local function r() ('x'):gsub('x', r) end r()", Runtime),
        ("coroutine.yield()", Runtime),
        ("return ('x'):rep(1e9)", Memory),
        ("pcall(string.rep, 'x', 1e9) return 1", Memory),
        ("xpcall(string.rep, function() end, 'x', 1e9) return 1", Memory),
        ("pcall(coroutine.wrap(function() table.create(5e7) end)) return 1", Memory),
        ("local s = 'x' while true do s ..= s end", Memory),
        ("kept = ('x'):rep(5e6)", Memory),
    ];
    let mut limits = Limits::default();
    (limits.steps, limits.time) = (100_000, Duration::from_secs(20));
    let mut sandbox = Sandbox::new();
    let mut healthy =
        start_in(&mut sandbox, "n = 0 function f() n += 1 return #table.create(9999, 0) + n end");
    for (round, (body, kind)) in (10_000..).zip(cases) {
        let program = Program::compile("test.lua", &format!("function f() {body} end")).unwrap();
        let mut hostile = sandbox.start(&program, limits, 0, 0.0).unwrap();
        for _ in 0..2 {
            let fault = ask(&mut hostile, &[]).unwrap_err();
            assert_eq!(fault.kind, kind, "{body}: {fault}");
        }
        assert_eq!(ask(&mut healthy, &[]).unwrap(), round.to_string());
    }
}

#[test]
fn slow_steps_meet_the_time_limit() {
    let source = "a, b = ('x'):rep(1e6), ('x'):rep(1e6) .. 'y' function f() while a < b do end end";
    let fault = ask(&mut start_in(&mut Sandbox::new(), source), &[]).unwrap_err();
    assert!(fault.kind == FaultKind::Time && fault.is_fatal(), "{fault}");
}

#[test]
fn what_is_kept_is_charged_and_garbage_is_not() {
    let mut sandbox = Sandbox::new();
    let source =
        "kept = table.create(200000, 1) function f() local _ = table.create(100000, 1) end";
    let mut wasteful = start_in(&mut sandbox, source);
    let source = "kept = {} function f() table.insert(kept, table.create(6250, 1)) end";
    let mut leaky = start_in(&mut sandbox, source);
    let mut calls = 0;
    while ask(&mut leaky, &[]).is_ok() {
        ask(&mut wasteful, &[]).unwrap();
        calls += 1;
    }
    // Each call keeps 100 kB, of 4 MiB; an audit may come half as much again later.
    assert!((40..=63).contains(&calls), "{calls}");
    assert_eq!(ask(&mut leaky, &[]).unwrap_err().kind, FaultKind::Memory);
}

#[test]
fn the_table_of_globals_is_charged_too() {
    let fault = run("for slot = 1, 400000 do _G[slot] = 1 end").unwrap_err();
    assert_eq!(fault.kind, FaultKind::Memory);
}

#[test]
fn scripts_spill_into_further_vms() {
    let mut sandbox = Sandbox::new();
    let source = "n = 0 function f() n += 1 return n end";
    let mut scripts = Vec::from_iter((0..600).map(|_| start_in(&mut sandbox, source)));
    scripts.drain(100..400);
    scripts.extend((0..400).map(|_| start_in(&mut sandbox, source)));
    assert!(scripts.iter_mut().all(|script| ask(script, &[]).unwrap() == "1"));
}

#[test]
fn the_memory_of_a_call_does_not_depend_on_the_neighbours() {
    for neighbours in [0, 4] {
        let sandbox = &mut Sandbox::new();
        let _kept = Vec::from_iter(
            (0..neighbours).map(|n| start_in(sandbox, &format!("kept = ('{n}'):rep(3e6)"))),
        );
        let mut hold = |megabytes: u32| {
            let source = format!(
                "function f() local t = {{}}
                for i = 1, 40 do t[i % {megabytes}] = string.char(64 + i):rep(1e6) end end"
            );
            ask(&mut start_in(sandbox, &source), &[]).map_err(|fault| fault.kind)
        };
        assert_eq!([hold(13), hold(22)], [Ok("nil".to_owned()), Err(FaultKind::Memory)]);
    }
}

#[test]
fn only_a_real_lack_of_memory_kills() {
    let caught = run("return select(2, pcall(error, 'mana: not enough memory'))");
    assert_eq!(caught.unwrap(), "mana: not enough memory");
    assert_eq!(run("error('not enough memory')").unwrap_err().kind, FaultKind::Runtime);
    let wrapped = run("pcall(coroutine.wrap(function() return ('x'):rep(2^29) end))");
    assert_eq!(wrapped.unwrap_err().kind, FaultKind::Memory);
}
