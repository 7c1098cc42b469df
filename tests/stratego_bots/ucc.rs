//! `ucc:COMMAND` and `stratego bot`.

use crate::{Arena, RED_SETUP};

fn assert_forfeits(script: &str, flags: &str, fault: &str, reason: &str) {
    let arena = Arena::new();
    arena.write("bot.sh", &script.replace("SETUP", RED_SETUP));
    arena.assert_forfeits("'ucc:sh bot.sh'", &format!("--games 1 {flags}"), fault, reason);
}

#[test]
fn a_bot_that_ends_forfeits() {
    assert_forfeits("true", "", "exit", "status 0 at the setup");
    assert_forfeits(
        "SETUP; echo oops >&2; exit 3",
        "",
        "exit",
        "status 3 on its move; last printed: oops",
    );
    assert_forfeits("SETUP; kill -SEGV $$", "", "crash", "SIGSEGV on its move");
    assert_forfeits("SETUP; sleep 99 & exit 4", "", "exit", "status 4");
}

#[test]
fn silence_half_a_line_and_a_closed_output_forfeit() {
    assert_forfeits("SETUP; sleep 99", "--time-limit 0.2", "timeout", "within 200ms on its move");
    assert_forfeits("SETUP; printf '0 3 DOWN'; sleep 99", "--time-limit 1", "timeout", "no end");
    assert_forfeits("SETUP; exec sleep 99 >&-", "--time-limit 1", "exit", "closed its output");
}

#[test]
fn a_flood_forfeits() {
    assert_forfeits("yes", "", "flood", "`y` is not a row");
    assert_forfeits("SETUP; cat /dev/zero", "", "flood", "a line of over 4096 bytes");
    assert_forfeits("SETUP; yes >&2", "", "flood", "over 8 MiB");
}

#[test]
fn bad_answers_forfeit() {
    assert_forfeits("echo hello", "", "bad-setup", "`hello` is not a row");
    assert_forfeits("for y in 0 1 2 3; do echo 9999999999; done", "", "bad-setup", "scout 40");
    assert_forfeits("SETUP; printf 'think\\033\\377\\n'", "", "protocol", "is not a move");
    assert_forfeits("SETUP; echo 0 0 DOWN", "", "illegal-move", "immobile");
    assert_forfeits("SETUP; echo 0 3 LEFT 2147483647", "", "illegal-move", "off-board");
    assert_forfeits("SETUP; echo NO_MOVE", "", "illegal-move", "nobody may pass");
}

#[test]
fn both_bots_hear_the_protocol_to_the_letter() {
    let arena = Arena::new();
    let red = "FBBBBBBs12\n3344455556\n6667777888\n9999889999\n";
    let blue = "8999998999\n6667777888\n3344455556\nFBBBBBBs12\n";
    arena.write("red", &format!("{red}0 3 DOWN 3\r\nSURRENDER\n"));
    arena.write("blue", &format!("{blue}9 6 UP 1\n"));
    arena.write("bot.sh", "cat $1; exec cat 3>&1 >$1.heard");
    let result = arena.json("stratego match 'ucc:sh bot.sh red' 'ucc:sh bot.sh blue' --games 1");
    assert_eq!(result["endings"]["resignation"], 1, "{result}");

    let (lake, full) = ("..++..++..\n", "##########\n");
    let quit = "QUIT ucc:sh_bot.sh_red RED SURRENDER 2 146 148\n";
    let (red_after, three) = (red.replace("\n9999", "\n.999"), full.repeat(3));
    assert_eq!(
        arena.read("red.heard"),
        format!(
            "RED ucc:sh_bot.sh_blue 10 10\nSTART\n{red}{lake}{lake}{full}{three}0 3 DOWN 3 DIES 9 8\n\
             9 6 UP OK\n{red_after}{lake}..++..++.#\n#########.\n{three}{quit}"
        )
    );
    assert_eq!(
        arena.read("blue.heard"),
        format!(
            "BLUE ucc:sh_bot.sh_red 10 10\n0 3 DOWN 3 DIES 9 8\n{three}.#########\n{lake}{lake}{blue}\
             9 6 UP 1 OK\n{quit}"
        )
    );
}

#[test]
fn our_bot_plays_the_very_games_of_the_player_in_it() {
    let arena = Arena::new();
    arena.write("bot.sh", "exec \"$TICKWRIGHT\" stratego bot heuristic");
    for rules in ["ucc", "isf", "duel"] {
        let [inside, outside] = ["heuristic", "'ucc:sh bot.sh'"].map(|player| {
            let flags = format!("--rules {rules} --max-moves 300 --seed 3 --results games");
            arena.json(&format!("stratego match {player} random {flags}"));
            let games = arena.json_lines("games");
            games.iter().rev().take(2).map(|game| game["hash"].clone()).collect::<Vec<_>>()
        });
        assert_eq!(inside, outside, "{rules}");
    }
}

#[test]
fn our_bot_leaves_when_told_and_names_a_bad_line() {
    let arena = Arena::new();
    let ran = arena.run_with("stratego bot random", "BLUE a name 10 10\r\nQUIT\r\n");
    assert_eq!((ran.status, ran.out.len()), (0, 44));
    let ran = arena.run_with("stratego bot random", "RED other 10 10\nSTART\nshort\n");
    assert_eq!(ran.status, 2);
    assert!(ran.err.contains("standard input:3") && ran.err.contains("10 squares"), "{}", ran.err);
}
