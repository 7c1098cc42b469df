//! The Tab key.

use crate::computer;

#[test]
fn completes_commands_and_paths() {
    let shell = computer();
    for (typed, insert, choices) in [
        ("gr", "ep ", ""),
        ("ls | so", "rt ", ""),
        ("man hi", "story ", ""),
        ("rm", "", "rm rmdir"),
        ("he", "", "head help"),
        ("cat n", "otes.txt ", ""),
        ("cat m", "", "mail/ my plan.txt"),
        ("cd m", "ail/", ""),
        ("cat my", r"\ plan.txt ", ""),
        (r"cat my\ p", "lan.txt ", ""),
        ("cat 'my", " plan.txt' ", ""),
        ("cat /s", "rv/", ""),
        ("cat /srv/", "code.txt ", ""),
        ("cat ../ada/n", "otes.txt ", ""),
        ("cat ~/n", "otes.txt ", ""),
        ("cd ..", "/", ""),
        ("echo a >n", "otes.txt ", ""),
        ("< n", "otes.txt ", ""),
        ("cat /root/", "", ""),
        ("cat zebra", "", ""),
    ] {
        let completion = shell.complete(typed);
        assert_eq!(
            (&*completion.insert, &*completion.choices.join(" ")),
            (insert, choices),
            "{typed}"
        );
    }
}

#[test]
fn several_choices_give_what_they_share() {
    let mut shell = computer();
    shell.run("touch lettre-é lettre-è");
    let completion = shell.complete("cat l");
    assert_eq!((&*completion.insert, completion.choices.len()), ("ettre-", 2));
}

#[test]
fn a_completed_name_names_its_file() {
    for sign in (' '..='~').filter(|&sign| sign != '/') {
        let mut shell = computer();
        shell
            .mount_file(
                &format!("/home/ada/x{sign}y"),
                "found\n",
                tickwright_shell::Access::Writable,
            )
            .unwrap();
        for typed in ["cat x", "cat 'x", "cat \"x"] {
            let line = format!("{typed}{}", shell.complete(typed).insert);
            assert_eq!(shell.run(&line).screen, "found\n", "{line}");
        }
    }
}
