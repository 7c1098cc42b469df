//! `tune`.

use crate::{
    sandbox::assert_has,
    support::{ARMOR, assert_refused, sandbox},
};

#[test]
fn it_finds_the_known_value_on_any_threads() {
    let sandbox = sandbox();
    let line = format!("tune shot.ron --vary {ARMOR}=1..=60 --target 85% --tolerance 4%");
    let tuned = sandbox.json(0, &format!("{line} --threads 1"));
    assert!(tuned["found"] == true && tuned["value"] == 4, "{tuned}");
    assert!(tuned["tried"].as_array().unwrap().len() < 25);
    assert_eq!(sandbox.json(0, &format!("{line} --threads 6")), tuned);
}

#[test]
fn it_says_why_no_value_will_do() {
    let sandbox = sandbox();
    let tune = |flags: &str| sandbox.run(1, &format!("tune shot.ron --tolerance 8% {flags}")).out;
    assert_has(&tune(&format!("--vary {ARMOR}=17..=20")), "every value tried gives less");
    assert_has(
        &tune(&format!("--vary {ARMOR}=2,3 --side archers")),
        "every value tried gives more",
    );
    let jump = tune(&format!("--set {ARMOR}=1 --vary monsters.Target.hp=1..=3 --target 75%"));
    assert_has(&jump, "the rate jumps from 100.0% at 1 to ");
    assert_has(&tune(&format!("--vary {ARMOR}=20 --json")), r#""found":false,"value":null"#);
}

#[test]
fn mistakes_are_named_before_any_work() {
    let sandbox = sandbox();
    for (flags, cause) in [
        ("--vary monsters.Target.hp=1..9 --side Archer", "Archers"),
        ("--vary monsters.Target.hp=-5..9", "monsters.Target.hp=-5"),
        ("--vary monsters.Target.hp=low,high", "`low` is not a number"),
        ("--vary monsters.Target.hp=1..9999999999", "9999999998 points"),
        ("--vary monsters.Target.hp=1..9 --target 50", "write 50%"),
    ] {
        assert_refused(&sandbox, &format!("tune shot.ron {flags}"), cause);
    }
}

#[test]
fn a_value_is_found_only_if_its_whole_interval_will_do() {
    let sandbox = sandbox();
    let line = format!("tune shot.ron --vary {ARMOR}=11 --tolerance 12%");
    let few = sandbox.json(1, &format!("{line} --seeds 0..40"));
    assert!((few["closest"]["rate"].as_f64().unwrap() - 0.5).abs() < 0.12, "{few}");
    assert!(few["found"] == false && few["precise"] == false);
    assert_has(&sandbox.run(1, &format!("{line} --seeds 0..40")).out, "No value is shown to give");

    // The true rate is 50%, near the edge, and so takes more runs than half the tolerance would.
    let near = sandbox.json(0, &format!("{line} --target 58%"));
    assert!(near["precise"] == true && near["closest"]["runs"].as_u64() > Some(2000), "{near}");
    assert!(near["closest"]["interval"][0].as_f64() >= Some(0.46));
}

#[test]
fn of_equal_rates_the_closest_is_beside_the_jump() {
    let sandbox = sandbox();
    // A sure hit of 11 or 12 kills at up to 11 hit points, and never from 13.
    sandbox.write("shot.ron", sandbox.text("shot.ron").replace("1d2", "1d2+10"));
    let line = format!("tune shot.ron --set {ARMOR}=1 --vary monsters.Target.hp=1..=11,13..=40");
    let tuned = sandbox.json(1, &format!("{line} --target 60% --tolerance 9%"));
    assert_eq!(tuned["closest"]["value"], 11);
    let tuned = sandbox.json(1, &format!("{line} --target 40% --tolerance 9%"));
    assert_eq!(tuned["closest"]["value"], 13);
}
