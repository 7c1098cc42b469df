//! The whole bestiary of the Pathfinder Reference Document, where it is at hand.

use std::{io::Write, process::Command};

use tickwright::{Simulation, built_in_games};

use crate::sandbox::{Sandbox, repository};

#[test]
fn every_stat_block_fights() {
    let archive = repository("../shared/battle/data/prd-bestiary.tar.gz");
    if !archive.exists() {
        // `eprintln!` would be captured.
        return writeln!(std::io::stderr(), "skipped: no {}", archive.display()).unwrap();
    }
    let sandbox = Sandbox::new();
    let unpacked =
        Command::new("tar").arg("xzf").arg(archive).current_dir(sandbox.path("")).status();
    assert!(unpacked.unwrap().success());
    sandbox.run(0, "compendium crawl . --data data");
    let index = sandbox.text("data/compendium-fighters/index.txt");
    assert!(!index.contains('\t'), "some cannot fight");
    let names = Vec::from_iter(index.lines());
    assert!(names.len() >= 1496);

    let (games, mut harmless) = (built_in_games(), 0);
    for batch in names.chunks(6) {
        let teams = batch.iter().zip(0..).map(|(name, number)| {
            let unit = format!("(monster: {name:?}, count: 2, at: ({}, 0, 0))", number * 30);
            format!(r#"(name: "{number}", units: [{unit}]),"#)
        });
        let teams = String::from_iter(teams);
        let text = format!(
            r#"Battle(rules: Tabletop, compendium: "data", max_ticks: 10, teams: [{teams}])"#
        );
        sandbox.write("brawl.ron", text);
        let scenario = games.load(sandbox.path("brawl.ron"), &[] as &[&str]).unwrap();
        Simulation::new(&scenario, 0).unwrap().run().unwrap();
        let warnings = scenario.warnings().iter();
        harmless += warnings.filter(|it| it.message.contains("every way that it has")).count();
    }
    assert!((1..names.len() / 50).contains(&harmless), "{harmless} can do no harm");
}
