//! Scenarios, and what is read against one: overrides, conditions and a quest's tables.

use std::sync::{LazyLock, Mutex};

use tickwright_core::{Condition, Scenario, Simulation, text};
use tickwright_quest::atlas::Reading;

use crate::{Parser, accepted, contents, files, games, is_modest, root};

/// The data files that the seeds name.
static DATA: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let under = |prefix: &'static str, folder| {
        files(folder, "").into_iter().map(move |(path, bytes)| (format!("{prefix}{path}"), bytes))
    };
    (under("sample/", "scenarios/quest/sample").chain(under("", "scenarios/corewar")))
        .chain(under("../../engine/corewar/warriors/", "engine/corewar/warriors"))
        .collect()
});

fn load_and_run(text: &str, data: &[(String, Vec<u8>)], overrides: &[&str]) -> bool {
    let data = Vec::from_iter(data.iter().map(|(path, bytes)| (&path[..], &bytes[..])));
    let Some(scenario) = accepted(games().parse(text, &data, overrides)) else { return false };
    // A tick of Core War may be a whole round.
    let is_quick = is_modest(text) && overrides.iter().all(|it| is_modest(it));
    if is_quick
        && scenario.game_name() != "CoreWar"
        && let Some(mut simulation) = accepted(Simulation::new(&scenario, 1))
    {
        while simulation.tick() < 2 && accepted(simulation.step()) == Some(true) {}
    }
    true
}

/// A scenario, and then an override after each form feed.
pub(crate) const SCENARIOS: Parser = Parser {
    name: "scenarios",
    feed: |input| {
        let Some(text) = accepted(text::decode(input)) else { return false };
        let parts = Vec::from_iter(text.split('\x0c'));
        load_and_run(parts[0], &DATA, &parts[1..])
    },
    seeds: || {
        let overrides = b"\x0cmax_ticks=5\x0cseed=Some(3)";
        let small = contents("scenarios", ".ron").filter(|text| text.len() < 16_000);
        small.flat_map(|text| [[&text[..], overrides].concat(), text]).collect()
    },
};

fn tables() -> Vec<(String, Vec<u8>)> {
    DATA.iter().filter(|(path, _)| path.ends_with(".csv")).cloned().collect()
}

/// A byte that picks one table of the sample quest, and then what that holds.
pub(crate) const MAPS: Parser = Parser {
    name: "maps",
    feed: |input| {
        let (Some((&choice, bytes)), mut tables) = (input.split_first(), tables()) else {
            return false;
        };
        let chosen = usize::from(choice) % tables.len();
        tables[chosen].1 = bytes.to_vec();
        let reading = Reading::new(|file| {
            let table = tables.iter().find(|(path, _)| path.strip_prefix("sample/") == Some(file));
            table.map(|(_, bytes)| bytes.clone()).ok_or_else(|| "it is missing".to_owned())
        });
        drop(reading.atlas.files());
        load_and_run(include_str!("../../../scenarios/quest/sample.ron"), &tables, &[])
    },
    seeds: || {
        (0..).zip(tables()).map(|(choice, (_, bytes))| [vec![choice], bytes].concat()).collect()
    },
};

/// A run of a game with entities, and of one with lists.
static RUNS: LazyLock<Mutex<[(Scenario, Simulation); 2]>> = LazyLock::new(|| {
    Mutex::new(["battle/solar", "corewar/nano_steps"].map(|name| {
        let scenario = games().load(root().join(format!("scenarios/{name}.ron")), &[]).unwrap();
        let mut simulation = Simulation::new(&scenario, 1).unwrap();
        simulation.step().unwrap();
        (scenario, simulation)
    }))
});

pub(crate) const CONDITIONS: Parser = Parser {
    name: "conditions",
    feed: |input| {
        let (text, mut is_accepted) = (String::from_utf8_lossy(input), false);
        for (scenario, simulation) in RUNS.lock().unwrap().iter() {
            let Some(condition) = accepted(Condition::new(&text, scenario)) else { continue };
            let _ = (condition.holds(simulation), condition.missing_entity(simulation));
            drop(condition.evidence(simulation));
            is_accepted = true;
        }
        is_accepted
    },
    seeds: || {
        let seeds = [
            "count(team == \"Orcs\" && hp < 10) >= 3 || !draw",
            "sum(hp * 2 - x / 3 % 5 where team == 'Angels') < -100",
            "#0.hp < 300 || !#4.alive && winner != none",
            "count(hp == max(hp)) > min(id) + metrics.survivors && hp.\"Orcs\" > tick",
            "any(contains(core[pc + 1], \"DAT\")) && world.core.4 != none",
        ];
        seeds.map(Vec::from).into()
    },
};
