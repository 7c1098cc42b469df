//! No process of a bot outlives its game or its host.

use std::{
    os::unix::process::{CommandExt, ExitStatusExt},
    path::Path,
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::Arena;

/// A plugin that starts a child, and a daemon in a session of its own. All three ignore polite
/// signals, and write their ids before the move goes on to `then`.
fn breeder(then: &str) -> Arena {
    let arena = Arena::new();
    let breed = format!(
        "ON_MOVE=if (moves == 1) {{ \
            signal(SIGINT, SIG_IGN); signal(SIGTERM, SIG_IGN); signal(SIGHUP, SIG_IGN); \
            int ends[2], child, daemon; pipe(ends); \
            if (!(child = fork())) {{ sleep(99); _exit(0); }} \
            if (!fork()) {{ \
                setsid(); \
                if (!(daemon = fork())) {{ sleep(99); _exit(0); }} \
                write(ends[1], &daemon, sizeof daemon); _exit(0); \
            }} \
            read(ends[0], &daemon, sizeof daemon); \
            FILE *ids = fopen(\"draft\", \"w\"); \
            fprintf(ids, \"%d %d %d\", getpid(), child, daemon); \
            fclose(ids); rename(\"draft\", \"ids\"); {then}; }}"
    );
    arena.plugin("breeder.so", &[&breed]);
    arena
}

const MATCH: &str = "stratego match plugin:breeder.so random --games 1 --max-moves 3 --seed 1";

fn survivors(arena: &Arena) -> usize {
    arena.read("ids").split(' ').filter(|id| Path::new("/proc").join(id).exists()).count()
}

fn wait_until(is_done: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_done() {
        assert!(started.elapsed() < Duration::from_secs(60));
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn nothing_outlives_a_game() {
    for (then, ending) in [("", "move-limit"), ("abort()", "crash")] {
        let arena = breeder(then);
        assert_eq!(arena.json(MATCH)["endings"][ending], 1);
        assert_eq!(survivors(&arena), 0);
    }
}

#[test]
#[expect(unsafe_code, reason = "a signal's action has no safe interface")]
fn nothing_outlives_an_interrupted_or_killed_host() {
    for (signal, to_group) in [(Signal::INT, true), (Signal::KILL, true), (Signal::KILL, false)] {
        let arena = breeder("sleep(99)");
        let mut command = arena.command(MATCH);
        // SAFETY: the closure makes one system call. It is needed because a shell that runs the
        // tests in the background has them ignore interrupts.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            })
        };
        let mut host = command.process_group(0).spawn().unwrap();
        wait_until(|| arena.path("ids").exists());
        assert_eq!(survivors(&arena), 3);
        let send = if to_group { kill_process_group } else { kill_process };
        send(Pid::from_child(&host), signal).unwrap();
        assert_eq!(host.wait().unwrap().signal(), Some(signal.as_raw()));
        wait_until(|| survivors(&arena) == 0);
    }
}
