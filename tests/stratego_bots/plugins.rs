//! `plugin:FILE.so`, and our own plugin.

use serde_json::json;

use crate::Arena;

fn assert_forfeits(definition: &str, flags: &str, fault: &str, reason: &str) {
    let arena = Arena::new();
    arena.plugin("bad.so", &[definition]);
    arena.assert_forfeits("plugin:bad.so", flags, fault, reason);
}

#[test]
fn a_crash_in_any_call_forfeits() {
    assert_forfeits("ON_LOAD=abort()", "", "crash", "SIGABRT while loading");
    assert_forfeits("ON_SETUP=raise(SIGFPE)", "", "crash", "SIGFPE in StartGame");
    assert_forfeits("ON_MOVE=*(volatile int *)8 = 1", "", "crash", "SIGSEGV in NextMove");
    assert_forfeits(
        "ON_FIGHT=assert(moves < 0)",
        "",
        "crash",
        "SIGABRT in AttackResult; last printed",
    );
}

#[test]
fn the_line_printed_just_before_a_crash_is_in_the_reason() {
    assert_forfeits(
        "ON_MOVE=puts(\"so long\"), raise(SIGSEGV)",
        "",
        "crash",
        "last printed: so long",
    );
}

#[test]
fn a_hang_forfeits() {
    assert_forfeits("ON_MOVE=pause()", "--time-limit 1500ms", "timeout", "no answer within 1.5s");
}

#[test]
fn leaving_flooding_and_writing_to_the_channel_forfeit() {
    assert_forfeits("ON_MOVE=exit(0)", "", "exit", "status 0 in NextMove");
    assert_forfeits("ON_MOVE=for (;;) printf(\"%999d\", 1)", "", "flood", "over 8 MiB in NextMove");
    let scribble = "ON_MOVE=for (int fd = 0; fd < 256; fd++) write(fd, \"hi\\n\", 3)";
    assert_forfeits(scribble, "", "protocol", "wrote `hi` to the host's channel");
}

#[test]
fn what_cannot_be_loaded_forfeits() {
    assert_forfeits("NO_PENALTY", "", "start", "lacks the function Penalty");
    let arena = Arena::new();
    arena.write("text.so", "text");
    arena.assert_forfeits("plugin:text.so", "", "start", "text.so");
    let result = arena.json("stratego match plugin:text.so plugin:text.so");
    assert_eq!(result["draws"], 2);
    assert_eq!(result["forfeits"], json!({ "first": { "start": 2 }, "second": { "start": 2 } }));
}

#[test]
fn a_bad_setup_forfeits() {
    assert_forfeits("ON_SETUP=setup[3][0] = EPflag", "", "bad-setup", "flag 2 (not 1)");
    assert_forfeits("ON_SETUP=setup[1][2] = -7", "", "bad-setup", "boardInit[1][2] is -7");
}

#[test]
fn a_bad_move_costs_what_the_rules_say() {
    let arena = Arena::new();
    arena.plugin("bad.so", &["ON_MOVE=move.end.line = 2147483647"]);
    let refused = |flags| {
        let result = arena.assert_forfeits("plugin:bad.so", flags, "illegal-move", "off-board");
        result["refused"]["first"].clone()
    };
    assert_eq!(refused("--rules isf"), 2);
    assert_eq!(refused("--rules course --bot-logs logs"), 6);
    let calls =
        format!("StartMatch\nStartGame 3\n{}EndGame\nEndMatch\n", "NextMove\nPenalty\n".repeat(3));
    let log = arena.read("logs/game-0002-blue.log");
    assert!(calls.lines().eq(log.lines().filter(|line| !line.starts_with("Attack"))), "{log}");
}

#[test]
fn the_habits_of_real_plugins_cost_nothing() {
    let arena = Arena::new();
    let habits = "ON_MOVE=assert(sizeof *state == 888 && state->blueOut[11] == 0 && getchar() == EOF); \
        memset((void *)state, 255, 900)";
    arena.plugin("odd.so", &[habits, "ON_END=abort()"]);
    let result = arena.json("stratego match plugin:odd.so plugin:odd.so --seed 1 --max-moves 20");
    assert_eq!((&result["endings"], &result["moves"]), (&json!({ "move-limit": 2 }), &json!(80)));
}

#[test]
fn both_sides_hear_of_each_fight_from_their_own_side_and_see_no_enemy_rank() {
    let arena = Arena::new();
    let look = "ON_MOVE=int left = 0; \
        for (int i = 0; i < 100; i++) { SBox box = state->board[i / 10][i % 10]; \
            assert((box.content == own) == (box.piece != EPnone)); left += box.content == ECred; } \
        for (int i = 0; i < 11; i++) left += state->redOut[i]; \
        assert(left == 40 && (moves > 1 || state->board[0][0].content == own))";
    arena.plugin("a.so", &[look]);
    let result = arena.json("stratego 150 2 a.so a.so --seed 1 --bot-logs logs");
    assert_eq!(result["forfeits"], json!({ "first": {}, "second": {} }), "{result}");
    let [red, blue] = ["red", "blue"].map(|colour| {
        let log = arena.read(&format!("logs/game-0001-{colour}.log"));
        let fights = log.lines().filter_map(|line| line.strip_prefix("AttackResult "));
        let numbers = |fight: &str| fight.split(' ').map(|n| n.parse().unwrap()).collect();
        fights.map(numbers).collect::<Vec<Vec<i32>>>()
    });
    let turned = |f: &Vec<i32>| vec![9 - f[3], 9 - f[4], f[5], 9 - f[0], 9 - f[1], f[2]];
    assert!(red.len() > 5);
    assert_eq!(red, blue.iter().map(turned).collect::<Vec<_>>());
}

#[test]
fn the_example_seeds_from_the_clock_yet_its_games_differ_and_repeat() {
    let arena = Arena::new();
    let strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-Wl,-z,relro,-z,now"];
    arena.compile("example.so", "plugins/stratego/example.c", strict.map(str::to_owned));
    let [first, again] = [1, 3].map(|threads| {
        let flags = format!("--games 4 --seed 5 --threads {threads} --results {threads}.jsonl");
        arena.json(&format!("stratego 100 2 example.so example.so {flags}"));
        arena.json_lines(&format!("{threads}.jsonl"))
    });
    assert_eq!(first, again);
    assert!((1..4).all(|game| first[game]["hash"] != first[game - 1]["hash"]));
    assert_eq!(first[0]["names"]["red"], "Example");
    assert_eq!(first[0]["refused"], json!({ "red": 0, "blue": 0 }));
}

#[test]
fn our_plugin_plays_the_very_games_of_the_player_in_it() {
    let arena = Arena::new();
    let built = std::env::current_exe().unwrap().with_file_name("libtickwright_stratego_plugin.so");
    std::os::unix::fs::symlink(built, arena.path("ours.so")).unwrap();
    arena.plugin("clumsy.so", &["ON_MOVE=if (moves % 40 == 1) move.end = move.start"]);
    for (opponent, rules) in
        [("random", "isf"), ("heuristic", "gravon"), ("plugin:clumsy.so", "course")]
    {
        let [inside, outside] = ["heuristic", "plugin:ours.so"].map(|player| {
            let flags =
                format!("--rules {rules} --max-moves 300 --seed 2 --results {rules}{player}");
            arena.json(&format!("stratego match {player} {opponent} {flags}"));
            let games = arena.json_lines(&format!("{rules}{player}"));
            games.iter().map(|game| game["hash"].clone()).collect::<Vec<_>>()
        });
        assert_eq!(inside, outside, "{rules}");
    }
    let barrage = arena.json("stratego match plugin:ours.so random --rules barrage --seed 2");
    assert_eq!(barrage["forfeits"]["first"], json!({}));
}

#[test]
fn scenarios_name_bots_and_their_replays_verify_without_them() {
    let arena = Arena::new();
    arena.write("in/bot.sh", "exec \"$TICKWRIGHT\" stratego bot random");
    arena.plugin("in/a.so", &[]);
    let sides = r#"red: (player: "plugin:a.so"), blue: (player: "ucc:sh bot.sh")"#;
    arena.write("in/game.ron", &format!("Stratego(max_moves: 30, {sides})"));
    assert_eq!(arena.json("run in/game.ron --seed 1 --record game.replay")["ticks"], 61);
    let [one, three] =
        [1, 3].map(|n| arena.json(&format!("sweep in/game.ron --seeds 0..5 --threads {n}")));
    assert_eq!((&one["mean_ticks"], &one["hash"]), (&json!(61.0), &three["hash"]));
    std::fs::remove_dir_all(arena.path("in")).unwrap();
    assert_eq!(arena.json("verify game.replay")["ok"], true);
}
