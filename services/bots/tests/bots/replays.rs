//! A box's life as a replay.

use std::{fs, ops::ControlFlow};

use serde_json::{Value, json};
use tempfile::TempDir;
use tickwright_bots::BoxGame;
use tickwright_core::{
    Games, Id, Replay, Shown, Simulation,
    conformance::Suite,
    frame::{Look, Moment},
};

use crate::{game::Game, routes::GATE, support::*};

fn games() -> Games {
    Games::new().with::<BoxGame>()
}

/// Fetches a box's replay, which must verify.
pub fn replay_of(server: &Server, uuid: &str) -> (Replay, Vec<u8>) {
    let reply = server.send(&format!("GET /boxes/{uuid}/replay"), "");
    assert_eq!(reply.status, 200, "{}", reply.text());
    let mut replay = Replay::from_bytes(reply.body.clone()).unwrap().shown_by(&games());
    let scenario = games().reload(&replay.header().source, &[]).unwrap();
    assert_eq!(replay.verify(&scenario).unwrap().divergence, None);
    (replay, reply.body)
}

fn field(replay: &mut Replay, tick: u64, name: &str) -> Shown {
    let state = replay.state_at(tick).unwrap();
    state.entity(Id::new(0)).unwrap().fields().find(|(path, _)| path == name).unwrap().1
}

fn rerun(replay: &[u8], script: &str) -> (i32, String) {
    let folder = TempDir::new().unwrap();
    let paths = ["box.replay", "edited.lua"].map(|name| folder.path().join(name));
    fs::write(&paths[0], replay).unwrap();
    fs::write(&paths[1], script).unwrap();
    run(&["rerun", "--json", paths[0].to_str().unwrap(), paths[1].to_str().unwrap()])
}

#[test]
fn a_replay_holds_what_the_box_posted() {
    let (server, game) = (Server::start(&["--threads", "1"]), Game::start());
    let script = "log = {} function box(_, _, status)
        log[tostring(math.random(1e6))] = status.n
        local keys = {} for key in log do table.insert(keys, key) end
        return 'roll', {math.random(), os.clock(), keys}, if #keys >= 5 then 1000 else 0 end";
    for uuid in ["neighbour", "a"] {
        let secret = json!({"init_status": {"n": 0}, "authorization": "hush", "base_path": format!("/{uuid}")});
        server.create(with(boxed(&game, uuid, 0.01, script), secret));
        server.update(uuid, json!({"n": 1}));
    }
    let posts = game.await_posts(10);
    let mut posted = Vec::from_iter(
        posts.into_iter().filter(|post| post.path == "/a/roll").map(|post| post.body),
    );
    posted.sort_by_key(|body| body[2].as_array().unwrap().len());

    let (mut replay, _) = replay_of(&server, "a");
    let bodies = (1..=replay.ticks()).filter_map(|tick| match field(&mut replay, tick, "body") {
        Shown::Text(body) => body.parse::<Value>().ok(),
        _ => None,
    });
    assert_eq!(Vec::from_iter(bodies), posted);
    assert_eq!(field(&mut replay, 6, "life_hash").to_string(), server.get("/boxes/a")["hash"]);
    assert!(!replay.header().source.text.contains("hush"));
}

#[test]
fn an_edited_script_shows_its_first_changed_action() {
    let (server, game) = (Server::start(&[]), Game::start());
    server.create(with(boxed(&game, "gate", NEVER, GATE), json!({"constants": {"limit": 5}})));
    for level in [1, 5, 9] {
        server.update("gate", json!({ "level": level }));
        server.evaluate("gate");
    }
    let (_, replay) = replay_of(&server, "gate");
    drop(server);

    let reworded = GATE.replace("calm", "quiet");
    assert_eq!(
        rerun(&replay, &reworded),
        (0, "{\"same\":true,\"calls\":3,\"tick\":null}\n".to_owned())
    );
    let (status, said) = rerun(&replay, &GATE.replace(">=", ">"));
    let change: Value = said.parse().unwrap();
    assert_eq!(
        json!([
            status,
            change["tick"],
            change["current_status"],
            change["recorded"]["path"],
            change["now"]["path"]
        ]),
        json!([1, 4, {"level": 5}, "open_gate", null])
    );
    let (status, said) = rerun(&replay, "\nfunction box(");
    assert!(status == 2 && said.contains("edited.lua:2:"), "{said}");
    assert_eq!(rerun(&replay[..100], GATE).0, 2);
}

#[test]
fn a_kill_is_a_recorded_input() {
    let (server, game) = (Server::start(&[]), Game::start());
    server.create(boxed(
        &game,
        "a",
        0.01,
        "function box() kept = {kept, table.create(1e5, 0)} end",
    ));
    server.await_stat("boxes_killed", 1);
    let (mut replay, _) = replay_of(&server, "a");
    assert_eq!(replay.outcome().unwrap().reason, "the box was killed");
    let last = replay.ticks();
    let inputs =
        replay.for_each_tick(last..=last, |tick| Ok(ControlFlow::Break(tick.inputs().to_vec())));
    assert!(inputs.unwrap().unwrap()[0].1.starts_with("kill \"script.lua: the script outgrew"));
}

#[test]
fn a_long_life_is_replayed_from_a_checkpoint() {
    let (server, game) = (Server::start(&["--history", "0"]), Game::start());
    let script =
        "limit, n = 1000, 0 function box() n += 1 if n >= limit then return 'done', {n} end end";
    server.create(boxed(&game, "a", NEVER, script));
    for _ in 0..30 {
        server.update("a", json!(["x".repeat(100)]));
        server.evaluate("a");
    }
    assert!(server.stat("history_bytes") < 2500);
    let (replay, bytes) = replay_of(&server, "a");
    let from = server.get("/boxes/a")["replay_from_tick"].as_u64().unwrap();
    assert!(from > 0 && from + replay.ticks() == 60, "{from}");
    let change: Value = rerun(&bytes, &script.replace("1000", "30")).1.parse().unwrap();
    assert_eq!((&change["tick"], &change["now"]["body"]), (&json!(replay.ticks()), &json!([30])));
}

#[test]
fn a_viewer_shows_the_action_the_arguments_and_the_globals() {
    let mut replay = Replay::open(in_package("../../replays/bots/boss.replay")).unwrap();
    let scenario = games().reload(&replay.header().source, &[]).unwrap();
    let [before, state] = [7, 8].map(|tick| replay.state_at(tick).unwrap());
    let drawn = replay.for_each_tick(8..=8, |record| {
        let deeds = &record.deeds(state.schema())?;
        let moment = Moment::between(&before, &state, deeds);
        Ok(ControlFlow::Break(scenario.draw(&moment, &Look::default())))
    });
    let panels = drawn.unwrap().unwrap().panels;
    let rows = Vec::from_iter(panels.iter().flat_map(|panel| &panel.rows).map(|row| row.text()))
        .join("\n");
    let wanted = [
        "dragon  4 calls",
        "posts roar {",
        "prints enraged at 90 hp",
        "current   {\"hp\":90",
        "is_enraged = true",
    ];
    assert!(wanted.iter().all(|text| rows.contains(text)), "{rows}");
}

#[test]
fn the_game_conforms() {
    let golden = in_package("../../replays/bots/boss.replay");
    let boss = Suite::new(&games(), in_package("../../scenarios/bots/boss.ron"));
    boss.seeds(0..2).ticks(8).golden(golden).assert_passes();

    // Its state is plain data only at every third tick.
    let script = b"n = 0 function box() n += 1
        task = n % 3 > 0 and (task or coroutine.wrap(function() for i = 1, 9 do coroutine.yield(i) end end)) or nil
        return 'n', {n, task and task()} end";
    let scenario =
        games().parse("Box(script: \"s.lua\", max_ticks: 7)", &[("s.lua", script)], &[]).unwrap();
    Suite::of(&games(), &scenario).seeds(0..1).assert_passes();
    let error = Simulation::new(&scenario, 0).unwrap().step_with(&["timer soon"]).unwrap_err();
    assert!(error.to_string().contains("seconds since the box was created"));
}

#[test]
fn rerun_tries_the_call_that_killed_a_box() {
    let (server, game) = (Server::start(&[]), Game::start());
    let hog = "function box() kept = ('x'):rep(7e6) end";
    server.create(boxed(&game, "hog", NEVER, hog));
    server.send("POST /boxes/hog/evaluate", "").assert_refused(422, "memory limit");
    let (_, replay) = replay_of(&server, "hog");
    assert_eq!(rerun(&replay, hog).0, 0);
    let (status, said) = rerun(&replay, "function box() return 'mended', {} end");
    assert!(status == 1 && said.contains("memory limit") && said.contains("mended"), "{said}");
}
