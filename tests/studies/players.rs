//! Runs of one bot are never put together with those of another of the same name.

use crate::support::{assert_refused, sandbox};

const CHANGED: &str = "its data or a player has changed";

#[test]
fn a_changed_stratego_bot_makes_another_study() {
    let sandbox = sandbox();
    // Each forfeits at once, so that only its file tells the versions apart.
    for (file, player) in [("bot.sh", "ucc:sh bot.sh"), ("bot.so", "plugin:bot.so")] {
        let scenario = format!(r#"Stratego(red: (player: "{player}"), blue: (player: "random"))"#);
        sandbox.write("game.ron", scenario);
        let sweep = |flags: &str| format!("sweep game.ron --seeds 0..2 {flags}");
        match file {
            "bot.so" => sandbox.write(file, b"\0one"),
            _ => sandbox.write(file, "exit 0\n"),
        }
        sandbox.run(0, &sweep(&format!("--shard 1/2 --totals {file}.1")));
        sandbox.write(file, [&sandbox.read(file)[..], b"\n"].concat());
        sandbox.run(0, &sweep("--shard 2/2 --out 2"));
        assert_refused(&sandbox, &format!("merge {file}.1 2"), CHANGED);
        assert_refused(&sandbox, &sweep(&format!("--shard 1/2 --totals {file}.1")), CHANGED);
        assert_refused(&sandbox, &sweep(&format!("--out {file}")), "would replace");
    }
}

#[cfg(feature = "lua")]
#[test]
fn so_does_a_changed_script_at_any_point_but_not_its_line_ends() {
    let sandbox = sandbox();
    let shard = |number: u8| {
        let vary = "--vary teams.0.player=stock,lua:kite.lua --set max_ticks=2";
        sandbox.run(
            0,
            &format!("sweep kiting.ron {vary} --seeds 0..2 --shard {number}/2 --out {number}"),
        );
    };
    shard(1);
    sandbox.write("kite.lua", sandbox.text("kite.lua").replace('\n', "\r\n"));
    shard(2);
    sandbox.run(0, "merge 1 2");
    sandbox.write("kite.lua", sandbox.text("kite.lua").replace("21 + bonus", "20 + bonus"));
    shard(2);
    assert_refused(&sandbox, "merge 1 2", CHANGED);
}

#[test]
fn totals_are_not_resumed_once_what_a_bot_imports_has_changed() {
    let sandbox = sandbox();
    sandbox.write(
        "game.ron",
        r#"Stratego(max_ticks: 9, red: (player: "ucc:sh bot.sh"), blue: (player: "random"))"#,
    );
    sandbox.write("bot.sh", ". ./brain.sh\n");
    let bot = format!("exec '{}' stratego bot random\n", env!("CARGO_BIN_EXE_tickwright"));
    sandbox.write("brain.sh", bot);
    let line = "sweep game.ron --seeds 0..1 --totals totals";
    sandbox.run(0, line);
    sandbox.write("brain.sh", "exit 0\n");
    assert_refused(&sandbox, line, "seed 0 now gives another result");
}
