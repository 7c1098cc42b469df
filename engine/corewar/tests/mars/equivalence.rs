//! Every way of playing a round passes through the reference interpreter's states.

use std::collections::VecDeque;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tickwright_corewar::mars::{Fate, Mars, Observer, Placer, Results, Seed, Start};
use tickwright_corewar::{Instruction, Mode, Modifier, Opcode, Settings, Warrior};

use crate::reference::Reference;

/// Rebuilds a round from what an observer is told, as a recorder would.
struct Mirror {
    core: Vec<Instruction>,
    queues: Vec<VecDeque<u32>>,
    running: Option<usize>,
}

impl Observer for Mirror {
    fn executes(&mut self, warrior: usize, address: u32, instruction: Instruction) {
        assert_eq!(self.running.replace(warrior), None);
        assert_eq!(self.queues[warrior].pop_front(), Some(address));
        assert_eq!(self.core[address as usize], instruction);
    }

    fn writes(&mut self, address: u32, before: Instruction, after: Instruction) {
        assert!(self.running.is_some());
        assert_eq!(std::mem::replace(&mut self.core[address as usize], after), before);
    }

    fn ends(&mut self, fate: Fate) {
        let queue = &mut self.queues[self.running.take().unwrap()];
        match fate {
            Fate::Continues(next) => queue.push_back(next),
            Fate::Splits { next, child } => queue.extend([next, child]),
            Fate::Dies => {}
        }
    }
}

fn queues(mars: &Mars) -> Vec<Vec<u32>> {
    (0..mars.warrior_count()).map(|warrior| mars.queue(warrior).collect()).collect()
}

fn pspaces(mars: &Mars) -> Vec<Vec<u32>> {
    let pspace =
        |warrior| (0..mars.settings().pspace_size).map(move |index| mars.pspace(warrior, index));
    (0..mars.warrior_count()).map(|warrior| pspace(warrior).collect()).collect()
}

fn assert_same(mars: &Mars, reference: &Reference) {
    let progress = mars.progress();
    assert_eq!((progress.cycle, progress.budget), (reference.cycle, reference.budget));
    assert_eq!(mars.is_over(), reference.is_over);
    assert_eq!(reference.queues, queues(mars));
    assert_eq!(reference.pspaces, pspaces(mars));
    for (warrior, queue) in reference.queues.iter().enumerate() {
        assert_eq!(mars.survivors().contains(warrior), !queue.is_empty());
    }
    for (address, &cell) in (0..).zip(&reference.core) {
        assert_eq!(mars.cell(address), cell, "at address {address}");
    }
}

/// A new simulator, given the state of `mars` as plain numbers.
fn rebuilt(mars: &Mars, warriors: &[Warrior]) -> Mars {
    let mut copy = Mars::new(mars.settings(), warriors).unwrap();
    let mut packed = Vec::new();
    mars.pack_core(&mut packed).unwrap();
    for (address, cell) in (0..).zip(packed).filter(|&(_, cell)| cell != 0) {
        copy.set_cell(address, Instruction::unpack(cell).unwrap()).unwrap();
    }
    for (warrior, pspace) in pspaces(mars).into_iter().enumerate() {
        for (index, value) in (0..).zip(pspace) {
            copy.set_pspace(warrior, index, value).unwrap();
        }
    }
    copy.resume(mars.progress(), &queues(mars)).unwrap();
    assert_eq!((copy.progress(), copy.is_over()), (mars.progress(), mars.is_over()));
    copy
}

fn check_match(settings: &Settings, warriors: &[Warrior], seed: u64) {
    const ROUNDS: u64 = 2;
    let mut placer = Placer::new(settings, warriors.len(), Seed::new(seed)).unwrap();
    let mut reference = Reference::new(settings, warriors);
    let mut mars = Mars::new(settings, warriors).unwrap();
    let mut results = Results::new(warriors.len());
    for _ in 0..ROUNDS {
        let start = placer.deal();
        reference.begin(start.positions, start.first_mover);
        mars.begin(start).unwrap();
        let (begun, loaded) = (mars.clone(), reference.core.clone());

        // Stop in mid-round, and then in mid-cycle, to carry on from a snapshot.
        reference.run(seed % 20);
        mars.run(seed % 20);
        assert_same(&mars, &reference);
        mars.step(&mut ());
        mars = rebuilt(&mars, warriors);
        if !reference.is_over {
            reference.run(u64::MAX);
        }
        mars.run(u64::MAX);
        assert_same(&mars, &reference);
        mars = rebuilt(&mars, warriors);
        results.record(mars.survivors());

        for slice in [1, 7, u64::MAX] {
            let (mut plain, mut observed) = (begun.clone(), begun.clone());
            let waiting = queues(&begun).into_iter().map(Into::into).collect();
            let mut mirror = Mirror { core: loaded.clone(), queues: waiting, running: None };
            while !plain.is_over() {
                plain.run(slice);
                observed.run_observed(slice, &mut mirror);
                assert_eq!(plain.progress(), observed.progress());
            }
            assert_same(&plain, &reference);
            assert_same(&observed, &reference);
            assert!(mirror.core == reference.core && mirror.queues == reference.queues);
        }
    }
    placer.seek(0);
    assert_eq!(mars.fight(&mut placer, ROUNDS).unwrap(), &results);
}

fn instructions(core_size: u32) -> impl Strategy<Value = Instruction> {
    // Uniformly random code dies at once, and hits nothing.
    let hardy = select(&[Opcode::Spl, Opcode::Spl, Opcode::Mov, Opcode::Djn, Opcode::Jmp][..]);
    let opcode = prop_oneof![select(&Opcode::ALL[..]), hardy];
    let modifier = prop_oneof![2 => select(&Modifier::ALL[..]), 1 => Just(Modifier::I)];
    let mode = || prop_oneof![select(&Mode::ALL[..]), select(&Mode::ALL[..2])];
    let near = move |offset: i64| offset.rem_euclid(core_size.into()) as u32;
    let number = || prop_oneof![3 => (-4..5i64).prop_map(near), 1 => 0..core_size];
    (opcode, modifier, mode(), mode(), number(), number()).prop_map(
        |(opcode, modifier, a_mode, b_mode, a, b)| Instruction {
            opcode,
            modifier,
            a_mode,
            b_mode,
            a,
            b,
        },
    )
}

fn warriors(core_size: u32, max_length: u32) -> impl Strategy<Value = Warrior> {
    let code = prop::collection::vec(instructions(core_size), 1..=max_length as usize);
    (code, 0..max_length, prop::option::of(0..2i64)).prop_map(|(code, start, pin)| Warrior {
        name: String::new(),
        author: String::new(),
        start: start % code.len() as u32,
        code,
        pin,
    })
}

fn matches() -> impl Strategy<Value = (Settings, Vec<Warrior>)> {
    let core_size = prop_oneof![2 => 1..12u32, 24 => 12..400u32, 1 => 65_535..65_540u32];
    let count = prop_oneof![1 => Just(1), 6 => Just(2), 3 => 3..6u32, 1 => 6..=36u32];
    (core_size, count).prop_flat_map(|(core_size, count)| {
        let count = count.min(core_size);
        let max_length = (core_size / count).min(10);
        let factors: Vec<_> =
            (1..=core_size).filter(|&limit| core_size.is_multiple_of(limit)).collect();
        let limit = || prop_oneof![4 => Just(core_size), 1 => select(factors.clone())];
        // The longer rounds outlast a lap of the process tape.
        let cycles = prop_oneof![1..30u32, 30..2500u32];
        let processes = prop_oneof![1..9u32, 9..3000u32];
        let settings = (cycles, processes, 1..=core_size.min(6), limit(), limit()).prop_map(
            move |(max_cycles, max_processes, pspace_size, read_limit, write_limit)| Settings {
                core_size,
                max_cycles,
                max_processes,
                max_length,
                min_distance: max_length,
                pspace_size,
                read_limit,
                write_limit,
                icws88: false,
            },
        );
        (settings, prop::collection::vec(warriors(core_size, max_length), count as usize))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1984),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_matches_agree_with_the_reference((settings, warriors) in matches(), seed: u64) {
        check_match(&settings, &warriors, seed);
    }
}

/// Random matches may miss a handler, so this tries the kinds in turn, in each tuned loop.
#[test]
fn every_kind_of_instruction_agrees_with_the_reference() {
    let small = Settings { max_length: 4, min_distance: 4, max_cycles: 3, ..Settings::default() }
        .with_core_size(12);
    let limited = Settings { read_limit: 6, write_limit: 4, ..small.clone() };
    let wide = Settings { pspace_size: 3, ..small.clone().with_core_size(65_537) };
    for (settings, count) in [(&small, 2), (&small, 3), (&limited, 2), (&wide, 2)] {
        let size = settings.core_size;
        let data = |a, b| Instruction { opcode: Opcode::Nop, a, b, ..Instruction::EMPTY };
        let mut fighter = crate::warrior("dat 0", settings);
        let mut mars = Mars::new(settings, &vec![&fighter; count]).unwrap();
        // Clearing a wide core is slow, so it gets only every 13th kind.
        let kinds = (0..1 << 14).step_by(if settings == &wide { 13 } else { 1 });
        for kind in kinds.filter_map(Instruction::unpack) {
            for (a, b, x, y) in [(1, 2, 1, 0), (2, 3, size - 1, 1), (0, 1, 0, 2)] {
                fighter.code =
                    vec![Instruction { a, b, ..kind }, data(x, y), data(y, 1), data(1, x)];
                (0..count).for_each(|index| mars.set_warrior(index, &fighter).unwrap());
                let mut reference = Reference::new(settings, &vec![fighter.clone(); count]);
                let positions = &[0, 4, 8][..count];
                reference.begin(positions, 1);
                reference.run(u64::MAX);
                mars.play(Start { positions, first_mover: 1 }).unwrap();
                assert_same(&mars, &reference);
            }
        }
    }
}
