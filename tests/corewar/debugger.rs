//! The picture and the debugger, in the viewer.

use std::time::Duration;

use tickwright::{
    Scenario, Simulation, Timeline, built_in_games,
    frame::{Colour, Frame, Look},
};
use tickwright_render::{Headless, Key, Viewer};

use crate::{folder_of, root};

/// Bombs the cells 7, 11, 15... with its second instruction: cell 403 in cycle 299.
const DWARF: &str = "\
;name Dwarf
loop add #4, bomb
     mov bomb, @bomb ; drop it
     jmp loop
bomb dat #0, #0
";
const DUCK: &str = ";name Duck\nsit jmp sit\n";

/// What a tick is: one cycle, a few, a round, and two rounds.
const TICKS: [&str; 4] =
    ["cycles_per_tick: 1", "cycles_per_tick: 7", "rounds_per_tick: 1", "rounds_per_tick: 2"];

fn duel(dwarf: &str, ticks: &str) -> Scenario {
    let scenario = format!(
        r#"CoreWar(preset: "tiny", warriors: ["dwarf.red", "duck.red"], placement: Fixed([0, 403]), rounds: 3, {ticks})"#
    );
    let files = [("duel.ron", &*scenario), ("dwarf.red", dwarf), ("duck.red", DUCK)];
    let folder = folder_of(&files.map(|(name, text)| (name, text.as_bytes())));
    built_in_games().load(folder.path().join("duel.ron"), &[]).unwrap()
}

fn live(scenario: &Scenario) -> Timeline {
    Timeline::live(Simulation::new(scenario, 1).unwrap()).unwrap()
}

fn debug(dwarf: &str, ticks: &str) -> Headless<Viewer> {
    Headless::new(Viewer::new(live(&duel(dwarf, ticks))), 160, 48)
}

/// Lets each key's jump arrive before the next key.
fn typed<'a>(viewer: &'a mut Headless<Viewer>, keys: &str) -> &'a mut Headless<Viewer> {
    for key in keys.chars() {
        viewer.type_text(&key.to_string()).app.catch_up();
    }
    viewer.wait(Duration::ZERO)
}

#[track_caller]
fn shows(viewer: &Headless<Viewer>, parts: &[&str]) {
    let screen = viewer.text();
    parts.iter().for_each(|part| assert!(screen.contains(part), "no {part:?} in\n{screen}"));
}

#[test]
fn the_screen_has_labels_a_queue_and_the_next_step() {
    let mut viewer = Headless::new(Viewer::new(live(&duel(DWARF, TICKS[1]))), 100, 30);
    insta::assert_snapshot!(typed(&mut viewer, ":cycle 100\nx").text());
}

#[test]
fn cycles_and_single_instructions_are_stepped_both_ways() {
    for ticks in TICKS {
        let viewer = &mut debug(DWARF, ticks);
        shows(
            viewer.press(Key::Right).press(Key::Right).press(Key::Left),
            &[
                "Round 1, cycle 1 ",
                "next Dwarf #0 at 1 MOV.I",
                "writes 7",
                "dwarf.red:3  mov bomb, @bomb ; drop it",
            ],
        );
        shows(typed(viewer, "s"), &["Round 1, cycle 1+", "next Duck #0 at 403"]);
        shows(typed(viewer, "SS"), &["Round 1, cycle 0+", "next Duck #0 at 403"]);
        shows(typed(viewer, "SS"), &["Round 1, cycle 0 ", "There is no earlier step"]);
    }
}

#[test]
fn a_death_is_traced_back_to_its_bomb() {
    for ticks in TICKS {
        let viewer = &mut debug(DWARF, ticks);
        shows(
            typed(viewer, "d"),
            &["Duck died at 403 on DAT.F", "written by Dwarf at 1 in cycle 299"],
        );
        shows(
            typed(viewer, "O"),
            &["Round 1, cycle 298 ", "next Dwarf #0 at 1 MOV.I", "writes 403"],
        );
        // The duck moves first in the second round, and so lives a cycle longer.
        shows(typed(viewer, "dd"), &["Round 2, ", "cycle 300: Duck died"]);
        shows(typed(viewer, "D"), &["Round 1, ", "cycle 299: Duck died"]);
    }
}

#[test]
fn breaks_stop_running_and_playing() {
    for ticks in TICKS {
        let viewer = &mut debug(DWARF, ticks);
        shows(typed(viewer, ":write 40..48\nc"), &["Break: writing 40-47", "Round 1, cycle 28+"]);
        shows(viewer.type_text(" ").wait(Duration::from_secs(1)), &["Round 1, cycle 31+"]);
        shows(typed(viewer, "C"), &["Round 1, cycle 28+"]);
        shows(
            typed(viewer, ":clear\n:break Dwarf:loop+2\nc"),
            &["Break: running 2", "Round 1, cycle 29 "],
        );

        assert!(!viewer.text().contains("next_process"), "an inspector hides the code");

        let marked = &mut debug(&DWARF.replace("     jmp", ";break\n     jmp"), ticks);
        shows(typed(marked, "cc"), &["Break: `;break` in the source", "Round 1, cycle 5 "]);
    }
}

#[test]
fn a_mistyped_command_is_answered() {
    let viewer = &mut debug(DWARF, TICKS[1]);
    for (line, answer) in [
        ("break bmob", "did you mean `bomb`?"),
        ("break 800", "addresses are 0 to 799"),
        ("follow Goose", "there is no warrior `Goose`"),
        ("round 4", "a number from 1 to 3"),
        ("step x", "a whole number"),
        ("clear", "there are no breaks"),
    ] {
        shows(typed(viewer, &format!(":{line}\n")), &[answer, "Round 1, cycle 0 "]);
        viewer.press(Key::Escape);
    }
}

#[test]
fn a_cell_has_its_owners_hue_and_is_lighter_the_more_it_was_used() {
    let mut timeline = live(&duel(&DWARF.replace("jmp loop", "jmp loop, @99"), TICKS[0]));
    timeline.seek(200).unwrap();
    let cells = timeline.draw(&Look::default()).unwrap().grid.unwrap().cells;
    let [untouched, read, written, run, waiting] = [5, 101, 7, 0, 2].map(|cell| cells[cell]);
    let uses = [untouched, read, written, run, waiting];
    assert!(
        uses.is_sorted_by(|one, next| one.fill.lightness() < next.fill.lightness()),
        "{uses:?}"
    );
    assert_eq!(uses.map(|cell| cell.glyph), [' ', '.', 'a', 'A', '*']);
    assert_eq!(run.fill, Colour::team(0));
}

/// With P-space, so that a round depends on those before it.
#[test]
fn a_cycle_looks_the_same_whatever_the_ticks_and_the_order_of_looking() {
    let load = |cycles: u32| {
        let path = root().join("scenarios/corewar/nano_steps.ron");
        live(
            &built_in_games()
                .load(path, &[&format!("cycles_per_tick={cycles}"), "rounds=3"])
                .unwrap(),
        )
    };
    let draw = |timeline: &mut Timeline, (tick, step): (u64, u64)| -> Frame {
        timeline.seek(tick).unwrap();
        let mut look = Look::default();
        look.step = step;
        timeline.draw(&look).unwrap()
    };
    let (mut fine, mut coarse, mut times) = (load(1), load(7), Vec::new());
    while let Some(steps) = coarse.steps() {
        times.extend((0..steps.count).map(|step| (coarse.tick(), step)));
        coarse.forward().unwrap();
    }
    let frames = Vec::from_iter((0..times.len() as u64).map(|tick| draw(&mut fine, (tick, 0))));
    assert!(times.len() > 60 && fine.forward().unwrap() && fine.is_at_end());
    let backwards = (0..times.len()).rev();
    for cycle in backwards.chain((0..times.len()).map(|turn| turn * 37 % times.len())) {
        assert!(draw(&mut coarse, times[cycle]) == frames[cycle], "at {:?}", times[cycle]);
    }
}
