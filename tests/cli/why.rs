//! `why`, and the explanations that `verify` gives.

use serde_json::{Value, json};
use tickwright::{Effect, Level, Replay, Shown, Trial, built_in_games};

use crate::sandbox::{Sandbox, assert_has, repository};

#[test]
fn the_causes_of_every_tick_account_for_each_change_in_hp() {
    let games = built_in_games();
    let (mut caps, mut deaths) = (0, 0);
    for (name, level) in
        [("solar", Level::Full), ("healers", Level::Full), ("healers", Level::Inputs)]
    {
        let scenario =
            games.load(repository(&format!("scenarios/battle/{name}.ron")), &[]).unwrap();
        let bytes = Trial::new(&scenario, 4).record(level, Vec::new()).unwrap();
        let mut replay = Replay::from_bytes(bytes).unwrap().shown_by(&games);
        // The states come from a run of their own, which keeps no causes.
        let mut simulation = tickwright::Simulation::new(&scenario, 4).unwrap();
        let mut before = simulation.snapshot().unwrap();
        while simulation.step().unwrap() {
            let after = simulation.snapshot().unwrap();
            for monster in before.entities().filter(|entity| entity.get("hp").is_some()) {
                let [why] = &replay.why(after.tick(), monster.id(), Some("hp")).unwrap()[..] else {
                    panic!()
                };
                let delta = |effect: &Effect| {
                    if let Effect::Delta(delta) = effect { *delta } else { panic!() }
                };
                let old = monster.get("hp").unwrap().as_int().unwrap();
                let new = old + why.causes.iter().map(|cause| delta(&cause.effect)).sum::<i64>();
                assert_eq!((&why.before, &why.after), (&Shown::Int(old), &Shown::Int(new)));
                match after.entity(monster.id()) {
                    Some(alive) => assert_eq!(alive.get("hp").unwrap().as_int(), Some(new)),
                    None => {
                        assert!(new <= 0, "it died with {new} hp");
                        deaths += 1;
                    }
                }
                for cause in &why.causes {
                    caps += u32::from(cause.skill == "cap");
                    let is_act = !["cap", "regenerate"].contains(&&*cause.skill);
                    assert_eq!(cause.intent.is_some() && cause.edge.is_some(), is_act, "{why}");
                    assert_eq!(!cause.rolls.is_empty(), is_act, "{why}");
                }
            }
            before = after;
        }
    }
    assert!(caps > 0 && deaths > 15, "{caps} caps, {deaths} deaths");
}

#[test]
fn a_monsters_hp_at_a_tick_through_its_history_and_at_its_death() {
    let sandbox = Sandbox::with_checkout();
    let why = "why replays/battle/solar.replay";
    let hit = sandbox.json(0, &format!("{why} --tick 2 --entity 0 --field hp"));
    assert_eq!(json!([hit["before"], hit["after"]]), json!([363, 361]));
    let cause = &hit["causes"][2];
    assert_eq!(json!([cause["source"], cause["skill"], cause["delta"]]), json!([10, "ranged", -3]));
    assert_eq!(cause["rolls"], json!([{ "sides": 20, "value": 20 }, { "sides": 6, "value": 3 }]));
    assert_eq!(sandbox.json(0, &format!("{why} --tick 2 --entity solar --field hp")), hit);

    let history = sandbox.json_lines(0, &format!("{why} --entity 0 --field hp"));
    assert!(
        history.len() > 10 && history.windows(2).all(|pair| pair[0]["after"] == pair[1]["before"])
    );

    let death = sandbox.json_lines(0, &format!("{why} --entity 5"));
    let fields = Value::from_iter(death.iter().map(|one| json!([one["tick"], one["field"]])));
    assert_eq!(fields, json!([[10, "hp"], [10, "alive"]]));
    assert_eq!(death[0]["causes"][0]["source"], 0);
    assert_eq!(sandbox.json(0, &format!("{why} --entity 5 --tick 19 --field hp")), death[0]);
}

#[test]
fn in_core_war_it_goes_on_to_who_wrote_the_instruction() {
    let sandbox = Sandbox::new();
    // The first line copies the third to 10, where it runs and writes to 30.
    sandbox.write("a.red", ";name Copier\nmov 2, 10\njmp 9\nmov.ab #7, 20\n");
    sandbox.write("b.red", ";name Idler\njmp 0\n");
    for cycles in [1, 50] {
        let text = format!(
            r#"CoreWar(preset: "nano", warriors: ["a.red", "b.red"], placement: Fixed([0, 50]), cycles_per_tick: {cycles})"#
        );
        sandbox.write("war.ron", text);
        sandbox.run(0, "run war.ron --seed 1 --record war.replay");
        let last = sandbox.json_lines(0, "why war.replay --field core.30").pop().unwrap();
        assert_has(last["causes"][0]["source_title"].as_str().unwrap(), "Copier");
        assert_eq!(last["causes"][0]["notes"]["pc"], 10);
        let chain = Value::from_iter(
            last["earlier"].as_array().unwrap().iter().map(|one| one["field"].clone()),
        );
        assert_eq!(chain, json!(["core.10", "core.0"]));
        assert_has(last["earlier"][1]["origin"].as_str().unwrap(), "Copier");
    }
}

#[test]
fn in_stratego_it_names_the_move_that_took_a_piece() {
    let sandbox = Sandbox::with_checkout();
    let start = sandbox.json(0, "inspect replays/stratego/endgame.replay --tick 0");
    let marshal = start["entities"].as_array().unwrap().iter().find(|one| one["name"] == "marshal");
    let line = format!("why replays/stratego/endgame.replay --entity {}", marshal.unwrap()["id"]);
    let death = sandbox.json_lines(0, &line).pop().unwrap();
    assert_eq!(death["field"], "alive");
    assert_has(death["causes"][0]["source_title"].as_str().unwrap(), "spy");
    assert!(death["causes"][0]["intent"].is_string(), "{death}");
}

#[test]
fn what_does_not_exist_is_answered_with_what_does() {
    let sandbox = Sandbox::with_checkout();
    for (flags, words) in [
        ("--entity 99 --tick 1 --field hp", "0 to 14"),
        ("--entity 0 --tick 21 --field hp", "ticks 0 to 20"),
        ("--entity 0 --tick 1 --field hpp", "did you mean `hp`?"),
        ("--entity 0 --field hpp", "did you mean `hp`?"),
        ("--entity Solr --field hp", "did you mean `Solar`?"),
        ("--entity 'Worg Rider' --field hp", "9 entities"),
        ("--entity 0", "is never removed"),
        ("--field hp", "`--entity`"),
    ] {
        assert_has(&sandbox.run(2, &format!("why replays/battle/solar.replay {flags}")).err, words);
    }
}

#[test]
fn verify_gives_the_causes_then_and_now() {
    let sandbox = Sandbox::with_checkout();
    let line = "verify replays/battle/solar.replay --set monsters.Solar.regen=0";
    let causes = &sandbox.json(1, line)["divergence"]["causes"][0];
    let skills = |side: &str| {
        Value::from_iter(
            causes[side]["causes"].as_array().unwrap().iter().map(|one| one["skill"].clone()),
        )
    };
    assert_eq!(skills("recorded"), json!(["regenerate", "ranged", "ranged"]));
    assert_eq!(skills("now"), json!(["ranged", "ranged"]));
}
