//! Each hostile script, on one thread and in one VM with a healthy box.

use std::time::Instant;

use serde_json::Value;

use crate::{game::Game, support::*};

/// The body of `box`, the counter that it must raise, its cause, and whether it is killed.
const HOSTILE: [(&str, &str, &str, bool); 13] = [
    ("while true do end", "lua_error", "budget of 400000 steps", false),
    ("while true do pcall(function() repeat until false end) end", "lua_error", "budget", false),
    ("table.move({}, 1, 2e9, 2)", "lua_error", "budget", false),
    ("return 1 + box()", "lua_error", "stack overflow", false),
    ("error(string.rep('x', 1e5))", "lua_error", "xxx", false),
    ("string.rep = nil", "lua_error", "readonly", false),
    ("return ('x'):rep(2^29)", "lua_error", "memory limit", true),
    ("kept = {kept, table.create(1e5, 0)}", "lua_error", "memory limit", true),
    (
        "local a = ('x'):rep(1e6) local b = a .. 'y' while a < b do end",
        "lua_error",
        "processor time",
        true,
    ),
    ("return 42", "lua_unexpected_return", "not a number and nil", false),
    ("local t = {} t.t = t return 'p', t", "lua_unexpected_return", "holds itself", false),
    ("return 'p', {0/0}", "lua_unexpected_return", "not finite", false),
    ("return 'p', {}, -1", "lua_unexpected_return", "a delay from 0", false),
];

const INTERVAL: f64 = 0.005;

#[test]
fn a_healthy_box_keeps_time_beside_each_hostile_script() {
    let (server, game) = (Server::start(&["--threads", "1", "--steps", "400000"]), Game::start());
    let healthy = "n = 0 function box() n += 1 return 'beat', {n = n, at = os.clock(), text = ('a'):rep(2)} end";
    server.create(boxed(&game, "healthy", INTERVAL, healthy));
    let mut slowest = 0f64;
    for (number, (body, counter, cause, is_killed)) in HOSTILE.into_iter().enumerate() {
        let (uuid, before) = (format!("hostile{number}"), server.stat(counter));
        let (mut debug, started) = (server.listen(&format!("/debug?uuid={uuid}")), Instant::now());
        server.create(boxed(&game, &uuid, 0.001, &format!("function box() {body} end")));
        let event = debug.next();
        slowest = slowest.max(started.elapsed().as_secs_f64());
        assert!(event["error_reason"].as_str().unwrap().contains(cause), "{event}");
        assert!(event["killed"] == is_killed && server.stat(counter) > before, "{event}");
        let found = server.get(&format!("/boxes/{uuid}"));
        assert_eq!(found["state"], if is_killed { "killed" } else { "running" });
        if is_killed {
            server.send(&format!("PUT /boxes/{uuid}/status"), "{}").assert_refused(409, "killed");
        }
        game.await_posts(game.posts().len() + 2);
        server.send(&format!("DELETE /boxes/{uuid}"), "").expect(204);
    }
    assert_eq!(server.stat("boxes_killed"), 3);

    // These ask for far more than the whole thread. In one queue, each would run once a beat.
    for number in 0..20 {
        server.create(boxed(
            &game,
            &format!("looper{number}"),
            0.001,
            "function box() while true do end end",
        ));
    }
    let (loops, beats) = (server.stat("lua_error"), server.stat("box_request"));
    server.await_stat("lua_error", loops + 20);
    let stats = server.get("/stats");
    let growth = |now: &Value, before| now.as_u64().unwrap() - before;
    assert!(
        growth(&stats["api"]["box_request"], beats)
            >= growth(&stats["lua"]["lua_error"], loops) / 4
    );

    assert_eq!(server.get("/boxes/healthy")["errors"], 0);
    let mut beats = Vec::from_iter(game.posts().into_iter().map(|post| post.body));
    beats.sort_by_key(|beat| beat["n"].as_u64());
    assert!(beats.iter().all(|beat| beat["text"] == "aa"));
    // A firing that is late is left out, which shows as a gap. The yardstick is the slowest hostile
    // call on this machine, as busy as it is.
    for pair in beats.windows(2) {
        let gap = pair[1]["at"].as_f64().unwrap() - pair[0]["at"].as_f64().unwrap();
        let intervals = gap / INTERVAL;
        assert!(gap < 3.0 * slowest && (intervals - intervals.round()).abs() < 0.001, "{pair:?}");
    }
}

#[test]
fn when_memory_is_short_the_greedy_are_killed_and_the_modest_go_on() {
    let (server, game) = (Server::start(&["--memory", "8", "--threads", "1"]), Game::start());
    // Its garbage is more than its share, and must not count.
    let modest = "function box() table.create(6e4, 0) return 'p', {} end";
    server.create(boxed(&game, "modest", NEVER, modest));
    let greedy = Vec::from_iter((0..12).map(|number| format!("greedy{number}")));
    for uuid in &greedy {
        let script = "function box() kept = kept or table.create(1e5, 0) end";
        server.create(boxed(&game, uuid, NEVER, script));
    }
    let evaluate = |uuid| server.send(&format!("POST /boxes/{uuid}/evaluate"), "");
    // Each keeps 1.6 MB, well within its own limit, and the fifth passes the total.
    let (first, last) = greedy.split_at(4);
    first.iter().for_each(|uuid| drop(evaluate(uuid).expect(200)));
    evaluate(&last[0]).expect(200);
    server
        .send("POST /boxes", boxed(&game, "late", NEVER, COUNTER))
        .assert_refused(503, "--memory");
    server.evaluate("modest");
    last[1..].iter().for_each(|uuid| evaluate(uuid).assert_refused(422, "its share"));
    evaluate(&first[0]).assert_refused(422, "its share");

    assert!(server.stat("script_bytes") < 8 << 20);
    evaluate(&first[2]).expect(200);
    server.create(boxed(&game, "late", NEVER, COUNTER));
    for uuid in &greedy {
        server.send(&format!("DELETE /boxes/{uuid}"), "").expect(204);
    }
    assert!(server.stat("script_bytes") < 1 << 20);
}
