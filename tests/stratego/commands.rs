//! The generic commands on Stratego scenarios.

use insta::assert_snapshot;

use crate::support::Folder;

#[test]
fn a_game_is_told_recorded_and_inspected() {
    let folder = Folder::new();
    folder.copy("scenarios/stratego/endgame.ron").copy("scenarios/stratego/endgame.inputs");
    let log =
        folder.succeed("run endgame.ron --seed 0 --inputs endgame.inputs --log --record g.replay");
    assert_snapshot!("log", log.out);
    folder.succeed("verify g.replay");
    assert_snapshot!("inspect", folder.succeed("inspect g.replay --tick 4").out);
}

#[test]
fn an_illegal_input_is_refused_with_its_line_and_rule() {
    let folder = Folder::new();
    folder.copy("scenarios/stratego/endgame.ron").write("moves", "\na1-a2\n");
    let ran = folder.run("run endgame.ron --seed 0 --inputs moves");
    assert_eq!(ran.status, 1);
    assert!(ran.err.contains("moves:2") && ran.err.contains("(immobile)"), "{}", ran.err);
}

#[test]
fn a_sweep_does_not_depend_on_threads() {
    let folder = Folder::new();
    folder.copy("scenarios/stratego/random.ron");
    let sweep = |threads| {
        folder.succeed(&format!("sweep random.ron --seeds 0..20 --json --threads {threads}")).json()
    };
    let (one, two) = (sweep(1), sweep(2));
    assert_eq!(one[0]["hash"], two[0]["hash"]);
    assert!(one[0]["wins"]["red"].as_u64() > Some(0) && one[0]["wins"]["blue"].as_u64() > Some(0));
}

#[test]
fn mistakes_in_a_scenario_are_located() {
    let folder = Folder::new();
    folder.copy("scenarios/stratego/endgame.ron").copy("scenarios/stratego/barrage.ron");
    let mistakes = [
        ("barrage.ron", r#"rules: "barrage""#, r#"rules: "barage""#),
        ("barrage.ron", "max_moves: 500", "two_squares: 0"),
        ("barrage.ron", "max_moves: 500", "max_moves: 0"),
        ("barrage.ron", "max_moves: 500", "to_move: Blue"),
        ("barrage.ron", "BF........", "BF.......1"),
        ("barrage.ron", "BF........", "BB........"),
        ("endgame.ron", "rF ", "rX "),
        ("endgame.ron", "rF ", "rF'"),
        ("endgame.ron", "rF ", "rM "),
        ("endgame.ron", "~ ", "r2"),
    ];
    let errors = mistakes.map(|(file, right, wrong)| {
        folder.write("bad.ron", folder.read(file).unwrap().replacen(right, wrong, 1));
        let ran = folder.run("check bad.ron");
        assert_eq!(ran.status, 2, "{wrong}");
        ran.messages()
    });
    assert_snapshot!("mistakes", errors.join("\n"));
    let ran = folder.run(r#"check barrage.ron --set 'red.player="randon"'"#);
    assert!(ran.status == 2 && ran.err.contains("did you mean `random`?"), "{}", ran.err);
}
