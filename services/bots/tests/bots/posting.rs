//! The way to the game server.

use std::{collections::BTreeSet, net::TcpListener, thread};

use serde_json::json;

use crate::{
    game::{CERTIFICATE, Game},
    support::*,
};

#[test]
fn connections_are_used_again() {
    let (server, game) = (Server::start(&[]), Game::start());
    for number in 1..=20 {
        server.create(boxed(&game, &number.to_string(), NEVER, COUNTER));
        server.trigger(&number.to_string());
        server.await_stat("box_response", number);
    }
    assert!(BTreeSet::from_iter(game.posts().iter().map(|post| post.connection)).len() <= 3);
}

#[test]
fn https_is_checked_and_carries_the_authorisation() {
    let game = Game::over_tls();
    let secure = json!({"https": true, "host": "localhost", "authorization": "Bearer hush"});
    let request = with(boxed(&game, "a", NEVER, COUNTER), secure);

    let wary = Server::start(&[]);
    let mut debug = wary.listen("/debug");
    wary.create(request.clone());
    wary.trigger("a");
    assert!(debug.next()["request_error"].as_str().unwrap().contains("certificate"));
    assert!(game.posts().is_empty());

    let server = Server::start(&["--ca-file", in_package(CERTIFICATE).to_str().unwrap()]);
    server.create(request);
    server.trigger("a");
    assert!(game.await_posts(1)[0].head.contains("\r\nauthorization: bearer hush\r\n"));
    for path in ["/boxes", "/boxes/a"] {
        assert!(!server.get(path).to_string().contains("hush"));
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let (server, elsewhere) = (Server::start(&[]), Game::start());
    let location = format!("Location: http://127.0.0.1:{}/", elsewhere.port);
    let game = Game::answering(&format!("307 Temporary Redirect\r\n{location}"));
    server.create(boxed(&game, "a", NEVER, COUNTER));
    server.trigger("a");
    server.await_stat("box_bad_response", 1);
    assert!(elsewhere.posts().is_empty());
}

#[test]
fn a_returned_path_cannot_change_the_host() {
    let (server, game, elsewhere) = (Server::start(&[]), Game::start(), Game::start());
    let request = boxed(&game, "a", NEVER, "function box(_, _, path) return path, {} end");
    server.create(with(request, json!({"base_path": ""})));
    let other = format!("127.0.0.1:{}", elsewhere.port);
    let refused = ["http://HOST/x", "//HOST/x", "\\\\HOST", "../x", "x HTTP/1.1\r\nHost: HOST"];
    for path in refused.iter().chain(&["@HOST/x y"]) {
        server.update("a", json!(path.replace("HOST", &other)));
        server.trigger("a");
        eventually("the call", || {
            (server.stat("lua_call_function") == server.stat("update_status")).then_some(())
        });
    }
    assert_eq!(game.await_posts(1)[0].path, format!("/@{other}/x%20y"));
    assert_eq!([server.stat("lua_unexpected_return"), server.stat("box_request")], [5, 1]);
    assert!(elsewhere.posts().is_empty());
}

#[test]
fn a_box_cannot_post_to_the_bot_server() {
    let (server, game) = (Server::start(&[]), Game::start());
    server.create(boxed(&game, "victim", NEVER, COUNTER));
    let port: u16 = server.address.rsplit(':').next().unwrap().parse().unwrap();
    let meddler = boxed(&game, "meddler", NEVER, "function box() return 'victim/evaluate', {} end");
    server.create(with(meddler, json!({"port": port, "base_path": "/boxes"})));
    server.trigger("meddler");
    server.await_stat("box_bad_response", 1);
    assert_eq!(server.get("/boxes/victim")["calls"], 0);
}

#[test]
fn a_dead_game_server_is_counted_and_reported() {
    let (server, game) = (Server::start(&["--post-timeout", "0.2"]), Game::answering(""));
    let mut debug = server.listen("/debug");
    let rude = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = rude.local_addr().unwrap().port();
    thread::spawn(move || rude.incoming().for_each(drop));
    server.create(boxed(&game, "mute", NEVER, COUNTER));
    server.create(with(boxed(&game, "rude", NEVER, COUNTER), json!({"port": port})));
    server.trigger("mute");
    assert_eq!(debug.next()["request_error"], "no answer within 200ms");
    server.trigger("rude");
    assert_eq!(debug.next()["url"], format!("http://127.0.0.1:{port}/game/count"));
    assert_eq!(server.stat("box_request_error"), 2);
}

#[test]
fn a_stalled_game_server_has_a_bounded_queue_and_holds_up_no_other() {
    let server = Server::start(&["--post-timeout", "600", "--connections", "2"]);
    let (stalled, healthy) = (Game::answering(""), Game::start());
    let bulky = "load = {('x'):rep(1e6)} function box() return 'load', load end";
    server.create(boxed(&stalled, "bulky", 0.001, bulky));
    (1..=70).step_by(10).for_each(|posts| server.await_stat("box_request", posts));
    server.await_stat("box_request_error", 1);
    assert!(server.stat("posts_waiting_bytes") < 66 << 20);
    assert_eq!(stalled.await_posts(2).len(), 2);
    server.create(boxed(&healthy, "healthy", 0.01, COUNTER));
    healthy.await_posts(10);
}

#[test]
fn a_debug_client_that_does_not_read_misses_events_and_is_told() {
    let (server, game) = (Server::start(&[]), Game::start());
    let mut stalled = server.listen("/debug");
    let chatty = "line = ('x'):rep(4000) function box() for _ = 1, 100 do print(line) end end";
    server.create(boxed(&game, "chatty", 0.001, chatty));
    server.await_stat("debug_dropped", 1);
    let mut prompt = server.listen("/debug?uuid=quiet");
    server.create(boxed(&game, "quiet", 0.01, "function box() print(10) end"));
    assert!((0..10).all(|_| prompt.next()["print"] == "10 "));
    for uuid in ["chatty", "quiet"] {
        server.send(&format!("DELETE /boxes/{uuid}"), "").expect(204);
    }
    assert_eq!(stalled.next_with("dropped")["dropped"], server.stat("debug_dropped"));
}
