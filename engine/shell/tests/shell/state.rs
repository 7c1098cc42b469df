//! Saving, mounting, protection and the manual.

use tickwright_shell::{Access, MAX_FILE_BYTES, Saved, Shell};

use crate::computer;

fn changed(before: &[String], after: &[String]) -> usize {
    (0..after.len()).filter(|&slot| before.get(slot) != after.get(slot)).count()
}

#[test]
fn a_line_rewrites_only_the_slots_of_what_it_changed() {
    let mut shell = computer();
    let mut saved = Saved::default();
    (0..600).for_each(|number| _ = shell.run(&format!("echo {number}")));
    shell.save(&mut saved);
    for (line, files) in
        [("ls", 0), ("touch a", 1), ("echo x >> a", 1), ("mv a b", 1), ("rm notes.txt", 1)]
    {
        let before = saved.clone();
        shell.run(line);
        shell.save(&mut saved);
        assert_eq!(changed(&before.files, &saved.files), files, "{line}");
        assert_eq!(changed(&before.history, &saved.history), 1, "{line}");
        assert_eq!(Shell::load("/home/ada", &saved).unwrap(), shell);
    }
    assert_eq!(shell.run("history 1").screen, "  606  history 1\n");
    assert_eq!(shell.history().len(), 500);
}

#[test]
fn a_damaged_state_is_an_error() {
    let mut saved = Saved::default();
    computer().save(&mut saved);
    for slot in ["x", "é /a", "fw a\n", "bw /a\n!", "fw /lost/a\n"] {
        let mut damaged = saved.clone();
        damaged.files.push(slot.into());
        assert!(Shell::load("/home/ada", &damaged).is_err(), "{slot}");
    }
    saved.folder = "/lost".into();
    assert!(Shell::load("/home/ada", &saved).is_err());
}

#[test]
fn a_protected_file_survives_even_in_the_players_own_folder() {
    let mut shell = computer();
    shell.mount_file("/home/ada/mail/clue", "heron\n", Access::ReadOnly).unwrap();
    for line in [
        "rm -rf mail",
        "mv mail/clue x",
        "mv mail post",
        "mv notes.txt mail/clue",
        "> mail/clue",
        "rm -rf /",
    ] {
        assert_eq!(shell.run(line).status, 1, "{line}");
        assert_eq!(shell.read("/home/ada/mail/clue").unwrap(), "heron\n");
    }
}

#[test]
fn a_mount_replaces_what_is_in_its_way() {
    let mut shell = computer();
    shell.run("mkdir -p letter/inner; touch usb; cd letter/inner");
    shell.mount_file("/home/ada/letter", "dear\n", Access::ReadOnly).unwrap();
    shell.mount_file("/home/ada/usb/plan", "go\n", Access::ReadOnly).unwrap();
    assert_eq!(shell.run("cat letter usb/plan").screen, "dear\ngo\n");
    assert_eq!(
        shell.files_under("/home/ada/usb").collect::<Vec<_>>(),
        [("/home/ada/usb/plan", "go\n".into())]
    );

    shell.mount_folder("/root", Access::ReadOnly).unwrap();
    assert_eq!(shell.run("cd /root; cat key").screen, "swordfish\n");
    shell.unmount("/root");
    assert_eq!(shell.prompt(), "ada:/$ ");
}

#[test]
fn bad_mounts_are_refused() {
    let mut shell = computer();
    for path in ["", "relative", "/a/../b", "/a//b", "/a\nb", "/", "/home", "/dev/null"] {
        assert!(shell.mount_file(path, "", Access::ReadOnly).is_err(), "{path}");
    }
    assert!(shell.mount_file("/big", &"x".repeat(MAX_FILE_BYTES + 1), Access::ReadOnly).is_err());
    assert_eq!(shell, computer());
}

#[test]
fn a_reply_tells_the_game_what_happened() {
    let mut shell = computer();
    let reply = shell.run("echo old; clear; cd mail; cat nothing | sort; whoami; exit; ls");
    assert_eq!(reply.screen, "cat: nothing: No such file or directory\nada\n");
    assert_eq!(reply.commands, ["echo", "clear", "cd", "sort", "whoami", "exit"]);
    assert!(reply.clear && reply.exit);
    assert_eq!(shell.prompt(), "ada:~/mail$ ");
}

#[test]
fn every_command_has_a_page_that_fits_the_screen() {
    let mut shell = computer();
    let help = shell.run("help").screen;
    let commands = shell.complete("").choices;
    assert_eq!(commands.len(), 28);
    for name in commands.iter().map(String::as_str).chain(["paths", "pipes", "quotes"]) {
        let page = shell.run(&format!("man {name}")).screen;
        assert!(page.starts_with(&format!("{name} - ")) || name == "help", "{page}");
        assert!(page.lines().count() <= 14 && page.lines().all(|line| line.len() <= 76), "{page}");
        assert!(help.split_whitespace().any(|word| word == name), "{name}");
    }
    assert_eq!(shell.run("ls --help").screen, shell.run("man ls").screen);
    assert_eq!(shell.run("man nothing").screen, "No manual entry for nothing\n");
}

#[test]
fn a_long_listing_shows_folders_and_owners() {
    let expected = "total 12\n\
        drwxr-xr-x 2 ada ada 4096 Jan  1  2000  mail\n\
        -rw-r--r-- 1 ada ada    4 Jan  1  2000 'my plan.txt'\n\
        -rw-r--r-- 1 ada ada    8 Jan  1  2000  notes.txt\n";
    assert_eq!(computer().run("ls -l").screen, expected);
}
