//! What comes back after a crash.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    thread,
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{game::Game, replays::replay_of, support::*};

/// Like `COUNTER`, with its count in a local, and in a coroutine, which no checkpoint can hold.
const LOCAL: &str =
    "local n = 0 function box(uuid) n += 1 return 'count', {uuid = uuid, n = n} end";
const COROUTINE: &str =
    "count = coroutine.wrap(function() for n = 1, math.huge do coroutine.yield(n) end end)
    function box(uuid) return 'count', {uuid = uuid, n = count()} end";

fn serve(data: &TempDir, options: &[&str]) -> Server {
    Server::start(&[&["--data", data.path().to_str().unwrap()], options].concat())
}

fn journals(data: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(data).unwrap().map(|entry| entry.unwrap().path());
    let journals = paths.filter(|path| path.extension().is_some_and(|kind| kind == "journal"));
    BTreeSet::from_iter(journals).into_iter().collect()
}

/// Creates, updates and deletes boxes until the server dies. Gives whether each box must exist; one
/// whose last request got no answer may or may not.
fn churn(address: &str, game: &Game, prefix: &str) -> BTreeMap<String, bool> {
    let mut must_exist = BTreeMap::new();
    let send = |line: String, body: Value, status| {
        request(address, &line, &[], body.to_string().as_bytes()).map(|reply| reply.expect(status))
    };
    (0..2000).try_for_each(|number| {
        let (uuid, script) =
            (format!("{prefix}-{number}"), [COUNTER, LOCAL, COROUTINE][number % 3]);
        let padding = if script == COROUTINE { 100 } else { 8000 };
        send("POST /boxes".into(), boxed(game, &uuid, 0.1, script), 201)?;
        must_exist.insert(uuid.clone(), true);
        send(format!("PUT /boxes/{uuid}/status"), json!(["x".repeat(padding)]), 204)?;
        if number % 4 == 3 {
            must_exist.remove(&uuid);
            send(format!("DELETE /boxes/{uuid}"), Value::Null, 204)?;
            must_exist.insert(uuid, false);
        }
        Some(())
    });
    must_exist
}

#[test]
fn a_server_killed_under_load_has_every_acknowledged_box_back() {
    let (data, game, mut must_exist) = (TempDir::new().unwrap(), Game::start(), BTreeMap::new());
    // The journal is rewritten, and histories are cut, all the time; the shards differ each round.
    for threads in ["2", "3", "1"] {
        let server =
            serve(&data, &["--threads", threads, "--journal-floor", "0", "--history", "1"]);
        let (address, game) = (&server.address.clone(), &game);
        thread::scope(|scope| {
            let clients = ["a", "b", "c"]
                .map(|name| scope.spawn(move || churn(address, game, &format!("{name}{threads}"))));
            server.await_stat("create_box", 30);
            server.await_stat("box_response", 50);
            drop(server);
            must_exist.extend(clients.into_iter().flat_map(|client| client.join().unwrap()));
        });
    }

    let server = serve(&data, &[]);
    let mut last_counts = BTreeMap::new();
    for (uuid, &exists) in &must_exist {
        let reply = server.send(&format!("GET /boxes/{uuid}"), "");
        let found = reply.expect(if exists { 200 } else { 404 });
        if exists {
            assert_eq!(found["lost_globals"], false);
            last_counts.insert(uuid.as_str(), found["calls"].as_u64().unwrap());
        }
    }
    assert!(last_counts.len() >= 60 && last_counts.len() < must_exist.len());
    let counts = |posts: &[crate::game::Post]| {
        let count =
            |body: &Value| (body["uuid"].as_str().unwrap().to_owned(), body["n"].as_u64().unwrap());
        Vec::from_iter(posts.iter().map(|post| count(&post.body)))
    };
    let posted = eventually("every counter to go on", || {
        let posted = counts(&game.posts());
        let highest =
            BTreeMap::from_iter(BTreeSet::from_iter(posted.iter().map(|(uuid, n)| (&**uuid, *n))));
        last_counts
            .iter()
            .all(|(uuid, last)| highest.get(uuid) > Some(last))
            .then(|| posted.clone())
    });
    assert_eq!(BTreeSet::from_iter(&posted).len(), posted.len(), "an action was sent twice");
    for uuid in ["a2-0", "a2-1", "a2-2"].into_iter().filter(|uuid| last_counts.contains_key(uuid)) {
        replay_of(&server, uuid);
    }
}

#[test]
fn statuses_dice_timers_and_kills_come_back() {
    let (data, game) = (TempDir::new().unwrap(), Game::start());
    let dice = "function box(_, ...) return 'x', {math.random(1e9), ...}, 7 end";
    let (server, twin) = (serve(&data, &[]), Server::start(&[]));
    for server in [&server, &twin] {
        server
            .create(with(boxed(&game, "a", NEVER, dice), json!({"seed": 5, "constants": [null]})));
        server.update("a", "1");
        server.evaluate("a");
        server.update("a", "2");
    }
    server.create(boxed(&game, "glutton", 0.01, "function box() return ('x'):rep(1e9) end"));
    server.await_stat("boxes_killed", 1);
    let before = ["a", "glutton"].map(|uuid| server.get(&format!("/boxes/{uuid}")));
    drop(server);

    let server = serve(&data, &[]);
    assert_eq!(["a", "glutton"].map(|uuid| server.get(&format!("/boxes/{uuid}"))), before);
    assert_eq!(server.evaluate("a"), twin.evaluate("a"));
    assert!(game.posts().is_empty());
}

#[test]
fn the_journal_stays_bounded_and_the_cap_is_as_stated() {
    let (data, game) = (TempDir::new().unwrap(), Game::start());
    let server = serve(&data, &["--journal-floor", "1"]);
    for (uuid, script) in [("plain", COUNTER), ("coroutine", COROUTINE)] {
        server.create(boxed(&game, uuid, NEVER, script));
        for _ in 0..100 {
            server.update(uuid, json!(["x".repeat(50_000)]));
            server.evaluate(uuid);
        }
    }
    server.send("GET /boxes/coroutine/replay", "").assert_refused(409, "past the cap");
    eventually("a smaller journal than the 10 MB that were sent", || {
        let sizes = journals(data.path()).into_iter().filter_map(|path| fs::metadata(path).ok());
        (sizes.map(|file| file.len()).sum::<u64>() < 9_000_000).then_some(())
    });
    drop(server);

    let server = serve(&data, &[]);
    assert_eq!(
        [&server.evaluate("plain")["body"]["n"], &server.evaluate("coroutine")["body"]["n"]],
        [101, 1]
    );
    let found = server.get("/boxes/coroutine");
    assert_eq!(json!([found["lost_globals"], found["calls"]]), json!([true, 101]));
}

#[test]
fn a_damaged_journal_gives_up_only_what_is_damaged() {
    let (data, game) = (TempDir::new().unwrap(), Game::start());
    let server = serve(&data, &["--threads", "1"]);
    for uuid in ["first", "spoilt", "third", "cut"] {
        server.create(boxed(&game, uuid, NEVER, COUNTER));
    }
    let second_server =
        ["serve", "--listen", "127.0.0.1:0", "--data", data.path().to_str().unwrap()];
    let (status, said) = run(&second_server);
    assert!(status == 2 && said.contains("another server is using it"), "{said}");
    drop(server);

    let path = journals(data.path()).pop().unwrap();
    let mut bytes = fs::read(&path).unwrap();
    let at = bytes.windows(6).position(|window| window == b"spoilt").unwrap();
    bytes[at] ^= 1;
    fs::write(&path, &bytes[..bytes.len() - 5]).unwrap();
    let listed = serve(&data, &[]).get("/boxes");
    assert_eq!(json!([listed["total"], listed["boxes"][1]["uuid"]]), json!([2, "third"]));
    assert!(path.with_extension("damaged").exists());

    bytes[12] = 9;
    fs::write(&path, &bytes).unwrap();
    let (status, said) = run(&second_server);
    assert!(status == 2 && said.contains("its format is 9"), "{said}");
}

#[test]
fn a_journal_of_version_1_opens() {
    let data = TempDir::new().unwrap();
    let fixture = in_package("../../tests/released/format-1/boxes/00000001.journal");
    fs::copy(fixture, data.path().join("00000001.journal")).unwrap();
    let server = serve(&data, &[]);
    assert_eq!(server.get("/boxes")["total"], 2);
    for uuid in ["plain", "coroutine"] {
        assert_eq!(server.evaluate(uuid)["body"], json!({"n": 21, "status": 20}));
        replay_of(&server, uuid);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_refuses_changes_while_boxes_go_on_and_is_then_mended() {
    let (data, game) = (TempDir::new().unwrap(), Game::start());
    // A limit on the size of files makes writes fail as a full disk does.
    let limited = "trap '' XFSZ; ulimit -f 200; exec \"$0\" serve --json --listen 127.0.0.1:0 --history 0 --data \"$1\"";
    let mut command = std::process::Command::new("sh");
    command.args(["-c", limited, env!("CARGO_BIN_EXE_tickwright-bots")]).arg(data.path());
    let server = Server::spawn(command);
    server.create(boxed(&game, "old", 0.05, COUNTER));
    eventually("a failed write", || {
        server.update("old", json!(["x".repeat(5000)]));
        (server.stat("journal_errors") > 0).then_some(())
    });
    game.await_posts(game.posts().len() + 3);
    eventually("a saved box", || {
        let reply = server.send("POST /boxes", boxed(&game, "new", NEVER, COUNTER));
        assert!([201, 503].contains(&reply.status), "{}", reply.text());
        (reply.status == 201).then_some(())
    });
    drop(server);
    assert_eq!(serve(&data, &[]).get("/boxes")["total"], 2);
}

#[cfg(unix)]
#[test]
fn a_server_that_is_told_to_stop_saves_every_update() {
    use rustix::process::{Pid, Signal, kill_process};
    let (data, game) = (TempDir::new().unwrap(), Game::start());
    let mut server = serve(&data, &[]);
    server.create(boxed(&game, "a", NEVER, COUNTER));
    (1..=20).for_each(|status| server.update("a", status));
    kill_process(Pid::from_child(&server.process), Signal::TERM).unwrap();
    assert!(server.process.wait().unwrap().success());
    assert_eq!(serve(&data, &[]).get("/boxes/a")["current_status"], 20);
}

#[test]
fn a_restart_with_lower_limits_loses_nothing() {
    let (data, game) = (TempDir::new().unwrap(), Game::start());
    let script = "n = 0 function box() n += 1 kept = kept or ('g'):rep(2e6) return 'p', {n} end";
    let server = serve(&data, &[]);
    server.create(boxed(&game, "large", NEVER, script));
    assert_eq!(server.evaluate("large")["body"], json!([1]));
    drop(server);
    assert_eq!(serve(&data, &["--box-memory", "1"]).get("/boxes/large")["state"], "running");
    assert_eq!(serve(&data, &[]).evaluate("large")["body"], json!([2]));

    // Only a new call meets the new limit, and that kill lasts.
    let server = serve(&data, &["--box-memory", "1"]);
    server.send("POST /boxes/large/evaluate", "").assert_refused(422, "memory limit");
    drop(server);
    let server = serve(&data, &[]);
    assert_eq!(server.get("/boxes/large")["state"], "killed");
    assert_eq!(replay_of(&server, "large").0.ticks(), 3);
}
