//! Plain HTTP, and who is let in.

use std::io::{Read, Write};

use serde_json::json;

use crate::{
    requests::library,
    support::{Server, names, tickwright},
};

#[test]
fn a_body_and_a_query_string_search_as_the_socket_does() {
    let data = library();
    let server = Server::start(Some(data.path()), &[]);
    let request =
        json!({ "name": "cure light", "levels": [1, 5, 9], "misc": "undead heal", "limit": 5 });
    let answer = server.socket().ask(&request);
    assert_eq!(names(&answer["results"]), ["cure light wounds mass", "cure light wounds"]);
    assert_eq!(server.post("/search", &request).json()["results"], answer["results"]);
    let query = "/search?name=cure+light&levels=9,1&levels=5&misc=undead%20heal&limit=5&classes=";
    assert_eq!(server.get(query).json()["results"], answer["results"]);
}

#[test]
fn facets_are_the_values_in_the_data() {
    let data = library();
    let facets = Server::start(Some(data.path()), &[]).get("/facets").json();
    let listed = |facet: &str| {
        let entries = facets[facet].as_array().unwrap().iter();
        Vec::from_iter(entries.map(|it| format!("{}:{}", it["value"], it["count"])))
            .join(" ")
            .replace('"', "")
    };
    assert_eq!(listed("classes"), "bard:1 cleric:3 oracle:2 ranger:2 sorcerer:3 wizard:3");
    assert_eq!(listed("levels"), "1:4 2:2 3:1 5:1 7:1");
    assert_eq!((listed("schools"), listed("components")), ("evocation:7".into(), "S:7 V:7".into()));
}

#[test]
fn every_refusal_is_json_with_its_status() {
    let server = Server::start(None, &[]);
    for (reply, status) in [
        (server.get("/nowhere"), 404),
        (server.get("/ws"), 400),
        (server.get("/search?limit=%3Cb%3E"), 400),
        (server.send("DELETE /search", "", ""), 405),
        (server.send("POST /search", "", "{"), 400),
        (server.send("POST /search", "", &" ".repeat((64 << 10) + 1)), 413),
    ] {
        assert_eq!(reply.status, status, "{}", reply.body);
        assert!(reply.json()["error"].is_string());
        assert!(reply.head.contains("application/json") && reply.head.contains("nosniff"));
    }
}

#[test]
fn only_the_servers_own_pages_and_names_are_let_in() {
    let server = Server::start(None, &["--allow-host", "table.example"]);
    let own_origin = format!("Origin: http://{}\r\n", server.address);
    for (path, headers, status) in [
        ("/search", own_origin.as_str(), 200),
        ("/search", "Host: LOCALHOST:80\r\n", 200),
        ("/search", "Host: [::1]:80\r\n", 200),
        ("/search", "Host: table.example\r\nOrigin: https://table.example\r\n", 200),
        ("/", "Sec-Fetch-Site: cross-site\r\n", 200),
        ("/search", "Origin: http://other.example\r\n", 403),
        ("/search", "Origin: http://127.0.0.1:1\r\n", 403),
        ("/search", "Origin: null\r\n", 403),
        (
            "/ws",
            "Origin: http://other.example\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n",
            403,
        ),
        ("/encounter/fight", "Sec-Fetch-Site: cross-site\r\n", 403),
        ("/search", "Host: other.example\r\nOrigin: http://other.example\r\n", 403),
        ("/search", "Host: localhost.other.example\r\n", 403),
    ] {
        assert_eq!(
            server.send(&format!("GET {path}"), headers, "").status,
            status,
            "{path} {headers}"
        );
    }
}

#[test]
fn a_silent_client_is_hung_up_on_unless_it_answers_pings() {
    let server = Server::start(None, &["--idle-timeout", "2"]);
    let (mut gone, mut resting) = (server.socket(), server.socket());
    let mut unfinished = server.connect();
    unfinished.write_all(b"GET /search HTTP/1.1\r\nHost: local").unwrap();
    for _ in 0..2 {
        assert!(resting.0.read().unwrap().is_ping());
        resting.0.flush().unwrap();
    }
    for stream in [&mut unfinished, gone.0.get_mut()] {
        stream.read_to_end(&mut Vec::new()).expect("the server kept the connection");
    }
}

#[test]
fn the_default_address_is_loopback_and_a_taken_one_is_explained() {
    let help = tickwright().args(["compendium", "serve", "--help"]).output().unwrap();
    assert!(String::from_utf8_lossy(&help.stdout).contains("127.0.0.1:5556]"));
    let server = Server::start(None, &[]);
    let second =
        tickwright().args(["compendium", "serve", "--listen", &server.address]).output().unwrap();
    assert_eq!(second.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&second.stderr).contains("cannot listen on 127.0.0.1:"));
}
