//! Promises that a comparison with the reference interpreter does not cover.

use std::collections::BTreeSet;

use tickwright_corewar::mars::{
    Fate, MAX_PACKED_CORE_SIZE, Mars, Observer, Placer, Results, Seed, Start,
};
use tickwright_corewar::{Instruction, Mode, Modifier, Opcode, Settings};

use crate::warrior;

#[derive(Default)]
struct Log(Vec<String>);

impl Observer for Log {
    fn executes(&mut self, warrior: usize, address: u32, _: Instruction) {
        self.0.push(format!("{warrior} at {address}:"));
    }

    fn reads(&mut self, address: u32) {
        self.0.push(format!("read {address},"));
    }

    fn writes(&mut self, address: u32, _: Instruction, after: Instruction) {
        self.0.push(format!("write {address} = {} {},", after.a, after.b));
    }

    fn stores(&mut self, index: u32, value: u32) {
        self.0.push(format!("store {index} = {value},"));
    }

    fn ends(&mut self, fate: Fate) {
        self.0.push(format!("{fate:?}\n"));
    }
}

fn nano() -> Settings {
    Settings::preset("nano").unwrap()
}

#[test]
fn an_observer_sees_each_event_in_order() {
    let settings = Settings { max_processes: 2, ..nano() };
    let source = "mov }4, <4\nstp #9, #7\nspl 2\nspl 1\ndat #-2, #10";
    let mut mars = Mars::new(&settings, &[warrior(source, &settings)]).unwrap();
    mars.begin(Start { positions: &[0], first_mover: 0 }).unwrap();
    let mut log = Log::default();
    mars.run_observed(5, &mut log);
    assert_eq!(
        log.0.join(" ").lines().map(str::trim).collect::<Vec<_>>(),
        [
            "0 at 0: read 4, read 2, write 4 = 79 10, write 4 = 79 9, read 4, write 13 = 2 0, Continues(1)",
            "0 at 1: read 1, read 1, store 2 = 9, Continues(2)",
            "0 at 2: Splits { next: 3, child: 4 }",
            "0 at 3: Continues(4)",
            "0 at 4: Dies",
        ]
    );
}

#[test]
fn packing_never_changes() {
    let largest = MAX_PACKED_CORE_SIZE - 1;
    let (opcode, modifier) = (Opcode::Stp, Modifier::I);
    let (a_mode, b_mode) = (Mode::APostincrement, Mode::Immediate);
    let cell = Instruction { opcode, modifier, a_mode, b_mode, a: 5, b: largest };
    let imp = warrior("mov 0, 1", &nano()).code[0];
    for (cell, packed) in [(Instruction::EMPTY, 0), (imp, 0x80_0000_1880), (cell, -0x7f_fffe_834f)]
    {
        assert_eq!(cell.pack(), Some(packed));
        assert_eq!(Instruction::unpack(packed), Some(cell));
    }
    assert_eq!(Instruction { a: largest + 1, ..cell }.pack(), None);
    assert_eq!((0..1 << 14).filter_map(Instruction::unpack).count(), 19 * 7 * 8 * 8);
}

#[test]
fn a_death_on_the_last_step_ends_the_round() {
    let settings = Settings { max_cycles: 1, ..nano() };
    let warriors = ["jmp 0", "jmp 0", "dat 0"].map(|source| warrior(source, &settings));
    let mut mars = Mars::new(&settings, &warriors).unwrap();
    assert_eq!(mars.play(Start { positions: &[0, 1, 2], first_mover: 0 }).unwrap().0, 0b011);
    assert_eq!((mars.progress().cycle, mars.progress().budget), (1, 0));
}

#[test]
fn a_permuted_series_deals_every_start_once_and_can_seek() {
    let mut placer = Placer::permuted(&nano(), Seed::new(7)).unwrap();
    let deal = |placer: &mut Placer| {
        let start = placer.deal();
        (start.positions[1], start.first_mover)
    };
    let dealt: Vec<_> = (0..Placer::duel_starts(&nano())).map(|_| deal(&mut placer)).collect();
    let every_start = (5..=75).flat_map(|position| [(position, 0), (position, 1)]);
    assert_eq!(dealt.len(), 142);
    assert_eq!(BTreeSet::from_iter(dealt.clone()), every_start.collect());
    placer.seek(30);
    assert_eq!((deal(&mut placer), placer.round()), (dealt[30], 31));
}

#[test]
fn independent_rounds_can_be_played_apart() {
    let settings = nano();
    let warriors = ["add #4, 3\nmov 2, @2\njmp -2", "mov 2, <-1\njmp -1"]
        .map(|source| warrior(source, &settings));
    let mut mars = Mars::new(&settings, &warriors).unwrap();
    let mut placer = Placer::new(&settings, 2, Seed::new(1)).unwrap();
    assert!(mars.rounds_are_independent());
    let mut merged = Results::new(2);
    for first_round in [20, 0] {
        placer.seek(first_round);
        merged.merge(mars.fight(&mut placer, 20).unwrap());
    }
    placer.seek(0);
    assert_eq!(mars.fight(&mut placer, 40).unwrap(), &merged);
    assert!(merged.deaths(0) > 0 && merged.deaths(1) > 0);

    mars.set_warrior(1, &warrior("ldp #0, 1", &settings)).unwrap();
    assert!(!mars.rounds_are_independent());
}

#[test]
fn presets_are_pmars_option_files() {
    let row = |name| {
        let hill = Settings::preset(name).unwrap();
        assert_eq!(hill.validate(2), Ok(()));
        [hill.core_size, hill.max_processes, hill.max_cycles, hill.max_length, hill.pspace_size]
    };
    let expected = [
        [8000, 8000, 80_000, 100, 1],
        [8000, 8000, 80_000, 100, 500],
        [8000, 8000, 80_000, 100, 500],
        [800, 800, 8000, 20, 50],
        [80, 80, 800, 5, 5],
        [8000, 8, 80_000, 200, 500],
        [8000, 8000, 80_000, 100, 500],
        [55_440, 10_000, 500_000, 200, 3465],
    ];
    assert_eq!(Vec::from_iter(Settings::PRESETS.iter().copied().map(row)), expected);
}
