//! Scenarios that name monsters from a compendium: here the sample, crawled.

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_has, repository};

fn with_sample() -> Sandbox {
    let (sandbox, sample) = (Sandbox::new(), repository("services/compendium/sample"));
    sandbox.run(0, &format!("compendium crawl {sample:?} --data data"));
    sandbox
}

fn duel(first: &str, second: &str) -> String {
    format!(
        r#"Battle(rules: Tabletop, compendium: "data", seed: 1, teams: [
            (name: "A", units: [(monster: "{first}", count: 1, at: (0, 0, 0))]),
            (name: "B", units: [(monster: "{second}", count: 3, at: (60, 0, 0), step: (0, 5, 0))]),
        ])"#
    )
}

fn messages(checked: &Value, key: &str) -> String {
    let problems = checked[key].as_array().unwrap().iter();
    problems.map(|it| format!("{} {}\n", it["message"].as_str().unwrap(), it["help"])).collect()
}

#[test]
fn stat_blocks_become_these_fighters() {
    let sandbox = with_sample();
    let names = ["drake-kiln", "dawn-herald", "adept-ember", "barrow-sentry", "cinder-moth-swarm"];
    let files = names.map(|name| sandbox.text(&format!("data/compendium-fighters/{name}.monster")));
    insta::assert_snapshot!(files.concat());
}

#[test]
fn a_replay_holds_the_monsters_that_fight_and_no_others() {
    let sandbox = with_sample();
    sandbox.write("duel.ron", duel("kiln drake", "Troll, Peat"));
    let log = sandbox.run(0, "run duel.ron --log --record duel.replay").out;
    assert_has(&log, "uses breath weapon");
    assert_has(&log, "regeneration stopped");
    assert_has(&sandbox.run(0, "test duel.ron").out, "1 passed");
    assert_has(&sandbox.run(2, "test data").err, "no ");
    std::fs::remove_dir_all(sandbox.path("data")).unwrap();
    sandbox.run(0, "verify duel.replay");
    sandbox.run(1, "verify duel.replay --set 'monsters.kiln drake.hp=20'");
    let replay = tickwright::Replay::open(sandbox.path("duel.replay")).unwrap();
    assert_eq!(
        Vec::from_iter(replay.header().source.files.keys()),
        ["drake-kiln", "peat-troll"]
            .map(|it| format!("data/compendium-fighters/{it}.monster"))
            .each_ref()
    );
}

#[test]
fn check_lists_what_is_ignored() {
    let sandbox = with_sample();
    sandbox.write("duel.ron", duel("Kiln Drake", "Ash Wolf"));
    let warnings = messages(&sandbox.json(0, "check duel.ron"), "warnings");
    assert_has(&warnings, "Kiln Drake: glaze; reach of 10 ft with bite;");
    assert_has(&warnings, "Ash Wolf: trip");
    assert!(!warnings.contains("breath"), "{warnings}");
    let warnings = messages(&sandbox.json(0, "check duel.ron --set rules=Graph"), "warnings");
    assert_has(&warnings, "the graph rules ignore this of Kiln Drake: breath weapon;");
    sandbox.run(1, "check duel.ron --strict");
}

#[test]
fn overrides_and_the_scenarios_own_monsters_come_first() {
    let sandbox = with_sample();
    let own = r#"monsters: {"ash wolf": (hp: 7, armor: 1, speed: 0)}, teams:"#;
    sandbox.write("duel.ron", duel("Kiln Drake", "Ash Wolf").replace("teams:", own));
    let ran = sandbox.json(0, "run duel.ron --ticks 0 --set 'monsters.Kiln Drake.hp=300'");
    assert_eq!([&ran["metrics"]["hp.A"], &ran["metrics"]["hp.B"]], [300, 21]);
    let refusal = sandbox.run(2, "check duel.ron --set 'monsters.Kiln Drake.reach=0'").err;
    assert_has(&refusal, "--set monsters.Kiln Drake.reach=0: `reach` must be at least 5");
}

#[test]
fn a_name_that_cannot_fight_is_told_why() {
    let sandbox = with_sample();
    sandbox.write(
        "monsters.json",
        r#"[{"name": "mist hag", "spells": [], "url": "https://example.org/"}]"#,
    );
    sandbox.run(0, "compendium import monsters.json --data data");
    sandbox.write("duel.ron", duel("Kiln Drak", "Mist Hag"));
    let errors = messages(&sandbox.json(2, "check duel.ron"), "errors");
    assert_has(&errors, "unknown monster `Kiln Drak` \"did you mean `Kiln Drake`?");
    assert_has(&errors, "`mist hag` cannot fight: it has no stat block");
    assert_has(
        &sandbox.run(2, "check duel.ron --set compendium=nowhere").err,
        "this is no compendium",
    );

    sandbox.write(
        "data/compendium-fighters/ash-wolf.monster",
        "// Edited\n(hp: 5,\n armor: 1, sped: 0)",
    );
    sandbox.write("duel.ron", duel("Kiln Drake", "Ash Wolf"));
    assert_has(&sandbox.run(2, "check duel.ron").err, "ash-wolf.monster:3:12");
}

#[test]
fn the_same_words_in_another_order_may_be_another_monster() {
    let block = |name, hp| {
        format!(
            "<p class=stat-block-title>{name} CR 1</p><p class=stat-block-1><b>AC</b> 10, touch 10, \
             flat-footed 10</p><p class=stat-block-1><b>hp</b> {hp} (1d8)</p>"
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write("pages/a.html", block("Wolf Spider", 5) + &block("Spider Wolf", 7));
    sandbox.run(0, "compendium crawl pages --data data");
    sandbox.write("duel.ron", duel("wolf spider", "spider wolf"));
    let ran = sandbox.json(0, "run duel.ron --ticks 0");
    assert_eq!([&ran["metrics"]["hp.A"], &ran["metrics"]["hp.B"]], [5, 21]);
}

#[test]
fn a_page_with_absurd_numbers_is_stored_and_refused_only_in_a_fight() {
    let lines = [
        "<b>AC</b> 10, touch 10, flat-footed 10",
        "<b>hp</b> 9 (1d8)",
        "<b>Melee</b> 4000000000 claws +1 (4000000000d4000000000)",
        "<b>Special Attacks</b> breath weapon (30-ft. cone, 4000000000d4000000000 fire, DC 12)",
    ];
    let page = lines.map(|line| format!("<p class=stat-block-1>{line}</p>")).concat();
    let sandbox = Sandbox::new();
    sandbox.write("pages/a.html", format!("<p class=stat-block-title>Titan CR 1</p>{page}"));
    sandbox.run(0, "compendium crawl pages --data data");
    sandbox.write("duel.ron", duel("Titan", "Titan"));
    assert_has(&sandbox.run(2, "check duel.ron").err, "titan.monster:");
}

#[test]
fn the_manuals_examples_run() {
    let (sandbox, page) = (Sandbox::with_checkout(), repository("docs/tabletop.md"));
    let page = std::fs::read_to_string(page).unwrap();
    let blocks = |kind| page.split(kind).skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
    for (text, name) in blocks("```ron\n").zip(["lair.ron", "tonight.ron"]) {
        sandbox.write(name, text);
    }
    let sample = repository("services/compendium/sample");
    let lines = Vec::from_iter(blocks("```sh\n").flat_map(str::lines));
    assert!(lines.len() >= 5);
    for line in lines {
        let line = line.strip_prefix("tickwright ").unwrap().replace("0..2000", "0..3");
        sandbox.run(0, &line.replace("services/compendium/sample", &format!("{sample:?}")));
    }
}

#[test]
fn a_fault_is_shown_in_the_text_as_it_was_written() {
    let (sandbox, text) = (with_sample(), duel("Kiln Drake", "Ash Wolf").replace('\n', ""));
    let place = |text: &str, word| format!("duel.ron:1:{}\n", text.find(word).unwrap() + 1);
    let own = text.replace("teams:", "monsters: {}, teams:");
    for text in [&text, &own] {
        sandbox.write("duel.ron", text);
        let ran = sandbox.run(0, "check duel.ron --set seed=12345");
        let shown = ran.out + &ran.err;
        assert_has(&shown, &place(text, "\"Ash Wolf"));
        assert!(!shown.contains("armor:") && !shown.contains("12345"), "{shown}");
        let wrong = text.replace("count: 3", "count: -1");
        sandbox.write("duel.ron", &wrong);
        assert_has(&sandbox.run(2, "check duel.ron").err, &place(&wrong, "-1"));
    }
    sandbox.write("duel.ron", text);
    let sets = "--set 'monsters.Ash Wolf.hp=12345' --set 'monsters.Ash Wolf.speed=-1'";
    let refusal = sandbox.run(2, &format!("check duel.ron {sets}")).err;
    assert_has(&refusal, "--set monsters.Ash Wolf.speed=-1: ");
    assert_has(&refusal, "ash-wolf.monster:4:12");
}

/// A compendium of monsters with these names, which all have these further lines.
fn with_blocks(names: &[&str], lines: &[&str]) -> Sandbox {
    let start = ["<b>AC</b> 10, touch 10, flat-footed 10"];
    let lines = start.iter().chain(lines).map(|line| format!("<p class=stat-block-1>{line}</p>"));
    let lines = String::from_iter(lines);
    let blocks =
        names.iter().map(|name| format!("<p class=stat-block-title>{name} CR 1</p>{lines}"));
    let sandbox = Sandbox::new();
    sandbox.write("pages/a.html", String::from_iter(blocks));
    sandbox.run(0, "compendium crawl pages --data data");
    sandbox
}

#[test]
fn a_part_of_a_name_suggests_the_names_that_have_it() {
    let names = ["Rope Dragon", "Old Red Dragon", "Red Sea Dragon"];
    let sandbox = with_blocks(&names, &["<b>hp</b> 9 (1d8)"]);
    sandbox.write("duel.ron", duel("Red Dragon", "Rope Dragon"));
    let refusal = sandbox.run(2, "check duel.ron").err;
    assert_has(&refusal, "did you mean `Old Red Dragon` or `Red Sea Dragon`?");
}

#[test]
fn what_is_played_in_part_is_listed_in_part() {
    let lines = [
        "<b>hp</b> 9 (1d8); regeneration 5 (fire)",
        "<b>Immune</b> magic",
        "<b>Melee</b> +4 merciful mithral rapier +9 (1d6+4)",
        "<b>Ranged</b> 2 spikes +5 (1d6)",
        "<b>Space</b> 2-1/2 ft.; <b>Reach</b> 0 ft.",
        "<b>Special Attacks</b> breath weapon (30-ft. cone, 2d6 piercing, DC 12)",
        "</p><p class=stat-block-breaker>Special Abilities",
        "<b>Regeneration (Ex)</b> It regrows its head.",
        "<b>Immunity to Magic (Ex)</b> Cold slows it.",
        "<b>Spikes (Ex)</b> It has 24 a day.",
    ];
    let file = with_blocks(&["Imp"], &lines).text("data/compendium-fighters/imp.monster");
    for name in ["regeneration", "immunity to magic", "spikes"] {
        assert_has(&file, &format!("what the text of {name} adds to its numbers"));
    }
    assert_has(&file, r#"kinds: ["piercing", "silver", "magic"]"#);
    assert_has(&file, r#"overcomes: ["cold iron", "adamantine"]"#);
    assert_has(&file, r#"kinds: ["piercing", "weapon"], area: Cone(30)"#);
    assert_has(&file, "merciful weapon");
    assert_has(&file, "reach of 0 ft (taken as 5 ft)");
}
