//! `stratego match` and `stratego tournament`.

use serde_json::json;

use crate::Arena;

#[test]
fn a_match_adds_up_its_games_alike_on_any_threads() {
    let arena = Arena::new();
    let [one, four] = [1, 4].map(|threads| {
        let flags =
            format!("--games 9 --seed 4 --rules barrage --threads {threads} --results games");
        arena.json(&format!("stratego match random heuristic {flags}"))
    });
    assert_eq!(one, four);
    let lines = arena.json_lines("games");
    let (games, appended) = lines.split_at(9);
    assert_eq!(games, appended);
    for (index, game) in games.iter().enumerate() {
        assert!(
            game["game_number"] == index + 1 && game["red"] == ["random", "heuristic"][index % 2]
        );
    }
    let winners = games.iter().filter_map(|game| Some(&game[game["winner"].as_str()?]));
    let wins = |name: &str| winners.clone().filter(|winner| *winner == name).count();
    assert!(one["first"] == wins("random") && one["second"] == wins("heuristic"));
    assert_eq!(one["draws"], 9 - winners.count());
    assert_eq!(one["moves"], games.iter().map(|game| game["moves"].as_u64().unwrap()).sum::<u64>());
}

#[test]
fn the_move_limit_is_for_each_side() {
    let result = Arena::new().json("stratego match random random --games 3 --max-moves 5 --seed 1");
    assert!(result["draws"] == 3 && result["moves"] == 30 && result["elo"] == 0.0, "{result}");
}

#[test]
fn a_tournament_pairs_everyone_and_goes_on_past_a_broken_bot() {
    let arena = Arena::new();
    let line = "stratego tournament ucc:false random heuristic --games 6 --rules duel --seed 1";
    let result = arena.json(&format!("{line} --threads 1"));
    assert_eq!(result, arena.json(&format!("{line} --threads 3")));
    let standings = result["standings"].as_array().unwrap();
    let column =
        |key: &str| standings.iter().map(|row| row[key].as_f64().unwrap()).collect::<Vec<_>>();
    assert!(result["games"] == 18 && column("points").iter().sum::<f64>() == 18.0);
    assert!(column("elo").is_sorted_by(|a, b| a + 1e-6 >= *b));
    assert!(
        standings[2]["player"] == "ucc:false" && standings[2]["forfeits"] == json!({ "exit": 12 })
    );
    assert!(arena.run(line).out.contains("ucc:false forfeited 12 games by exit"));
}

#[test]
fn mistakes_are_refused_before_any_game() {
    let arena = Arena::new();
    arena.write("plain", "");
    for (line, message) in [
        ("match randon random", "did you mean `random`"),
        ("match plugin:gone.so random", "cannot open gone.so"),
        ("match ucc:./gone random", "there is no program ./gone"),
        ("match ucc:./plain random", "not executable"),
        ("match plain random", "write `plugin:plain`"),
        ("match human human", "only one `human`"),
        ("match random random --rules isg", "did you mean `isf`"),
        ("match random random --games 0", "--games"),
        ("match random random --time-limit NaN", "expected seconds"),
        ("match random random --results gone/games", "cannot write"),
        ("tournament random", "2 values required"),
        ("100 2 plain", "MAX_MOVES 2 LIB.so LIB.so"),
        ("0 1 plain", "MAX_MOVES"),
        ("macth", "did you mean `match`"),
    ] {
        let ran = arena.run(&format!("stratego {line}"));
        assert!(
            ran.status == 2 && ran.out.is_empty() && ran.err.contains(message),
            "{line}: {}",
            ran.err
        );
    }
}

#[test]
fn the_replays_of_an_earlier_match_are_not_replaced() {
    let arena = Arena::new();
    let line =
        |seed| format!("stratego match random random --max-moves 5 --replays r --seed {seed}");
    let first = || std::fs::read(arena.path("r/game-0001.replay")).unwrap();
    arena.json(&line(1));
    let kept = first();
    assert_eq!(arena.command(&line(2)).output().unwrap().status.code(), Some(2));
    assert_eq!(first(), kept);
}

#[test]
fn our_bot_learns_the_army_under_rules_that_are_no_preset() {
    let arena = Arena::new();
    let bot = format!("ucc:{} stratego bot random", env!("CARGO_BIN_EXE_tickwright"));
    let seats = format!(r#"red: (player: {bot:?}), blue: (player: "random")"#);
    arena.write("odd.ron", &format!(r#"Stratego(rules: "barrage", two_squares: "off", {seats})"#));
    assert_eq!(arena.json("run odd.ron --seed 1 --ticks 3")["reason"], "stopped early");
}
