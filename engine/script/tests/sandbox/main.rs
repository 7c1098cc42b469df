//! The sandbox, through its public API.

mod checkpoints;
mod determinism;
mod isolation;
mod json;

use tickwright_script::{Fault, Json, Limits, Program, Returned, Sandbox, Script};

fn start_in(sandbox: &mut Sandbox, source: &str) -> Script {
    let program = Program::compile("test.lua", source).unwrap();
    sandbox.start(&program, Limits::default(), 7, 0.0).unwrap()
}

fn start(source: &str) -> Script {
    start_in(&mut Sandbox::new(), source)
}

/// The first result of `f`, as text.
fn ask(script: &mut Script, arguments: &[&Json]) -> Result<String, Fault> {
    Ok(match script.call("f", arguments, 86_400.5)?.into_iter().next() {
        Some(Returned::Text(text) | Returned::Other(text)) => text,
        Some(Returned::Table(json)) => json.to_string(),
        Some(Returned::Number(number)) => number.to_string(),
        _ => "nil".to_owned(),
    })
}

/// Runs `body` as a function.
fn run(body: &str) -> Result<String, Fault> {
    ask(&mut start(&format!("function f() {body} end")), &[])
}
