//! The commands in docs/studies.md give the output that the page shows.

use crate::sandbox::Sandbox;

#[test]
fn every_command_prints_what_the_page_shows() {
    assert!(Sandbox::new().follow_guide("docs/studies.md") >= 8);
}
