//! The commands, flags, JSON keys and routes that outside scripts rely on. Add to this file, but
//! never take from it: see docs/compatibility.md.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, repository};

const RUN: &str = "game seed ticks winner reason hash metrics";
const SWEEP: &str = "runs wins.Angels draws mean_ticks hash";

/// `keys` are paths, such as `causes.0.skill`. A `hash` must be hexadecimal text.
#[track_caller]
fn assert_keys(value: &Value, keys: &str) {
    for key in keys.split_whitespace() {
        let found = value.pointer(&format!("/{}", key.replace('.', "/")));
        let found = found.unwrap_or_else(|| panic!("no `{key}` in {value}"));
        assert!(key != "hash" || u64::from_str_radix(found.as_str().unwrap(), 16).is_ok());
    }
}

/// Runs (exit status, command, keys) in order.
fn follow(sandbox: &Sandbox, steps: &[(i32, &str, &str)]) {
    for &(status, line, keys) in steps {
        match keys {
            "" => drop(sandbox.run(status, line)),
            _ => assert_keys(&sandbox.json_lines(status, line)[0], keys),
        }
    }
}

/// What a command prints when this is typed into it.
fn typed(sandbox: &Sandbox, line: &str, input: &str) -> String {
    let mut command = sandbox.command(line);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
#[rustfmt::skip]
fn commands_for_any_game() {
    let sandbox = Sandbox::new();
    follow(&sandbox, &[
        (0, "run solar.ron --seed 1 --threads 2 --record a.replay --level full --log", RUN),
        (0, "run solar.ron --seed 1 --ticks 3 --set teams.1.units.0.count=12 --record b.replay --level inputs", RUN),
        (0, "check solar.ron healers.ron", "file ok errors"),
        (2, "check missing.ron", "file ok errors.0"),
        (0, "verify a.replay b.replay", "file ok ticks complete divergence"),
        (1, "verify a.replay --set monsters.Solar.regen=0",
            "divergence.tick divergence.entity divergence.field divergence.recorded divergence.now"),
        (0, "inspect a.replay --tick 2 --entity 0",
            "tick hash entities.0.id entities.0.name entities.0.fields.hp entities.0.fields.x entities.0.fields.y entities.0.fields.z"),
        (0, "inspect a.replay --entity world", "entities.0.fields"),
        (0, "sweep solar.ron --seeds 0..20 --threads 2 --set monsters.Solar.hp=300", SWEEP),
        (0, "sweep solar.ron --seeds 0..20 --shard 1/2 --out 1.jsonl", SWEEP),
        (0, "sweep solar.ron --seeds 0..20 --shard 2/2 --out 2.jsonl", SWEEP),
        (0, "merge 1.jsonl 2.jsonl", SWEEP),
        (0, "bench solar.ron --seconds 0.01", "ticks_per_second entity_ticks_per_second stages"),
        (0, "new battle mine.ron", ""),
        (0, "test mine.ron --junit tests.xml --update", "file ok failures"),
        (0, "why a.replay --tick 2 --entity 0 --field hp",
            "before after causes.0.source causes.0.skill causes.0.rolls causes.0.delta"),
        (0, "fork a.replay --tick 2 --seed 5 --poke 0.hp=9 --record c.replay", RUN),
        (1, "diff a.replay c.replay",
            "same tick differences.0.entity differences.0.field differences.0.a differences.0.b"),
        (0, "find solar.ron --seeds 0..9 --until \"winner == 'Angels'\"", "seed"),
        (0, "shrink a.replay --until 'tick >= 1'", ""),
        (0, "audit mine.ron", "ok"),
        (0, "export a.replay -o a.png --tick 2", ""),
        (0, "export b.replay -o a.gif", ""),
        (0, "export b.replay -o a.html", ""),
    ]);
    for (file, start) in [("a.png", &b"\x89PNG"[..]), ("a.gif", b"GIF8"), ("a.html", b"<!"), ("tests.xml", b"<?xml")] {
        assert!(sandbox.read(file).starts_with(start), "{file}");
    }
    assert_has(&sandbox.run(0, "completions bash").out, "tickwright");
    // tests/viewer drives the screens in a terminal.
    assert_has(&sandbox.run(2, "view a.replay").err, "terminal");
    for command in ["view", "play"] {
        assert_has(&sandbox.run(0, &format!("{command} --help")).out, "--window");
    }
}

#[test]
#[rustfmt::skip]
fn core_war() {
    let sandbox = Sandbox::new();
    sandbox.write("hill/imp.red", ";name Imp\n;assert 1\nmov 0, 1\n");
    sandbox.write("hill/dud.red", ";name Dud\n;assert 1\ndat 0, 0\n");
    assert_eq!(sandbox.run(0, "pmars -b -k -r 3 hill/imp.red hill/dud.red").out, "3 0\n0 0\n");
    for line in [
        "corewar --warriors hill -c 100",
        "corewar --cycles 100 hill/imp.red hill/dud.red",
        "corewar hill hill --preset nano",
        "corewar score hill/imp.red --against hill --preset nano",
    ] {
        assert_has(&sandbox.run(0, line).out, "Imp");
    }
}

#[test]
#[rustfmt::skip]
fn stratego() {
    let sandbox = Sandbox::with_checkout();
    follow(&sandbox, &[
        (0, "stratego match heuristic random --games 2 --seed 1 --rules isf --max-moves 20", "games first second draws moves"),
        (0, "stratego match search lua:scenarios/stratego/raider.lua --games 1 --max-moves 2", "games"),
        (0, "stratego convert replays/stratego/random.replay -o game.xml", ""),
        (0, "stratego check game.xml --two-squares off --chasing off", "file moves illegal result"),
        (1, "stratego check game.xml --two-squares 1 --chasing on", "illegal.move illegal.rule"),
        (0, "run scenarios/stratego/endgame.ron --inputs scenarios/stratego/endgame.inputs --record end.replay", RUN),
        (0, "why end.replay --tick 1 --entity world --field to_move", "causes.0.value"),
    ]);
    assert_eq!(typed(&sandbox, "stratego bot random", "RED other 10 10\nQUIT\n").lines().count(), 4);
    assert_has(&sandbox.run(2, "play scenarios/stratego/endgame.ron").err, "terminal");
}

#[cfg(unix)]
#[test]
fn strategos_outside_players() {
    let sandbox = Sandbox::new();
    let mut cc = std::process::Command::new("cc");
    cc.args(["-shared", "-fPIC", "-o"]).arg(sandbox.path("bot.so"));
    assert!(cc.arg(repository("plugins/stratego/example.c")).status().unwrap().success());
    let bot = shlex::try_quote(env!("CARGO_BIN_EXE_tickwright")).unwrap();
    let players = format!("plugin:bot.so \"ucc:{bot} stratego bot random\"");
    let line = format!("stratego match {players} --games 1 --max-moves 3 --time-limit 60");
    assert_eq!(sandbox.json(0, &line)["moves"], 6);
    assert_has(&sandbox.run(0, "stratego 3 2 ./bot.so ./bot.so").out, "move-limit");
    assert_has(&typed(&sandbox, "stratego 3 1 ./bot.so", ""), "human");
}

#[test]
#[rustfmt::skip]
fn quests() {
    let sandbox = Sandbox::with_checkout();
    sandbox.write("walk.txt", "up\ndown\nleft\nright\n");
    follow(&sandbox, &[
        (0, "quest export scenarios/quest/sample.ron -o folder", ""),
        (0, "quest import folder -o mine --start garden:2,2", "maps cells walkable colours teleports"),
        (0, "run mine/quest.ron --inputs walk.txt", "metrics.map metrics.x metrics.y"),
    ]);
    assert_has(&sandbox.run(2, "quest edit mine/quest.ron").err, "terminal");
}

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(sandbox: &Sandbox, line: &str) -> Self {
        let mut command = sandbox.command(&format!("{line} --listen 127.0.0.1:0 --json"));
        let (mut child, mut said) =
            (command.stdout(Stdio::piped()).spawn().unwrap(), String::new());
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut said).unwrap();
        let url = serde_json::from_str::<Value>(&said).unwrap()["url"].take();
        Self { child, address: url.as_str().unwrap().replace("http://", "") }
    }

    /// The body of an answer that must be a success.
    #[track_caller]
    fn call(&self, route: &str, body: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), Vec::new());
        let head = format!("Host: {}\r\nContent-Length: {}", self.address, body.len());
        write!(stream, "{route} HTTP/1.1\r\n{head}\r\nConnection: close\r\n\r\n{body}").unwrap();
        stream.read_to_end(&mut answer).unwrap();
        let answer = String::from_utf8_lossy(&answer);
        assert!(answer.starts_with("HTTP/1.1 20"), "{route}: {answer}");
        answer.split_once("\r\n\r\n").unwrap().1.to_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[test]
fn the_bot_server() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.run(0, "bots serve --help").out, "127.0.0.1:5555");
    let server = Server::start(&sandbox, "bots serve --data boxes");
    let script = "function box(uuid, constants, now) print(now.level) end";
    let created = json!({"uuid": "a", "lua_script": script, "timer_interval": 3600.5,
        "host": "127.0.0.1", "port": server.address.rsplit_once(':').unwrap().1.parse::<u16>().unwrap()});
    server.call("POST /boxes", &created.to_string());
    server.call("PUT /boxes/a/status", r#"{"level": 77}"#);
    assert_has(&server.call("GET /boxes/a", ""), "77");
    assert_has(&server.call("POST /boxes/a/evaluate", ""), "77");
    assert_has(&server.call("GET /boxes/a/replay", ""), "TWREPLAY");
    assert_keys(&serde_json::from_str(&server.call("GET /stats", "")).unwrap(), "api lua");
    assert_has(&server.call("GET /metrics", ""), "# TYPE");
    assert_has(&server.call("GET /", ""), "<html");
    for route in ["debug", "stats/stream"] {
        tungstenite::connect(format!("ws://{}/{route}", server.address)).unwrap();
    }
    server.call("DELETE /boxes/a", "");
}

#[test]
#[rustfmt::skip]
fn the_compendium() {
    let sandbox = Sandbox::new();
    for page in ["monsters.html", "spells.html"] {
        let text = std::fs::read(repository("services/compendium/sample").join(page)).unwrap();
        sandbox.write(&format!("site/{page}"), text);
    }
    sandbox.write("monsters.json", r#"[{"name": "imp", "spells": ["mire"]}]"#);
    follow(&sandbox, &[
        (0, "compendium crawl site --data data", ""),
        (0, "compendium import monsters.json --data data", ""),
        (0, "compendium search --data data --request '{}'", "total results.0.name"),
        (0, "compendium monster 'peat troll' --data data",
            "name cr hp armor speed ranged melee.0.name melee.0.bonuses melee.0.damage"),
    ]);
    assert_has(&Server::start(&sandbox, "compendium serve --data data").call("GET /", ""), "<html");
}
