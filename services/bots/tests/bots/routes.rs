//! Each route, used well.

use chrono::DateTime;
use serde_json::{Value, json};

use crate::{game::Game, support::*};

pub const GATE: &str = r#"
calm = 0 -- Kept from one call to the next.

function box(uuid, constants, current_status, previous_status)
    local level = current_status.level or 0
    if level > (previous_status.level or 0) and level >= constants.limit then
        calm = 0
        return "open_gate", { uuid = uuid, excess = level - constants.limit }
    end
    calm = calm + 1
    print("calm for", calm)
    return nil
end
"#;

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

fn micros(time: &Value) -> i64 {
    DateTime::parse_from_rfc3339(time.as_str().unwrap()).unwrap().timestamp_micros()
}

#[test]
fn the_gate_example_lives_its_whole_life() {
    let (server, game) = (Server::start(&[]), Game::start());
    let mut debug = server.listen("/debug");
    let given = json!({"constants": {"limit": 5}, "init_status": {"level": 1}});
    server.create(with(boxed(&game, "gate", 0.02, GATE), given));

    let print = debug.next();
    assert_eq!(keys(&print), ["datetime", "hostname", "uuid", "print"]);
    assert_eq!([&print["print"], &debug.next()["print"]], ["calm for 1 ", "calm for 2 "]);
    let stamp = print["datetime"].as_str().unwrap();
    assert!(stamp.len() == "2014-10-10T10:10:00.000000Z".len() && stamp.ends_with('Z'), "{stamp}");
    assert!(game.posts().is_empty());

    server.update("gate", json!({"level": 7}));
    let post = &game.await_posts(1)[0];
    assert_eq!(
        (&*post.path, &post.body),
        ("/game/open_gate", &json!({"uuid": "gate", "excess": 2}))
    );
    assert!(post.head.contains("content-type: application/json"));
    let found = server.get("/boxes/gate");
    assert_eq!([&found["current_status"]["level"], &found["previous_status"]["level"]], [7, 1]);
    assert_eq!([&found["state"], &found["lua_script"]], ["running", GATE]);

    server.send("DELETE /boxes/gate", "").expect(204);
    server.send("GET /boxes/gate", "").assert_refused(404, "no box `gate`");
    let posted = server.stat("box_request");
    server.await_stat("box_response", posted);
    let stats = server.get("/stats");
    let api = json!({
        "create_box": 1, "update_status": 1, "box_request": posted, "box_request_error": 0,
        "box_response": posted, "box_bad_response": 0,
    });
    let idle = stats["lua"]["lua_nil_return"].as_u64().unwrap();
    let lua = json!({
        "lua_call_function": idle + posted, "lua_error": 0, "lua_nil_return": idle, "lua_unexpected_return": 0,
    });
    assert_eq!([&stats["api"], &stats["lua"]], [&api, &lua]);
    assert_eq!(game.posts().len() as u64, posted);
}

#[test]
fn a_box_runs_from_its_start_to_its_stop() {
    let (server, game) = (Server::start(&[]), Game::start());
    let far = json!({"start": "2999-01-01 09:00:00", "stop": "2999-01-01T19:00:00+09:00"});
    let waiting = server.create(with(boxed(&game, "far", 0.01, COUNTER), far));
    assert_eq!(
        [&waiting["state"], &waiting["next_evaluation"], &waiting["stop"]],
        ["waiting", "2999-01-01T09:00:00.000000Z", "2999-01-01T10:00:00.000000Z"]
    );

    let start = micros(&waiting["created"]) + 2_000_000;
    let time = |after| DateTime::from_timestamp_micros(start + after).unwrap().to_rfc3339();
    let script = "function box() return 'at', {os.clock()} end";
    server.create(with(
        boxed(&game, "near", 0.4, script),
        json!({"start": time(0), "stop": time(1_000_000)}),
    ));
    eventually("its stop", || (server.send("GET /boxes/near", "").status == 404).then_some(()));
    let posts = game.await_posts(3 - server.stat("timers_skipped") as usize);
    let after_start = |time: &Value| (time.as_f64().unwrap() * 1e6).round() as i64 - start;
    assert!(posts.iter().all(|post| [0, 400_000, 800_000].contains(&after_start(&post.body[0]))));
    assert_eq!(server.stat("lua_call_function"), posts.len() as u64);
}

#[test]
fn a_third_value_adds_to_the_timer() {
    let (server, game) = (Server::start(&[]), Game::start());
    server.create(boxed(&game, "paced", 0.05, "function box() return 'at', {os.clock()}, 100 end"));
    let fired = (game.await_posts(1)[0].body[0].as_f64().unwrap() * 1e6).round() as i64;
    assert_eq!(micros(&server.get("/boxes/paced")["next_evaluation"]) - fired, 100_050_000);

    let before =
        server.create(boxed(&game, "idle", NEVER, "function box() return nil, nil, 2.5 end"));
    assert_eq!(server.evaluate("idle")["delay"], 2.5);
    let after = server.get("/boxes/idle");
    assert_eq!(micros(&after["next_evaluation"]) - micros(&before["next_evaluation"]), 2_500_000);
}

#[test]
fn a_forced_evaluation_is_answered_or_posted() {
    let (server, game) = (Server::start(&[]), Game::start());
    server.create(boxed(&game, "a/é b", NEVER, COUNTER));
    let answer = server.evaluate("a%2F%C3%A9%20b");
    let body = json!({"n": 1, "uuid": "a/é b"});
    assert_eq!(
        answer,
        json!({"path": "count", "body": body, "delay": 0.0, "error": null, "printed": []})
    );
    server.trigger("a%2F%C3%A9%20b");
    assert_eq!(game.await_posts(1)[0].body["n"], 2);
    assert_eq!(server.stat("box_request"), 1);
}

#[test]
fn json_survives_the_trip_to_the_game_server() {
    let (server, game) = (Server::start(&[]), Game::start());
    let value = json!({"null": null, "list": [], "object": {}, "竜": ["🐉\n", null, -9007199254740992i64, 0.1]});
    let script = "function box(_, ...) return 'echo', {...} end";
    server.create(with(
        boxed(&game, "echo", NEVER, script),
        json!({"constants": value, "init_status": []}),
    ));
    server.update("echo", &value);
    server.trigger("echo");
    assert_eq!(game.await_posts(1)[0].body, json!([value, value, []]));
    server.send("PUT /boxes/echo/status", "[9007199254740993]").assert_refused(400, "beyond ±2^53");
}

#[test]
fn debug_tells_of_errors_and_can_follow_one_box() {
    let (server, game) = (Server::start(&[]), Game::start());
    let (mut all, mut one) = (server.listen("/debug"), server.listen("/debug?uuid=b"));
    for uuid in ["a", "b"] {
        let request =
            boxed(&game, uuid, NEVER, "function box(_, _, status)\nreturn status.x.y end");
        server.create(with(request, json!({"constants": {"c": 1}})));
        server.update(uuid, "{\"s\": 2}");
        server
            .send(&format!("POST /boxes/{uuid}/evaluate"), "")
            .assert_refused(422, "script.lua:2:");
    }
    assert_eq!([&all.next()["uuid"], &all.next()["uuid"]], ["a", "b"]);
    let event = one.next();
    let expected = json!({
        "uuid": "b", "constants": {"c": 1}, "current_status": {"s": 2}, "previous_status": {},
        "error_reason": "script.lua:2: attempt to index nil with 'y'", "killed": false,
    });
    assert_eq!(with(event.clone(), expected), event);
}

#[test]
fn boxes_are_listed_a_page_at_a_time() {
    let (server, game) = (Server::start(&["--threads", "3"]), Game::start());
    for uuid in ["b3", "a", "b1", "c", "b2"] {
        server.create(boxed(&game, uuid, NEVER, COUNTER));
    }
    let page = |query: &str| {
        let page = server.get(&format!("/boxes?{query}"));
        let uuids = page["boxes"].as_array().unwrap().iter().map(|found| found["uuid"].clone());
        json!([page["total"], Value::from_iter(uuids), page["next"]])
    };
    assert_eq!(page("prefix=b&limit=2"), json!([5, ["b1", "b2"], "b2"]));
    assert_eq!(page("prefix=b&limit=2&after=b2"), json!([5, ["b3"], null]));
}

#[test]
fn statistics_are_streamed_and_scraped() {
    let (server, game) = (Server::start(&[]), Game::start());
    let mut stream = server.listen("/stats/stream");
    assert_eq!(stream.next()["api"]["create_box"], 0);
    server.create(boxed(&game, "a", 0.01, COUNTER));
    eventually("a streamed count", || (stream.next()["api"]["box_response"] != 0).then_some(()));
    server.send("DELETE /boxes/a", "").expect(204);

    let (metrics, fired) = (server.send("GET /metrics", "").text(), server.stat("timers_fired"));
    let lines = [
        "# TYPE tickwright_create_box_total counter\ntickwright_create_box_total 1\n".to_owned(),
        "\ntickwright_boxes 0\n".to_owned(),
        format!("\ntickwright_timer_lateness_seconds_bucket{{le=\"+Inf\"}} {fired}\n"),
    ];
    assert!(lines.iter().all(|line| metrics.contains(line)), "{metrics}");
}

#[test]
fn the_openapi_file_matches_the_server() {
    let (server, game) = (Server::start(&[]), Game::start());
    let api = server.get("/openapi.json");
    for (path, item) in api["paths"].as_object().unwrap() {
        for method in ["get", "post", "put", "delete"] {
            let reply = server
                .send(&format!("{} {}", method.to_uppercase(), path.replace("{uuid}", "x")), "");
            assert!(!reply.text().contains("no route"), "{path}");
            assert_eq!(reply.status != 405, item.get(method).is_some(), "{method} {path}");
        }
    }
    let schemas = &api["components"]["schemas"];
    let summary = server.create(boxed(&game, "a", NEVER, COUNTER));
    assert_eq!(keys(&summary), keys(&schemas["BoxSummary"]["properties"]));
    assert_eq!(keys(&server.evaluate("a")), keys(&schemas["Evaluation"]["properties"]));
    for (group, counters) in server.get("/stats").as_object().unwrap() {
        let described = &schemas["Stats"]["properties"][group]["properties"];
        assert!(keys(counters).iter().all(|key| described.get(key).is_some()), "{group}");
    }
    let page = server.send("GET /", "");
    assert!(page.head.contains("content-security-policy") && page.text().contains("admin.js"));
}

#[test]
fn the_demo_fights_to_the_end() {
    let (status, told) = run(&["demo", "--listen", "127.0.0.1:0", "--turn", "0.1"]);
    assert!(status == 0 && told.contains("The dragon b") && told.contains(" win"), "{told}");
}

#[test]
fn constants_and_the_first_status_may_be_null() {
    let (server, game) = (Server::start(&[]), Game::start());
    let echo = boxed(&game, "echo", NEVER, "function box(_, c, s) return 'p', {c, s} end");
    server.create(with(echo, json!({ "constants": null, "init_status": null })));
    assert_eq!(server.evaluate("echo")["body"], json!([null, null]));
}
