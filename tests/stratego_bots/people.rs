//! `human`.

use crate::Arena;

const SETUP: &str = "2222332222/3334444555/5666677788/9MSBBBBBBF\n\n";

#[test]
fn a_person_is_told_why_and_tries_again() {
    let typed = format!("2/2/2/2\n{SETUP}j1-j2\nc4-c5\nwhat\nA4 A5\nresign\n");
    let ran = Arena::new().run_with("stratego match human random --seed 1 --json", &typed);
    for part in
        ["a row has 10 squares", "j1-j2: bombs and flags", "c4-c5: no piece enters", "You lose"]
    {
        assert!(ran.err.contains(part), "no `{part}` in {}", ran.err);
    }
    let result: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert!(result["moves"] == 2 && result["endings"]["resignation"] == 1, "{result}");
}

#[test]
fn what_a_person_sees_does_not_depend_on_hidden_ranks() {
    let arena = Arena::new();
    let [first, second] = [("21", "9BBBBBBFs9"), ("9s", "F21BBB9BBB")].map(|(front, back)| {
        let rows = format!("{front}33444555\n5666677778\n8888999999\n{back}");
        arena.write("bot.sh", &format!("printf '{rows}\\n0 6 UP\\n'; cat >/dev/null"));
        arena
            .run_with("stratego match human 'ucc:sh bot.sh' --seed 1", &format!("{SETUP}j4-j5\n"))
            .err
    });
    assert!(first.contains("blue plays a7-a6") && first.contains(" b?' "), "{first}");
    assert_eq!(first, second);
}

#[test]
fn the_course_form_seats_a_person_on_either_side() {
    let arena = Arena::new();
    arena.plugin("a.so", &[]);
    let talks =
        (0..6).map(|seed| arena.run_with(&format!("stratego 9 1 a.so --seed {seed}"), "\n"));
    let talks: Vec<_> = talks.collect();
    assert!(
        talks.iter().all(|ran| ran.status == 0 && ran.out.contains("the person's input ended"))
    );
    for greeting in ["You play red", "You play blue"] {
        assert!(talks.iter().any(|ran| ran.err.contains(greeting)));
    }
}
