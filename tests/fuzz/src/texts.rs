//! The parsers that need no scenario.

use tickwright_core::{Replay, text};
use tickwright_corewar::{Settings, assembler};
use tickwright_quest::shell::{Access, Saved, Shell};
use tickwright_stratego::records::Record;

use crate::{Parser, accepted, contents, games};

/// A byte that picks the hill, and then a warrior.
pub(crate) const REDCODE: Parser = Parser {
    name: "redcode",
    feed: |input| {
        let Some((&choice, source)) = input.split_first() else { return false };
        let hill = Settings::PRESETS[usize::from(choice) % Settings::PRESETS.len()];
        let settings = Settings::preset(hill).expect("it is a preset");
        drop(assembler::parse_instruction(&String::from_utf8_lossy(source), &settings));
        assembler::assemble(source, &settings, assembler::Context::default()).is_ok()
    },
    seeds: || {
        let sources = contents("tests/corewar/quirks", ".red");
        let sources = sources.chain(contents("engine/corewar/warriors", ".red"));
        sources.map(|source| [vec![1], source].concat()).collect()
    },
};

pub(crate) const RECORDS: Parser = Parser {
    name: "records",
    feed: |input| {
        let read = accepted(text::decode(input).and_then(|text| Record::read(&text)));
        let Some(record) = read else { return false };
        drop(record.check());
        accepted(record.to_replay(Vec::new()));
        for written in [record.to_gravon(), record.to_ucc()].into_iter().filter_map(accepted) {
            Record::read(&written)
                .unwrap_or_else(|error| panic!("{error}, in our own:\n{written}"));
        }
        true
    },
    seeds: || {
        let field = "MBAAAAAAAAAAAAAAEAAAAAAACAAAAADAALAAAKADAA__AA__AAAA__AA__AAAAAPAWAXAPAAAAAOAAAAAAAQAAAAAAYNAAAAAAAA";
        let mut seeds = vec![format!(
            "#X38FA11 Stratego-Notation v2\ntype 1\n{field}\nK7-K5\nEND\nx vs y result 1 winner 0\n"
        )];
        for bytes in contents("replays/stratego", ".replay") {
            let mut replay = Replay::from_bytes(bytes).expect("it is a golden replay");
            let scenario = games().reload(&replay.header().source, &[]).expect("it is Stratego");
            let Ok(record) = Record::from_replay(&mut replay, &scenario) else { continue };
            for written in [record.to_gravon(), record.to_ucc()].into_iter().flatten() {
                // The start and the end of a long game.
                let lines = Vec::from_iter(written.lines());
                let (start, rest) = lines.split_at(lines.len().min(40));
                seeds.push([start, &rest[rest.len().saturating_sub(6)..]].concat().join("\n"));
            }
        }
        seeds.into_iter().map(String::into_bytes).collect()
    },
};

/// Lines that a player types.
pub(crate) const SHELL: Parser = Parser {
    name: "shell",
    feed: |input| {
        let mut shell = Shell::new("/home/ada").expect("it is a path");
        for path in ["/home/ada/a.txt", "/home/ada/b.txt", "/home/ada/docs/é.txt"] {
            shell
                .mount_file(path, "pear 3\napple 10\n\nfig 2", Access::Writable)
                .expect("it is new");
        }
        let typed = String::from_utf8_lossy(input);
        for line in typed.lines().take(8) {
            drop((shell.complete(line), shell.run(line)));
        }
        let mut saved = Saved::default();
        shell.save(&mut saved);
        Shell::load("/home/ada", &saved).expect("what a shell saves, it loads");
        !shell.history().is_empty()
    },
    seeds: || {
        let pages = contents("engine/shell/tests/shell/cases", ".txt");
        pages
            .flat_map(|page| Vec::from_iter(page.split(|&byte| byte == b'\n').map(Vec::from)))
            .collect()
    },
};

/// A page of spells or stat blocks. Each monster that can fight must make a sound battle.
pub(crate) const STAT_BLOCKS: Parser = Parser {
    name: "stat_blocks",
    feed: |input| {
        let Some(monsters) = tickwright_compendium::fighters_of_page(input) else { return false };
        for monster in monsters {
            let team = |name| {
                format!("(name: {name:?}, units: [(monster: \"M\", count: 1, at: (0, 0, 0))])")
            };
            let (a, b) = (team("A"), team("B"));
            let battle = format!(
                "Battle(rules: Tabletop, monsters: {{\"M\": {monster}}}, teams: [{a}, {b}])"
            );
            let Some(scenario) = accepted(games().parse(&battle, &[], &[])) else { continue };
            accepted(tickwright_core::Simulation::new(&scenario, 1).and_then(|mut it| it.step()));
        }
        true
    },
    seeds: || {
        let pages = contents("services/compendium/sample", ".html");
        let pages = pages.chain(contents("tests/crawl/fixtures", ".html"));
        // Short inputs are fuzzed faster.
        pages.flat_map(|page| Vec::from_iter(page.chunks(4000).map(Vec::from))).collect()
    },
};
