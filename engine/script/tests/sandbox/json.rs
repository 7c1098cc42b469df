use tickwright_script::Json;

use crate::{ask, run, start};

#[test]
fn json_survives_the_trip() {
    let texts = [
        r#"{"a":null,"b":[],"c":{},"d":[null,1,[],{},null],"e":false}"#,
        r#"["竜 🐉","\u0000\n\"\\",""]"#,
        r#"{"":1,"1":2,"$x":3}"#,
        "[9007199254740992,-9007199254740992,0.1,0.30000000000000004,1e+300,5e-324,-17]",
    ];
    let mut echo = start("function f(value) return value end");
    for text in texts {
        let sent = Json::parse(text.as_bytes()).unwrap();
        let back: serde_json::Value = ask(&mut echo, &[&sent]).unwrap().parse().unwrap();
        assert_eq!(back, text.parse::<serde_json::Value>().unwrap());
    }
}

#[test]
fn what_lua_would_spoil_is_refused() {
    let deep = "[".repeat(101) + &"]".repeat(101);
    let cases: [(&[u8], &str); 8] = [
        (b"[9007199254740993]", "9007199254740993 is beyond"),
        (b"{\"id\":-100000000000000000000001}", "send a string"),
        (b"1e999", "out of range"),
        (b"\"\\ud800\"", "line 1"),
        (b"\"\xff\"", "unicode"),
        (b"{} x", "trailing"),
        (b"", "EOF"),
        (deep.as_bytes(), "nested more than 100"),
    ];
    for (text, cause) in cases {
        let error = Json::parse(text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    let saved = Json::parse(b"\xef\xbb\xbf{ \"a b\" :\r\n \"9007199254740993\" }").unwrap();
    assert_eq!(saved.as_str(), r#"{"a b":"9007199254740993"}"#);
}

#[test]
fn tables_become_json_by_one_rule() {
    let written =
        run("return {z = {}, a = json.array(), m = {1, 2.5, json.null}, n = 2^53, o = -0}");
    assert_eq!(written.unwrap(), r#"{"a":[],"m":[1,2.5,null],"n":9007199254740992,"o":0,"z":{}}"#);
    let cases = [
        ("return {a = {b = {0/0}}}", "at `a.b.1`: NaN is not finite"),
        ("return {f = print}", "JSON has no function"),
        ("return {1, nil, 3}", "no gap"),
        ("return {1, a = 2}", "all strings"),
        ("return {'\\xff'}", "not UTF-8"),
        ("local t = {} t.t = t return t", "holds itself"),
        ("local t = {'0123456789'} for _ = 1, 60 do t = {t, t} end return t", "limit of 1 MiB"),
    ];
    for (body, cause) in cases {
        let said = run(body).unwrap();
        assert!(said.starts_with("a table that is not JSON") && said.contains(cause), "{said}");
    }
}
