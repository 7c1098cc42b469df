//! Bad input gets a clear error, and changes nothing.

use tickwright_corewar::mars::{Mars, Progress, Seed, Start};
use tickwright_corewar::{Instruction, Settings};

use crate::warrior;

#[track_caller]
fn assert_refused<T>(result: Result<T, impl ToString>, message: &str) {
    assert_eq!(result.err().map(|error| error.to_string()).as_deref(), Some(message));
}

#[test]
fn impossible_settings_are_refused() {
    let hill = Settings::default;
    assert_refused(hill().validate(37), "a match needs 1 to 36 warriors, not 37");
    assert_refused(
        hill().with_core_size(0).validate(2),
        "the core size is 0, but must be from 1 to 1073741824",
    );
    assert_refused(
        hill().with_core_size(299).validate(3),
        "3 warriors, 100 cells apart, do not fit in a core of 299",
    );
    assert_refused(
        Settings { read_limit: 0, ..hill() }.validate(2),
        "the read limit is 0, but must be a factor of the core size, 8000",
    );
    assert_refused(
        Settings { min_distance: 99, ..hill() }.validate(2),
        "the minimum distance is 99, but must be at least the length limit, 100",
    );
    assert_refused(
        Settings::preset("86"),
        "no hill is called `86`; the hills are 94nop, 94, 88, tiny, nano, lp, multi, 94x",
    );
    assert_refused(
        Seed::position(&hill(), 99),
        "the position is 99, but must be at least the minimum distance, 100",
    );
}

#[test]
fn a_refused_call_leaves_the_round_alone() {
    let settings = Settings::preset("nano").unwrap();
    let idler = warrior("nop 0\njmp -1", &settings);
    let mut mars = Mars::new(&settings, &[&idler, &idler]).unwrap();
    mars.begin(Start { positions: &[0, 78], first_mover: 1 }).unwrap();
    mars.run(3);
    let progress = mars.progress();

    let foreign = |source: &str| warrior(source, &Settings::default());
    assert_refused(
        mars.set_warrior(0, &foreign(&"dat 0\n".repeat(6))),
        "`Unknown` has 6 instructions, but the limit is 5",
    );
    assert_refused(
        mars.set_warrior(0, &foreign("jmp -1")),
        "`Unknown` holds the number 7999, so it was not assembled for a core of 80",
    );
    assert_refused(mars.set_warrior(2, &idler), "the warrior is 2, but must be below 2");
    for (positions, first_mover, message) in [
        (&[0][..], 0, "1 load positions were given for 2 warriors"),
        (&[0, 80], 0, "the load position is 80, but must be below 80"),
        (&[0, 79], 0, "warriors 0 and 1 would overlap at these load positions"),
        (&[5, 4], 0, "warriors 0 and 1 would overlap at these load positions"),
        (&[0, 40], 2, "the first mover is 2, but must be below 2"),
    ] {
        assert_refused(mars.begin(Start { positions, first_mover }), message);
    }
    for (queue, message) in [
        (vec![], "warrior 1 has the turn, but no process"),
        (vec![80], "the address is 80, but must be below 80"),
        (vec![0; 81], "the number of processes is 81, but must be below 81"),
    ] {
        assert_refused(mars.resume(progress, &[vec![0], queue]), message);
    }
    assert_refused(
        mars.resume(Progress { budget: 1601, ..progress }, &[[0], [0]]),
        "the step budget is 1601, but must be below 1601",
    );
    assert_refused(
        mars.set_cell(0, Instruction { b: 80, ..Instruction::EMPTY }),
        "the B field is 80, but must be below 80",
    );
    assert_refused(mars.set_pspace(0, 5, 0), "the P-space index is 5, but must be below 5");

    assert_eq!((mars.progress(), mars.cell(0)), (progress, idler.code[0]));
    assert_eq!(mars.queue(0).chain(mars.queue(1)).collect::<Vec<_>>(), [1, 79]);
}
