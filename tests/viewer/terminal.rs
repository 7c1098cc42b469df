//! The real binary, in a real pseudo-terminal.

#[path = "pty.rs"]
mod pty;

use std::{os::unix::process::ExitStatusExt, process::Command, thread::sleep, time::Duration};

use pty::Pty;
use tickwright_render::{App, Event, Flow, HostOptions, Screen};

const SOLAR: &str = "scenarios/battle/solar.ron --seed 1";
const FRAME_END: &str = "\x1b[?2026l";

fn plain(mut command: Command) -> Command {
    command.current_dir(env!("CARGO_MANIFEST_DIR")).env("TERM", "xterm-256color");
    command.env_remove("NO_COLOR").env_remove("COLORTERM").env_remove("WT_SESSION");
    command
}

fn view(line: &str) -> Command {
    let mut command = plain(Command::new(env!("CARGO_BIN_EXE_tickwright")));
    command.arg("view").args(shlex::split(line).unwrap());
    command
}

fn start(command: Command) -> Pty {
    let mut pty = Pty::start(command, 100, 30);
    pty.expect("\x1b[?1049h").expect(FRAME_END);
    assert!(!pty.is_cooked());
    pty
}

/// The mouse is off, lines wrap, and the usual screen and the cursor are back.
#[track_caller]
fn assert_restored(pty: &mut Pty) {
    pty.expect("\x1b[?1000l").expect("\x1b[?7h").expect("\x1b[?1049l").expect("\x1b[?25h");
    assert!(pty.is_cooked());
}

#[test]
fn quitting_restores_the_terminal() {
    for keys in ["q", "\x03", " b\x03"] {
        let mut pty = start(view(SOLAR));
        assert_restored(pty.type_text(keys));
        assert_eq!(pty.wait().code(), Some(0), "{keys:?}");
    }
}

#[test]
fn a_signal_restores_the_terminal_and_then_ends_it() {
    for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
        let mut pty = start(view(&format!("{SOLAR} --play")));
        assert_restored(pty.signal(signal));
        assert_eq!(pty.wait().signal(), Some(signal));
    }
}

#[test]
fn suspending_gives_the_terminal_back_until_it_is_continued() {
    let mut pty = start(view(SOLAR));
    pty.type_text("\x1a").expect("\x1b[?1049l");
    // It may not have stopped yet, and then one signal would be lost.
    while {
        sleep(Duration::from_millis(50));
        pty.signal(libc::SIGCONT).is_cooked()
    } {}
    assert_restored(pty.expect("\x1b[?1049h").expect("Teams").type_text("q"));
}

/// Runs only as the child of the next test.
#[test]
#[ignore = "it takes the terminal over"]
fn an_app_that_panics() {
    struct Fragile;
    impl App for Fragile {
        fn title(&self) -> String {
            String::new()
        }
        fn event(&mut self, _: Event) -> Flow {
            panic!("the app broke")
        }
        fn draw(&mut self, _: &mut Screen) {}
    }
    if std::env::var_os("IS_PTY_CHILD").is_some() {
        tickwright_render::run(Fragile, &HostOptions::default()).unwrap();
    }
}

#[test]
fn a_panic_restores_the_terminal_and_is_told_afterwards() {
    let mut command = plain(Command::new(std::env::current_exe().unwrap()));
    command.args(["an_app_that_panics", "--ignored", "--nocapture"]).env("IS_PTY_CHILD", "1");
    let mut pty = start(command);
    assert_restored(pty.type_text("x"));
    assert!(!pty.expect("the app broke").wait().success());
}

#[test]
fn it_follows_the_size_of_the_terminal_down_to_one_character() {
    let mut pty = start(view(SOLAR));
    pty.resize(1, 1).expect("\x1b[2J").expect(FRAME_END);
    pty.resize(20, 3).expect("\x1b[2J").expect("tick 0");
    pty.resize(120, 40).expect("Teams").expect("\x1b[40;1H");
    assert_restored(pty.type_text("q"));
}

#[test]
fn real_keys_and_clicks_reach_it() {
    let mut pty = start(view(&format!("{SOLAR} --tick 2 --entity 0.hp")));
    pty.type_text("w").expect("361");
    pty.type_text("\x1b[D").expect(FRAME_END).type_text("q").expect(FRAME_END);
    // A click on the last button, which is `quit`.
    assert_restored(pty.type_text("\x1b[<0;97;30M"));
}

#[test]
fn the_environment_chooses_the_colours() {
    for (name, value, wanted) in [
        ("COLORTERM", "truecolor", [true, false]),
        ("COLORTERM", "", [false, true]),
        ("NO_COLOR", "1", [false; 2]),
    ] {
        let mut command = view(SOLAR);
        command.env(name, value);
        let output = String::from_utf8_lossy(&start(command).output).into_owned();
        assert_eq!(
            [";38;2;", ";38;5;"].map(|code| output.contains(code)),
            wanted,
            "{name}={value}"
        );
        assert!(output.contains("● ") && output.contains("■ "), "teams differ in shape");
    }
}

#[test]
fn names_cannot_send_the_terminal_commands() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a\x1b]0;file\x07.ron");
    let name = r"\u{1b}]0;name\u{7}\u{9b}5i\u{202e}\r";
    let units = |x| format!(r#"units: [(monster: "{name}", count: 2, at: ({x}, 0, 0))]"#);
    let text = format!(
        r#"Battle(seed: 1, teams: [(name: "{name}", {}), (name: "{name}2", {})], monsters: {{"{name}":
            (hp: 9, armor: 1, speed: 5, melee: (name: "{name}", bonuses: [9], damage: "1d6"))}})"#,
        units(0),
        units(5)
    );
    std::fs::write(&path, text).unwrap();
    let mut command = view("");
    command.arg(path);
    let mut pty = start(command);
    for keys in [".", "e", "w", "q", "\r", "q", "\t", "\t", "\t", "\t", "\t", "]", "\x1b[F"] {
        pty.type_text(keys);
        sleep(Duration::from_millis(20));
    }
    assert_restored(pty.type_text("\x03"));
    let output = String::from_utf8(pty.output.clone()).unwrap();
    assert!(output.contains(r"\u{1b}]0;name"), "they are shown, escaped");
    for command in ["\x1b]", "\x07", "\u{9b}", "\u{202e}", "\r"] {
        assert!(!output.contains(command), "{command:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_paused_viewer_does_not_run_at_all() {
    let pty = start(view("replays/battle/solar.replay"));
    let is_still = |_| {
        let before = pty.processor_time();
        sleep(Duration::from_millis(600));
        before.is_some() && pty.processor_time() == before
    };
    assert!((0..50).any(is_still));
}

#[test]
fn what_cannot_be_shown_is_refused_in_words() {
    let refusals = [
        (SOLAR, "standard output is not a terminal"),
        ("replays/battle/solar.replay --seed 2", "`--seed` cannot change a replay"),
        ("replays/battle/solar.replay --tick 999", "there is no tick 999"),
        ("replays/battle/solar.replay --break 'any(hq < 1)'", "did you mean `hp`?"),
        ("replays/battle/solar.replay --side red", "this game hides nothing"),
        ("replays/battle/solar.replay --speed 0", "from 0.1"),
        ("scenarios/stratego/random.ron --set 'red.player=\"human\"' --tick 1", "use `play`"),
        ("missing.replay", "missing.replay"),
    ];
    for (line, wanted) in refusals {
        let output = view(line).output().unwrap();
        let told = String::from_utf8(output.stderr).unwrap();
        assert!(told.contains(wanted), "{line}: {told}");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{line}");
    }
    let mut command = view(SOLAR);
    command.env("TERM", "dumb");
    assert_eq!(Pty::start(command, 80, 24).expect("cannot move its cursor").wait().code(), Some(2));
}
