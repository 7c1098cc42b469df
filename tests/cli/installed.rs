//! The program alone in an empty folder: built-in scenarios, `new`, help, completions and man pages.

use std::fs;

use crate::sandbox::{Sandbox, assert_has, repository};

fn empty() -> Sandbox {
    Sandbox::for_program(env!("CARGO_BIN_EXE_tickwright").into())
}

#[test]
fn every_scenario_of_the_repository_is_listed_and_runs_by_name_as_its_file_does() {
    let sandbox = empty();
    let listed = sandbox.json_lines(0, "scenarios");
    let files = walkdir::WalkDir::new(repository("scenarios")).into_iter().map(Result::unwrap);
    let is_ron = |file: &walkdir::DirEntry| file.path().extension().is_some_and(|it| it == "ron");
    assert_eq!(listed.len(), files.filter(is_ron).count());
    for scenario in listed {
        let name = scenario["name"].as_str().unwrap();
        assert!(scenario["about"].as_str().unwrap().ends_with('.'), "{scenario}");
        if name == "battle/army_1m" {
            sandbox.run(0, &format!("check {name}"));
            continue;
        }
        let file = repository(&format!("scenarios/{name}.ron"));
        let file = shlex::try_quote(file.to_str().unwrap()).unwrap();
        let [by_name, by_file] =
            [name, &file].map(|it| sandbox.json(0, &format!("run {it} --seed 1 --ticks 1")));
        assert_eq!((&by_name, &by_name["game"]), (&by_file, &scenario["game"]));
    }
}

#[test]
fn a_file_comes_before_a_name_and_a_missing_file_is_never_replaced_by_one() {
    let sandbox = empty();
    assert_has(&sandbox.run(2, "run battle/solr").err, "did you mean `battle/solar`?");
    assert_has(&sandbox.run(2, "run battle/solar.ron").err, "battle/solar.ron");
    assert_eq!(sandbox.json(0, "run Battle/Solar --seed 1")["winner"], "Angels");
    sandbox
        .write("battle/solar", "Stratego(red: (player: \"random\"), blue: (player: \"random\"))");
    assert_eq!(sandbox.json(0, "run battle/solar --ticks 1")["game"], "Stratego");
}

#[test]
fn a_name_stays_a_name_in_results_and_in_commands_to_paste() {
    let sandbox = empty();
    assert_eq!(sandbox.json(0, "check battle/solar")["file"], "battle/solar");
    for line in [
        "audit battle/solar --ticks 2",
        "find battle/solar --seeds 0..9 --until 'tick > 1'",
        "compare battle/fury_v_riders battle/solar_v_furies --seeds 0..20",
    ] {
        let ran = sandbox.command(line).output().unwrap();
        let printed = String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap();
        assert!(printed.contains("battle/") && !printed.contains(".cache"), "{printed}");
    }
}

#[test]
fn a_changed_cache_is_put_right_and_a_useless_one_is_named() {
    let sandbox = empty();
    let first = sandbox.json(0, "run battle/solar --seed 1");
    let folder = fs::read_dir(sandbox.path(".cache/tickwright")).unwrap().next().unwrap().unwrap();
    fs::write(folder.path().join("scenarios/battle/solar.ron"), "Battle(").unwrap();
    assert_eq!(sandbox.json(0, "run battle/solar --seed 1"), first);
    fs::remove_dir_all(sandbox.path(".cache")).unwrap();
    sandbox.write(".cache", "");
    assert_has(&sandbox.run(2, "run battle/solar").err, "set XDG_CACHE_HOME");
}

#[test]
fn a_new_scenario_of_each_game_is_clean_and_runs_as_written() {
    let sandbox = empty();
    for game in ["Battle", "CoreWar", "Stratego", "Quest", "Box"] {
        let path = format!("'new/my \"{game}\" é.ron'");
        let made = sandbox.json(0, &format!("new {} {path}", game.to_lowercase()));
        assert_eq!(made["game"], game);
        sandbox.run(0, &format!("check --strict {path}"));
        assert_eq!(sandbox.json(0, &format!("run {path} --ticks 3"))["game"], game);
    }
    sandbox.run(0, "test new");
}

#[test]
fn new_replaces_nothing_and_says_what_it_cannot_make() {
    let sandbox = empty();
    sandbox.write("duel/heron.red", "mine");
    sandbox.write("blocked", "");
    for (line, cause) in [
        ("new core-war duel.ron", "exists already"),
        ("new corewar blocked.ron", "cannot write"),
        ("new batle a.ron", "did you mean `Battle`?"),
        ("new battle folder", "must name a .ron file"),
        ("new 9lives cats", "cannot be the name of a game"),
        ("new Cats cats --engine nowhere", "holds no Cargo.toml"),
    ] {
        assert_has(&sandbox.run(2, line).err, cause);
    }
    assert_eq!(sandbox.text("duel/heron.red"), "mine");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 2);
}

/// Each command's words, such as `stratego match`, with its help.
fn helps(sandbox: &Sandbox, words: &str) -> Vec<(String, String)> {
    let help = sandbox.run(0, &format!("help {words}")).out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let inner = names.filter(|name| *name != "help");
    let inner =
        Vec::from_iter(inner.flat_map(|name| helps(sandbox, format!("{words} {name}").trim())));
    if inner.is_empty() { vec![(words.to_owned(), help)] } else { inner }
}

#[test]
fn every_command_has_an_example_a_man_page_and_completions() {
    let sandbox = empty();
    let helps = helps(&sandbox, "");
    assert!(helps.len() > 40, "{}", helps.len());
    sandbox.run(0, "man pages");
    let scripts = ["bash", "zsh", "fish", "elvish", "PowerShell"]
        .map(|shell| sandbox.run(0, &format!("completions {shell}")).out);
    for (words, help) in helps {
        let examples = help.split_once("Example").unwrap_or_else(|| panic!("{words} has none")).1;
        assert_has(examples, &format!("tickwright {words} "));
        assert_has(
            &sandbox.text(&format!("pages/tickwright-{}.1", words.replace(' ', "-"))),
            ".SH EXAMPLES",
        );
        scripts.iter().for_each(|script| assert_has(script, words.rsplit(' ').next().unwrap()));
    }
}
