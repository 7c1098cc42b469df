//! Output, exit status and the resulting tree must be those of real Bash and GNU tools.

use tickwright_shell::Access::{Private, ReadOnly, Writable};

use crate::{
    bash::{Bash, Entry, Verdict, say_skipped},
    generate::Generator,
};

const TREE: [Entry; 17] = [
    ("a.txt", Some("apple\nBanana\ncherry pie\napple\n\n  date 42\n"), Writable),
    ("b.txt", Some("no final newline\nfoo.bar foo_bar a+b (x) [y]"), Writable),
    (
        "nums",
        Some("10 ten\n9 nine\n-3 minus\n2.50 b\n2.5 a\n007 bond\n 8\teight\nx\n-0\n1\n1\n100\n"),
        Writable,
    ),
    ("list.csv", Some("kim,30,red\nal,4,Blue\nbo,30,green\nal,12\n,,\n"), Writable),
    ("empty", Some(""), Writable),
    ("code.b64", Some("aGVsbG8g\nd29ybGQK\n"), Writable),
    (".hidden", Some("secret\n"), Writable),
    ("my file", Some("spaced out\n"), Writable),
    ("docs", None, Writable),
    ("docs/a.txt", Some("inner apple\n"), Writable),
    ("docs/.plan", Some("plan\n"), Writable),
    ("docs/it's", Some("quote\n"), Writable),
    ("docs/old", None, Writable),
    ("docs/old/Z.log", Some("zebra\napple tree\n"), Writable),
    ("docs-2", None, Writable),
    ("docs-2/docs", Some("a file\n"), Writable),
    ("void", None, Writable),
];

const PROTECTED: [Entry; 9] = [
    ("mine", Some("mine\n"), Writable),
    ("srv", None, ReadOnly),
    ("srv/code", Some("1234\n"), ReadOnly),
    ("srv/shadow", Some("hush\n"), Private),
    ("srv/usb", None, Writable),
    ("srv/usb/note", Some("note\n"), Writable),
    ("srv/vault", None, Private),
    ("srv/vault/key", Some("key\n"), ReadOnly),
    ("srv/big", Some(include_str!("../../src/manual.txt")), ReadOnly),
];

/// One case a line. ` ⏎ ` separates the lines of a longer session.
fn assert_cases_agree(bash: &Bash, tree: &[Entry], cases: &str) {
    let mut faults = Vec::new();
    for case in cases.lines().filter(|case| !case.is_empty()) {
        match bash.compare(tree, &case.split(" ⏎ ").collect::<Vec<_>>()) {
            Verdict::Same => {}
            Verdict::Refused(screen) => faults.push(format!("$ {case}\n  refused: {screen}")),
            Verdict::Differs(how) => faults.push(how),
        }
    }
    assert!(faults.is_empty(), "{} cases differ:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn syntax_agrees() {
    let Some(bash) = Bash::new() else { return };
    assert_cases_agree(&bash, &TREE, include_str!("cases/syntax.txt"));
}

#[test]
fn text_commands_agree() {
    let Some(bash) = Bash::new() else { return };
    assert_cases_agree(&bash, &TREE, include_str!("cases/text.txt"));
}

#[test]
fn file_commands_agree() {
    let Some(bash) = Bash::new() else { return };
    assert_cases_agree(&bash, &TREE, include_str!("cases/files.txt"));
}

#[test]
fn protected_files_are_as_another_users() {
    match Bash::new() {
        Some(bash) if bash.is_root => {
            assert_cases_agree(&bash, &PROTECTED, include_str!("cases/protected.txt"))
        }
        _ => say_skipped("only root can make another user's files"),
    }
}

/// `SHELL_SEEDS=20000` tries more.
#[test]
fn generated_lines_agree() {
    let Some(bash) = Bash::new() else { return };
    let seeds = std::env::var("SHELL_SEEDS").map_or(600, |seeds| seeds.parse().unwrap());
    let (mut faults, mut refused) = (Vec::new(), 0);
    for seed in 0..seeds {
        match bash.compare(&TREE, &[&Generator::new(seed).line()]) {
            Verdict::Same => {}
            Verdict::Refused(_) => refused += 1,
            Verdict::Differs(how) => faults.push(format!("seed {seed}: {how}")),
        }
    }
    println!("{seeds} lines, of which {refused} were refused");
    assert!(faults.is_empty(), "{} lines differ:\n{}", faults.len(), faults.join("\n"));
    assert!(refused * 5 < seeds, "{refused} of {seeds} lines were refused, and so not compared");
}
