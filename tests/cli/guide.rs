//! The hunt in docs/debugging.md gives the output that the page shows.

use crate::sandbox::{Sandbox, repository};

/// `...` stands for any lines.
fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&"...", rest)) => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

#[test]
fn every_command_prints_what_the_page_shows() {
    let page = std::fs::read_to_string(repository("docs/debugging.md")).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("examples/ambush.ron", std::fs::read(repository("examples/ambush.ron")).unwrap());
    let blocks = page.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
    let steps = Vec::from_iter(blocks.flat_map(|block| block.split("\n$ tickwright ").skip(1)));
    assert!(steps.len() >= 9);
    for step in steps {
        let (line, shown) = step.split_once('\n').unwrap();
        let printed = String::from_utf8(sandbox.command(line).output().unwrap().stdout).unwrap();
        let printed = printed.replace(env!("CARGO_BIN_EXE_tickwright"), "tickwright");
        let [shown, lines] = [shown, &printed].map(|text| Vec::from_iter(text.lines()));
        assert!(matches(&shown, &lines), "{line} prints:\n{printed}");
    }
}
