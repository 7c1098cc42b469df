//! The hunt in docs/debugging.md gives the output that the page shows.

use crate::sandbox::{Sandbox, repository};

#[test]
fn every_command_prints_what_the_page_shows() {
    let sandbox = Sandbox::new();
    sandbox.write("examples/ambush.ron", std::fs::read(repository("examples/ambush.ron")).unwrap());
    assert!(sandbox.follow_guide("docs/debugging.md") >= 9);
}
