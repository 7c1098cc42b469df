use tickwright_script::Checkpoint;

use crate::{ask, start};

const ANY_SIZE: usize = 1 << 20;

/// Uses every kind of state that a checkpoint holds.
const RICH: &str = r#"
local Stack = {}
Stack.__index = Stack
function Stack:push(item) self[#self + 1] = item end

local count, shared = 0, { round = math.floor }
local function bump() count += 1 return count end
alias, stack, gone = shared, setmetatable({}, Stack), 1
frozen = table.freeze({ 1, 2 })
states = { calm = function() return states.angry end, angry = function() return states.calm end }
state = states.calm

function f()
    gone, state = nil, state()
    stack:push(math.random(100))
    alias[bump() + 0.5] = { null = json.null, list = json.array(), back = shared }
    odd = { ["$x"] = 1 / 0, ["\xff"] = "\xfe", [true] = -0.0, ["a/b"] = stack, [-7] = 0.1 }
    local seen = {}
    for key, value in shared do
        table.insert(seen, `{key}{type(value) == "table" and value.back == alias and json.encode({ value.null, value.list })}`)
    end
    return { count, table.concat(stack, ","), seen, state == states.calm, table.isfrozen(frozen), shared.round(1.5) }
end
"#;

#[test]
fn a_restored_script_goes_on_as_the_original_does() {
    let mut original = start(RICH);
    for _ in 0..5 {
        let saved = original.checkpoint(ANY_SIZE).unwrap();
        let mut restored = start(RICH);
        restored.restore(&saved).unwrap();
        assert_eq!(restored.checkpoint(ANY_SIZE).unwrap(), saved);
        assert_eq!(ask(&mut restored, &[]).unwrap(), ask(&mut original, &[]).unwrap());
        assert_eq!(restored.checkpoint(ANY_SIZE), original.checkpoint(ANY_SIZE));
    }
}

#[test]
fn a_checkpoint_is_readable() {
    let mut script = start("calm = {1, 'a'} local n = 0 function f() n += 1 end");
    ask(&mut script, &[]).unwrap();
    assert_eq!(
        script.checkpoint(ANY_SIZE).unwrap().as_str(),
        r#"{"calm":[1,"a"],"f":{"$function":"/f","n":1},"$dice":[7,0]}"#
    );
}

#[test]
fn what_is_not_plain_has_none() {
    let bodies = [
        "kept = coroutine.create(f)",
        "kept = coroutine.wrap(f)",
        "local n = math.random() kept = function() return n end",
        "kept = pairs({})",
        "kept = {[{}] = 1}",
        "for _ = 1, 50 do kept = {kept} end",
        "kept = ('x'):rep(2e6)",
    ];
    for body in bodies {
        let mut script = start(&format!("function f() {body} end"));
        assert!(script.checkpoint(ANY_SIZE).is_some());
        ask(&mut script, &[]).unwrap();
        assert_eq!(script.checkpoint(ANY_SIZE), None, "{body}");
    }
}

#[test]
fn the_deepest_checkpoint_can_be_read() {
    let source = "function f() kept = {[0] = kept} end";
    let (mut script, mut deepest) = (start(source), None);
    while let Some(saved) = script.checkpoint(ANY_SIZE) {
        deepest = Some(saved);
        ask(&mut script, &[]).unwrap();
    }
    start(source).restore(&deepest.unwrap()).unwrap();
}

#[test]
fn a_forged_checkpoint_is_an_error() {
    let forgeries = [
        "",
        "[]",
        r#"{"$dice":[0,0],"x":{"$library":"loadstring"}}"#,
        r#"{"$dice":[0,0],"x":{"$function":"/nobody"}}"#,
        r#"{"$dice":[0,0],"x":{"$same":"/later"}}"#,
        r#"{"$dice":[0,0],"$entries":[[null,1]]}"#,
    ];
    for text in forgeries {
        assert!(start("function f() end").restore(&Checkpoint::from_text(text)).is_err(), "{text}");
    }
}

/// What `f` of the `new` script gives, after it takes over from three calls of the `old` one.
fn after_edit(old: &str, new: &str) -> String {
    let (mut old, mut new) = (start(old), start(new));
    let old_start = old.checkpoint(ANY_SIZE).unwrap();
    (0..3).for_each(|_| drop(ask(&mut old, &[]).unwrap()));
    new.carry_over(&old.checkpoint(ANY_SIZE).unwrap(), &old_start).unwrap();
    ask(&mut new, &[]).unwrap()
}

#[test]
fn an_edited_script_takes_over_what_the_old_one_changed() {
    let source = |limit| {
        format!("limit, n = {limit}, 0 function f() n += 1 return `{{n}} of {{limit}}` end")
    };
    assert_eq!(after_edit(&source(5), &source(9)), "4 of 9");
    let old = "local s = {n = 0, limit = 5, gone = 1} function f() s.n += 1 s.gone = nil end";
    let new = "local s = {n = 0, limit = 9, gone = 1, added = true} function f() return s end";
    assert_eq!(after_edit(old, new), r#"{"added":true,"limit":9,"n":3}"#);
}

#[test]
fn a_local_is_carried_over_whichever_functions_use_it() {
    let bodies = [
        "function f() n += 1 s.n += 1 return n + s.n end",
        "function f() n += 1 s.n += 1 return n + s.n end function g() print(n, s) end",
        "function a() print(n, s) end function f() n += 1 s.n += 1 return n + s.n end",
        "local function bump() n += 1 s.n += 1 return n + s.n end function f() return bump() end",
        "function a() s.n += 1 end function z() n += 1 end function f() a() z() return n + s.n end",
    ];
    let sources = bodies.map(|body| format!("local n, s = 0, {{n = 10}} {body}"));
    for (old, new) in sources.iter().flat_map(|old| sources.iter().map(move |new| (old, new))) {
        assert_eq!(after_edit(old, new), "18", "{old}\n{new}");
    }
}

#[test]
fn an_edit_that_changes_nothing_carries_every_kind_of_state_over() {
    let queue = "a, b = {n = 1}, {n = 2} queue = {a, b, {n = 3}, b} first = a
        function f() table.insert(queue, table.remove(queue, 1)) queue[1].n *= 2 first = queue[2]
        return {a, b, queue, first == a, first == b} end";
    for source in [RICH, queue] {
        let mut straight = start(source);
        let fourth = (0..4).map(|_| ask(&mut straight, &[]).unwrap()).last().unwrap();
        assert_eq!(after_edit(source, &format!("-- edited\n{source}")), fourth);
    }
}
