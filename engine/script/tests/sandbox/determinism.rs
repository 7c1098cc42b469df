use tickwright_script::{Limits, Program, Sandbox};

use crate::{ask, run, start, start_in};

#[test]
fn every_loop_goes_in_key_order() {
    let loops =
        ["pairs(t)", "t", "next, t", "next, t, nil", "(function(_, k) return next(t, k) end)"];
    for over in loops {
        let body = format!(
            "local t, seen = {{[true] = 1, b = 1, [10] = 1, a = 1, [-0.5] = 1, [false] = 1, 1, ab = 1}}, ''
            for k in {over} do seen ..= tostring(k) .. ' ' t.ab = nil end return seen"
        );
        assert_eq!(run(&body).unwrap(), "-0.5 1 10 a b false true ", "{over}");
    }
    let custom = "local t = setmetatable({}, {__iter = function() return ipairs({4, 5}) end})
        local sum = 0 for _, n in t do sum += n end return sum";
    assert_eq!(run(custom).unwrap(), "9");
    let error = run("\nfor _ in {[{}] = 1} do end").unwrap_err();
    assert!(error.message.starts_with("test.lua:2: cannot loop over a table that has a table"));
}

#[test]
fn no_text_shows_an_address() {
    let shown = run("local t = {}
        return tostring(t) .. `{print}` .. ('%*%s'):format(t, coroutine.create(print))
            .. tostring(json.null) .. tostring(setmetatable({}, {__tostring = function() return '!' end}))");
    assert_eq!(shown.unwrap(), "tablefunctiontablethreadnull!");
    assert_eq!(run("error({code = 7})").unwrap_err().message, r#"test.lua:1: {"code":7}"#);
}

#[test]
fn print_gives_each_value_a_trailing_space() {
    let mut script =
        start("function f() print(10) print('a', nil, {}) for _ = 1, 500 do print() end end");
    ask(&mut script, &[]).unwrap();
    let printed = script.take_printed();
    assert_eq!(printed[..2], ["10 ", "a nil table "]);
    assert_eq!(printed.len(), 101);
}

#[test]
fn dice_depend_on_the_seed_and_not_on_neighbours() {
    let source = "function f() return {math.random(1000), math.random(-5, 5), math.random()} end";
    let mut sandbox = Sandbox::new();
    let (mut one, mut twin) = (start_in(&mut sandbox, source), start_in(&mut sandbox, source));
    let mut noisy = start_in(&mut sandbox, "function f() math.randomseed(1) math.random() end");
    let first = ask(&mut one, &[]).unwrap();
    ask(&mut noisy, &[]).unwrap();
    assert_eq!(ask(&mut twin, &[]).unwrap(), first);
    assert_ne!(ask(&mut one, &[]).unwrap(), first);
    let program = Program::compile("test.lua", source).unwrap();
    let mut other = sandbox.start(&program, Limits::default(), 8, 0.0).unwrap();
    assert_ne!(ask(&mut other, &[]).unwrap(), first);

    let faces = run("local n = {0, 0, 0} for _ = 1, 6000 do n[math.random(3)] += 1 end
        return math.min(n[1], n[2], n[3])");
    assert!(faces.unwrap().parse::<u32>().unwrap() > 1850);
}

#[test]
fn time_is_the_callers() {
    let read =
        run("return `{os.time()} {os.clock()} {os.date('%Y-%m-%d %H')} {os.date('*t').day}`");
    assert_eq!(read.unwrap(), "86400 86400.5 1970-01-02 00 2");
    assert_eq!(
        run("return math.atan2(0, -1) - math.pi + math.log(8, 2) + math.sin(0)").unwrap(),
        "3"
    );
}

#[test]
fn the_library_takes_the_same_steps_whenever_garbage_is_collected() {
    let source = "n = 0 function f()
        if n > 0 then return n end
        while true do n += 1 for _, v in {a = n} do local _ = `{v}` .. tostring(n):sub(1) end end end";
    let mut limits = Limits::default();
    (limits.steps, limits.time) = (200_000, std::time::Duration::from_secs(20));
    let (mut sandbox, program) = (Sandbox::new(), Program::compile("test.lua", source).unwrap());
    let turns = [0, 1, 2].map(|_| {
        let mut script = sandbox.start(&program, limits, 0, 0.0).unwrap();
        ask(&mut script, &[]).unwrap_err();
        std::mem::forget(start_in(&mut sandbox, "kept = table.create(50000, 1)"));
        ask(&mut script, &[]).unwrap()
    });
    assert_eq!(turns, [0; 3].map(|_| turns[0].clone()));
}
