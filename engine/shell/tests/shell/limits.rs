//! What is refused, and the limits.

use tickwright_shell::{Access, MAX_FILE_BYTES, MAX_LINE_BYTES};

use crate::{computer, generate::Generator};

#[test]
fn what_is_unsupported_is_refused_aloud_and_ends_the_line() {
    for line in [
        "echo $(pwd)",
        "echo `pwd`",
        "echo $PATH",
        "echo $1",
        "echo $'a'",
        "x=1",
        "echo {a,b}",
        "echo {1..3}",
        "echo !!",
        "echo hi!;",
        "mkdir -p a/b; cp -r a/b a mail",
        "echo \"a!b\"",
        "(ls)",
        "ls & ls",
        "cat << END",
        "echo ~root",
        "if true",
        "ls 3> x",
        "export A",
        "ls -t",
        "ls --color",
        "rm -i notes.txt",
        "cat",
        "grep a",
        "tail -f notes.txt",
        r"grep '\(a\)\1' notes.txt",
        r"grep '\d' notes.txt",
        "find . -delete",
        "sort -k1.2 notes.txt",
        "cp -r mail mail/copy",
        "rm -r ~",
        "echo \x1b",
    ] {
        let mut shell = computer();
        let reply = shell.run(&format!("{line} 2>/dev/null || touch after; touch after"));
        assert!(reply.refused && reply.screen.contains("not supported"), "{line}: {reply:?}");
        assert_eq!(reply.status, 2, "{line}");
        assert!(!shell.exists("/home/ada/after") && shell.exists("/home/ada/notes.txt"), "{line}");
    }
}

#[test]
fn an_unfinished_line_runs_nothing() {
    for end in ["'a", "\"a", "a\\", "a |", "a &&", "${a"] {
        let mut shell = computer();
        assert!(shell.run(&format!("touch x; echo {end}")).screen.contains("unfinished"), "{end}");
        assert!(!shell.exists("/home/ada/x"));
    }
}

#[test]
fn files_stop_growing_and_the_disk_fills() {
    let mut shell = computer();
    shell.mount_file("/big", &"x".repeat(MAX_FILE_BYTES), Access::ReadOnly).unwrap();
    assert_eq!(
        shell.run("cp /big a; echo more >> a").screen,
        "bash: echo: write error: File too large\n"
    );
    let copies: String = (0..15).map(|copy| format!("cp a {copy};")).collect();
    assert_eq!(shell.run(&copies).screen, "cp: error writing '14': No space left on device\n");
    assert_eq!(shell.run("rm a; cp /big 14").status, 0);
}

#[test]
fn the_count_depth_and_names_of_files_are_limited() {
    let mut shell = computer();
    let too_long = "File name too long\n";
    assert!(shell.run(&format!("mkdir -p {}", "d/".repeat(40))).screen.ends_with(too_long));
    assert!(shell.run("mv d mail").screen.ends_with(too_long));
    assert!(shell.run(&format!("touch {}", "n".repeat(256))).screen.ends_with(too_long));
    let full = (0..12).any(|_| {
        shell.run("mv mail x; mkdir mail; cp -r x mail/a; mv x mail/b").screen.contains("No space")
    });
    assert!(full);
    // The story can still add its files.
    shell.mount_file("/media/usb/plan", "go\n", Access::Writable).unwrap();
    assert_eq!(shell.run("cat /media/usb/plan").screen, "go\n");
}

#[test]
fn costly_lines_are_cut_short() {
    let mut shell = computer();
    shell.mount_file("/big", &"x".repeat(MAX_FILE_BYTES), Access::ReadOnly).unwrap();
    for (line, message) in [
        ("a".repeat(MAX_LINE_BYTES + 1), "at most 4096 bytes"),
        ("cat /big /big /big /big /big | wc".into(), "bytes of output"),
        (format!("echo /{}*", "*/../".repeat(20)), "at most 10000 words"),
        ("grep -E '(x{999}){999}' /big".into(), "so large"),
        (format!("grep -E '{}x{}' /big", "(".repeat(999), ")".repeat(999)), "so large"),
        ("grep -E 'x{999}y' /big".into(), "too much work"),
        ("cat /big > /dev/null;".repeat(100), "too much work"),
        (format!("find . {} -empty", "! ".repeat(999)), "so deep"),
    ] {
        let reply = shell.run(&line);
        assert!(reply.refused && reply.screen.contains(message), "{line}: {}", reply.screen);
    }
}

#[test]
fn no_file_can_command_the_real_terminal() {
    let screen = computer().run(r"echo -e '\e[2J\a\r\xff\xc2\x9b\tx'").screen;
    assert_eq!(screen, "\u{fffd}[2J\u{fffd}\u{fffd}\u{fffd}\u{fffd}        x\n");
}

#[test]
fn mangled_lines_never_panic() {
    let mut shell = computer();
    for seed in 0..3000 {
        let mut line: Vec<char> = Generator::new(seed).line().chars().collect();
        let at = seed as usize * 7 % line.len();
        line[at] = "é/'\"\\[]-$*{(. ".chars().cycle().nth(seed as usize % 14).unwrap();
        let line = String::from_iter(line);
        shell.complete(&line);
        let reply = shell.run(&line);
        assert!(!reply.screen.contains(|c: char| c.is_control() && c != '\n'), "{line}");
    }
    assert_eq!(shell.read("/srv/code.txt").unwrap(), "1234\n");
}
