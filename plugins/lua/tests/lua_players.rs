//! Lua files as battle teams and as Stratego players.

use std::{fs, path::PathBuf};

use tempfile::TempDir;
use tickwright_battle::Battle;
use tickwright_core::{
    Games, Level, Recorder, Replay, Result, Scenario, Simulation, Sweep, conformance::Suite,
};
use tickwright_lua::{LuaFile, battle_host};
use tickwright_stratego::{Colour, Player, Rules, Stratego, players};

fn in_repository(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn games() -> Games {
    Battle::set_host(battle_host);
    Games::new().with::<Battle>().with::<Stratego>()
}

fn kiting(overrides: &[&str]) -> Scenario {
    games().load(in_repository("scenarios/battle/kiting.ron"), overrides).unwrap()
}

fn first_team_wins(scenario: &Scenario, runs: u64) -> u64 {
    Sweep::new(scenario, 0..runs).run().unwrap().wins[0]
}

fn record(mut simulation: Simulation) -> Replay {
    let mut recorder = Recorder::start(&mut simulation, Level::Full, Vec::new()).unwrap();
    while simulation.step().unwrap() {
        recorder.record(&simulation).unwrap();
    }
    Replay::from_bytes(recorder.finish(&simulation).unwrap()).unwrap()
}

fn assert_verifies_alone(mut replay: Replay) {
    assert!(replay.header().source.files.is_empty());
    let scenario = games().reload(&replay.header().source, &[]).unwrap();
    assert_eq!(replay.verify(&scenario).unwrap().divergence, None);
}

#[test]
fn kiting_archers_win_where_the_stock_rule_loses() {
    assert!(first_team_wins(&kiting(&["teams.0.player=stock"]), 20) <= 2);
    assert!(first_team_wins(&kiting(&[]), 20) >= 19);
}

#[test]
fn the_kiting_script_beats_the_stock_rule_with_the_same_monsters() {
    let mirror = [
        "teams.1.units.0.monster=Ranger",
        "teams.0.units.0.count=12",
        "teams.1.units.0.count=12",
        "teams.0.units.0.step=(0,2,0)",
        "teams.1.units.0.step=(0,2,0)",
    ];
    assert!(first_team_wins(&kiting(&mirror), 20) >= 16);
}

#[test]
fn a_scripted_battle_is_recorded_as_inputs() {
    let scenario = kiting(&[]);
    Suite::of(&games(), &scenario).seeds(0..1).ticks(12).assert_passes();
    assert_verifies_alone(record(Simulation::new(&scenario, 3).unwrap()));
    assert!(!kiting(&["teams.0.player=stock"]).takes_inputs());
}

/// A cleric (#0) and a wounded knight (#1) under `script`, and an orc (#2) out of their reach.
fn skirmish(script: &[u8]) -> Result<Simulation> {
    let folder = TempDir::new().unwrap();
    let scenario = r#"Battle(
        monsters: {
            "Cleric": (hp: 9, armor: 0, speed: 5, heal: (name: "cure", amount: "1d1", below: 100)),
            "Knight": (hp: 900, armor: 0, speed: 5, melee: (name: "sword", bonuses: [0], damage: "1d1")),
            "Orc": (hp: 9, armor: 0, speed: 0, ranged: (name: "bow", bonuses: [50], damage: "1d1+4")),
        },
        teams: [
            (name: "A", player: "lua:team.lua", units: [
                (monster: "Cleric", count: 1, at: (-20, 0, 0)), (monster: "Knight", count: 1, at: (0, 0, 0))]),
            (name: "B", units: [(monster: "Orc", count: 1, at: (90, 0, 0))]),
        ],
    )"#;
    fs::write(folder.path().join("team.lua"), script).unwrap();
    fs::write(folder.path().join("fight.ron"), scenario).unwrap();
    Simulation::new(&games().load(folder.path().join("fight.ron"), &[])?, 0)
}

#[test]
fn an_order_takes_the_place_of_the_stock_action() {
    let knight_after = |orders: &str| {
        let script = format!("function orders(view) return {{{orders}}} end");
        let mut simulation = skirmish(script.as_bytes()).unwrap();
        simulation.step_with(&["0 wait; 1 WAIT"]).unwrap();
        simulation.step().unwrap();
        let state = simulation.snapshot().unwrap();
        let knight = state.entities().nth(1).unwrap();
        ["hp", "x", "y"].map(|field| knight.get(field).unwrap().as_int().unwrap())
    };
    assert_eq!(knight_after(""), [891, 5, 0]);
    assert_eq!(knight_after("{unit = 0, wait = true}, {unit = 1, move = {-3.9, 4}}"), [890, -3, 4]);
}

#[test]
fn a_team_that_goes_wrong_stops_the_run_with_the_cause() {
    let cases = [
        ("\nreturn view.nothing.x", "team.lua:2: attempt to index nil with 'x'"),
        ("return 5", "`orders` returned a number, not a list of orders"),
        ("return {{unit = 0, atack = 2}}", "unknown field `atack`"),
        ("return {{unit = 0}}", "exactly one of"),
        ("return {{unit = 2, wait = true}}", "#2 is of another team"),
        ("return {{unit = 9, wait = true}}", "#9 is not alive"),
        ("return {{unit = 1, attack = 0}}", "#1 cannot attack its ally #0"),
        ("return {{unit = 1, attack = 2}}", "#1 has no weapon that reaches #2"),
        ("return {{unit = 1, move = {4, 4}}}", "#1 can move only 5 ft"),
        ("return {{unit = 1, move = {-1e99, 1e99}}}", "#1 can move only 5 ft"),
        ("return {{unit = 1, wait = true}, {unit = 1, wait = true}}", "#1 has two orders"),
    ];
    for (body, cause) in cases {
        let script = format!("function orders(view) {body} end");
        let error = skirmish(script.as_bytes()).unwrap().step().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    for (script, cause) in [("\nx = = 1", "team.lua:2:1: Expected"), ("x = 1", "orders(view)")] {
        let error = skirmish(script.as_bytes()).err().unwrap().to_string();
        assert!(error.contains("fight.ron:8:") && error.contains(cause), "{error}");
    }
    assert!(skirmish(b"-- Drag\xf3n\r\nfunction orders() end\r\n").unwrap().step().unwrap());
}

fn stratego(rules: &Rules, lua: Player, side: Colour, seed: u64) -> Simulation {
    let mut simulation =
        Simulation::new(&Stratego::scenario(rules, ["Red", "Blue"]).unwrap(), 0).unwrap();
    simulation.seat(side.seat(), lua).unwrap();
    simulation.seat(side.opponent().seat(), players::built_in("random", seed).unwrap()).unwrap();
    simulation
}

#[test]
fn the_stratego_example_beats_random_play() {
    let raider = LuaFile::for_stratego(&in_repository("scenarios/stratego/raider.lua")).unwrap();
    for (rules, side, seed) in [(Rules::ISF, Colour::Red, 1), (Rules::BARRAGE, Colour::Blue, 2)] {
        let replay = record(stratego(&rules, raider.play_stratego(seed).unwrap(), side, seed));
        assert_eq!(replay.outcome().unwrap().winner, Some(side.seat().0), "{:?}", replay.outcome());
        assert_verifies_alone(replay);
    }
}

#[test]
fn a_stratego_script_sees_no_hidden_rank_and_forfeits_for_its_faults() {
    let peek = "local known = 0
        for _, piece in view.board do known += if piece.rank and not piece.mine then 1 else 0 end
        error(`{known} known, {#view.moves > 0}`)";
    let cases = [
        (peek, "forfeit crash: bot.lua:3: 0 known, true"),
        ("table.move({}, 1, 2e9, 1)", "forfeit timeout: bot.lua:1: the call used up"),
        ("return true", "forfeit protocol: `move` returned a boolean"),
        ("return 'e10-e9'", "refused e10-e9"),
        ("return 'resign'", "resign"),
    ];
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("bot.lua");
    for (body, input) in cases {
        fs::write(&path, format!("function move(view) {body} end")).unwrap();
        let lua = LuaFile::for_stratego(&path).unwrap().play_stratego(0).unwrap();
        let mut simulation = stratego(&Rules::ISF, lua, Colour::Red, 0);
        simulation.set_tracking(tickwright_core::Tracking::Hashes);
        simulation.run().unwrap();
        assert_eq!(simulation.outcome().unwrap().winner, Some(1));
        let last = simulation.last_tick().inputs()[0].1.clone();
        assert!(last.starts_with(input), "{last}");
    }
}
