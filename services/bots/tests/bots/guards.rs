//! Requests that must be refused.

use serde_json::json;

use crate::{game::Game, support::*};

#[test]
fn a_wrong_request_gets_its_status_and_cause() {
    let (server, game) = (Server::start(&["--max-boxes", "1"]), Game::start());
    let good = boxed(&game, "a", NEVER, COUNTER);
    let cases = [
        (json!({"uuid": ""}), "uuid: it must have"),
        (json!({"uuid": 5}), "uuid: invalid type"),
        (json!({"timer_interval": 0}), "timer_interval: it must be from"),
        (json!({"timer_interval": 1e300}), "timer_interval: it must be from"),
        (json!({"timer_intervall": 1}), "unknown field `timer_intervall`"),
        (json!({"port": 70000}), "port: invalid value"),
        (json!({"host": "127.0.0.1/x"}), "host: "),
        (json!({"base_path": "@x"}), "base_path: it must start with `/`"),
        (json!({"start": "2030-02-30T00:00:00"}), "start: `2030-02-30T00:00:00` is not a time"),
        (json!({"stop": "2014-10-10T10:10:00"}), "stop: that time has passed"),
        (json!({"start": "2999-01-02T00:00:00", "stop": "2999-01-01T00:00:00"}), "after start"),
        (json!({"constants": {"id": u64::MAX}}), "constants: the integer 18446744073709551615"),
        (json!({"authorization": "a\r\nb: c"}), "authorization: "),
        (json!({"lua_script": "x = 1"}), "must define the function box("),
        (json!({"lua_script": "while true do end"}), "script.lua:1: the call"),
    ];
    for (change, cause) in cases {
        server.send("POST /boxes", with(good.clone(), change)).assert_refused(400, cause);
    }
    let broken = with(good.clone(), json!({"lua_script": "function box()\n\nreturn = 1 end"}));
    let refusal = server.send("POST /boxes", broken);
    refusal.assert_refused(400, "script.lua:3: ");
    assert_eq!(refusal.expect(400)["line"], 3);
    server.send("POST /boxes", "{\"uuid\": ").assert_refused(400, "line 1 column");
    server.send("POST /boxes", "{}").assert_refused(400, "missing field `uuid`");
    assert_eq!(server.stat("create_box"), 0);

    server.create(good.clone());
    server.send("POST /boxes", &good).assert_refused(409, "already a box `a`");
    server.send("POST /boxes", with(good, json!({"uuid": "b"}))).assert_refused(503, "--max-boxes");
    for line in ["GET @", "DELETE @", "PUT @/status", "POST @/evaluate", "GET @/replay"] {
        server.send(&line.replace('@', "/boxes/b"), "{}").assert_refused(404, "no box `b`");
    }
    server.send("PUT /boxes/a/status", "{nope}").assert_refused(400, "line 1 column 2");
    server.send("POST /boxes/a/evaluate?asink=true", "").assert_refused(400, "asink");
    server.send("GET /boxes/%ff", "").assert_refused(400, "UTF-8");
    server.send("GET /nowhere", "").assert_refused(404, "no route");
    server.send("PATCH /boxes/a", "").assert_refused(405, "PATCH");
    server.send("GET /debug", "").assert_refused(400, "upgrade");
}

#[test]
fn a_body_may_have_a_mebibyte_and_no_more() {
    let (server, game) = (Server::start(&[]), Game::start());
    server.create(boxed(&game, "a", NEVER, "function box(_, _, status) return 'n', {#status} end"));
    let status = |bytes: usize| format!("\"{}\"", "x".repeat(bytes - 2));
    server.update("a", status(1 << 20));
    assert_eq!(server.evaluate("a")["body"][0], (1 << 20) - 2);
    for line in ["PUT /boxes/a/status", "POST /boxes"] {
        server.send(line, status((1 << 20) + 1)).assert_refused(413, "1 MiB");
        let send = |header, body: &str| {
            request(&server.address, line, &[header], body.as_bytes()).unwrap()
        };
        let chunked = format!("{:x}\r\n{}\r\n0\r\n\r\n", 3 << 20, status(3 << 20));
        send("Transfer-Encoding: chunked", &chunked).assert_refused(413, "1 MiB");
        send("Content-Length: 99999999999", "").assert_refused(413, "1 MiB");
    }
}

#[test]
fn other_origins_are_refused() {
    let server = Server::start(&[]);
    let send = |line, headers: &[&str]| request(&server.address, line, headers, b"").unwrap();
    for line in ["GET /stats", "POST /boxes", "GET /debug", "OPTIONS /boxes"] {
        for header in [
            "Origin: http://page.invalid",
            "Origin: null",
            "Origin: http://127.0.0.1",
            "Sec-Fetch-Site: cross-site",
        ] {
            let reply = send(line, &[header]);
            reply.assert_refused(403, "other origins");
            assert!(!reply.head.contains("access-control"));
        }
    }
    let rebound = ["Host: page.invalid", "Origin: http://page.invalid"];
    send("GET /stats", &rebound).assert_refused(403, "only to localhost");
    send("GET /stats", &[&format!("Origin: http://{}", server.address)]).expect(200);
    send("GET /stats", &["Host: localhost:1"]).expect(200);
}

#[test]
fn listening_elsewhere_needs_a_token() {
    // An address that is reserved for documentation, and refused before anything is opened.
    let (status, said) = run(&["serve", "--listen", "192.0.2.1:0"]);
    assert!(status == 2 && said.contains("--token"), "{said}");

    let server = Server::start(&["--token", "s3cret&"]);
    let send = |line, headers: &[&str]| request(&server.address, line, headers, b"").unwrap();
    for line in
        ["GET /stats", "GET /metrics", "POST /boxes", "GET /debug", "GET /stats?token=s3cret%26"]
    {
        send(line, &[]).assert_refused(401, "Bearer");
        send(line, &["Authorization: Bearer s3cret"]).assert_refused(401, "Bearer");
    }
    send("GET /debug?token=wrong", &["Upgrade: websocket"]).assert_refused(401, "Bearer");
    send("GET /stats", &["Authorization: Bearer s3cret&", "Host: bots.invalid"]).expect(200);
    assert_eq!(server.listen("/stats/stream?token=s3cret%26").next()["server"]["boxes"], 0);
    assert_eq!(send("GET /", &[]).status, 200);
}

#[test]
fn only_allowed_hosts_are_accepted() {
    let (allowed, other) = (Game::start(), Game::start());
    let server = Server::start(&["--allow-host", &format!("127.0.0.1:{}", allowed.port)]);
    server
        .send("POST /boxes", boxed(&other, "a", 0.01, COUNTER))
        .assert_refused(403, "--allow-host");
    server.create(boxed(&allowed, "a", 0.01, COUNTER));
    allowed.await_posts(1);
    assert!(other.posts().is_empty());

    // Its script posts nothing, so the name would not be looked up even if it were accepted.
    let idle =
        with(boxed(&other, "a", NEVER, "function box() end"), json!({"host": "game.invalid"}));
    Server::start(&[]).send("POST /boxes", idle).assert_refused(403, "game.invalid");
}

#[test]
fn a_client_that_never_finishes_its_head_is_hung_up_on() {
    use std::io::{Read, Write};

    let server = Server::start(&["--idle-timeout", "0.5"]);
    let mut stream = std::net::TcpStream::connect(&server.address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(b"GET /stats HTTP/1.1\r\nHost: local").unwrap();
    stream.read_to_end(&mut Vec::new()).expect("the server kept the connection");
}
