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

#[test]
fn an_edited_script_takes_over_what_the_old_one_changed() {
    let source = |limit| {
        format!("limit, n = {limit}, 0 function f() n += 1 return `{{n}} of {{limit}}` end")
    };
    let (mut old, mut new) = (start(&source(5)), start(&source(9)));
    let starts = [&old, &new].map(|script| script.checkpoint(ANY_SIZE).unwrap());
    ask(&mut old, &[]).unwrap();
    let carried = old.checkpoint(ANY_SIZE).unwrap().carried_over(&starts[0], &starts[1]);
    new.restore(&carried.unwrap()).unwrap();
    assert_eq!(ask(&mut new, &[]).unwrap(), "2 of 9");
}
