//! The commands of docs/compendium.md print what the page shows.

use crate::{pages::sandbox, sandbox::repository};

#[test]
fn every_command_prints_what_the_page_shows() {
    let page = std::fs::read_to_string(repository("docs/compendium.md")).unwrap();
    let sandbox = sandbox();
    for file in ["monsters", "spells"].map(|it| format!("services/compendium/sample/{it}.html")) {
        sandbox.write(&file, std::fs::read(repository(&file)).unwrap());
    }
    sandbox.write("mine.json", page.split("```json").nth(1).unwrap().split("```").next().unwrap());
    let blocks = page.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
    let steps = Vec::from_iter(blocks.flat_map(|block| block.split("\n$ tickwright ").skip(1)));
    assert_eq!(steps.len(), 3);
    for (line, shown) in steps.iter().map(|step| step.split_once('\n').unwrap()) {
        assert_eq!(sandbox.run(0, line).out.trim_end(), shown, "{line}");
    }
}
