//! Recording, reading and verifying.

use std::ops::ControlFlow;

use proptest::{prelude::*, test_runner::RngSeed};
use tickwright_core::{Change, Id, Level, Replay, Shown, Simulation};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::colony::{colony, games, record, replay};

/// A chunk as docs/replay-format.md lays it out; reading and writing them here tests that page.
#[derive(Clone)]
struct Chunk {
    kind: u8,
    tick: u64,
    content: Vec<u8>,
}

fn split(file: &[u8]) -> Vec<Chunk> {
    let (mut chunks, mut rest) = (Vec::new(), &file[16..]);
    while let Some((head, after)) = rest.split_at_checked(34) {
        let length = |at: usize| u32::from_le_bytes(head[at..at + 4].try_into().unwrap()) as usize;
        let stored;
        (stored, rest) = after.split_at(length(10));
        let content = if head[1] == 1 {
            lz4_flex::block::decompress(stored, length(14)).unwrap()
        } else {
            stored.to_vec()
        };
        chunks.push(Chunk {
            kind: head[0],
            tick: u64::from_le_bytes(head[2..10].try_into().unwrap()),
            content,
        });
    }
    chunks
}

/// A file with sound checksums, whatever it holds. `amend` may change each head first.
fn join(chunks: &[Chunk], amend: impl Fn(&mut Vec<u8>)) -> Vec<u8> {
    let mut file = b"\x89TWREPLAY\x1a\r\n\x01\0\0\0".to_vec();
    let mut chain = xxh3_64(&file);
    for Chunk { kind, tick, content } in chunks {
        let length = (content.len() as u32).to_le_bytes();
        let mut head = [
            &[*kind, 0][..],
            &tick.to_le_bytes(),
            &length,
            &length,
            &xxh3_64(content).to_le_bytes(),
        ]
        .concat();
        amend(&mut head);
        chain = xxh3_64_with_seed(&head, chain);
        file.extend([&head[..], &chain.to_le_bytes(), content].concat());
    }
    file
}

#[test]
fn a_file_rebuilt_from_the_documented_layout_verifies() {
    let scenario = colony(&[]);
    let chunks = split(&record(&scenario, 1, Level::Full).0);
    assert_eq!(chunks.iter().map(|chunk| chunk.kind).collect::<Vec<_>>(), b"HSTKE");
    assert_eq!(
        Replay::from_bytes(join(&chunks, |_| {})).unwrap().verify(&scenario).unwrap().divergence,
        None
    );
}

#[test]
fn every_tick_of_a_long_replay_reads_back_across_keyframes() {
    let scenario = colony(&["max_ticks=600"]);
    let (file, hashes) = record(&scenario, 1, Level::Full);
    assert!(split(&file).iter().filter(|chunk| chunk.kind == b'K').count() >= 3);
    let (mut replay, mut simulation) =
        (Replay::from_bytes(file).unwrap(), Simulation::new(&scenario, 1).unwrap());
    for (tick, hash) in (0..).zip(hashes) {
        let state = replay.state_at(tick).unwrap();
        assert_eq!(
            (state.hash(), state.to_bytes()),
            (hash, simulation.snapshot().unwrap().to_bytes()),
            "tick {tick}"
        );
        simulation.step().unwrap();
    }
    assert!(replay.state_at(601).unwrap_err().to_string().contains("ticks 0 to 600"));
}

#[test]
fn causes_carry_their_rolls_and_notes() {
    let mut replay = replay(&colony(&[]), 1, Level::Full);
    let start = replay.state_at(0).unwrap();
    let checked = replay.for_each_tick(1..=1, |record| {
        let deed = record.deeds(start.schema())?.remove(0);
        let ([roll], [("food", food)]) = (&deed.rolls[..], &deed.notes[..]) else {
            panic!("{deed:?}")
        };
        let (slot, delta) =
            (start.schema().slot("size").unwrap(), i64::from(roll.value) % 9 - 4 + food);
        assert_eq!((deed.source, deed.skill, roll.sides), (Id::new(0), "grow", 100));
        assert_eq!(
            deed.changes,
            Vec::from_iter((delta != 0).then_some(Change::Add { id: Id::new(0), slot, delta }))
        );
        Ok(ControlFlow::Break(()))
    });
    assert_eq!(checked.unwrap(), Some(()));
}

#[test]
fn an_inputs_replay_is_smaller_and_simulates_to_the_same_states() {
    let scenario = colony(&[]);
    let ((small, hashes), (full, _)) =
        (record(&scenario, 1, Level::Inputs), record(&scenario, 1, Level::Full));
    assert!(small.len() * 3 < full.len());
    assert_eq!(
        Replay::from_bytes(small).unwrap().resimulate(&scenario, 17).unwrap().hash(),
        hashes[17]
    );
}

#[test]
fn verify_names_a_missing_entity_and_a_changed_ending() {
    let first_difference = |overrides| {
        let divergence = replay(&colony(&[]), 1, Level::Full)
            .verify(&colony(overrides))
            .unwrap()
            .divergence
            .unwrap();
        let first = divergence.differences[0].clone();
        (
            divergence.tick,
            first.entity,
            first.field,
            first.left.to_string(),
            first.right.to_string(),
        )
    };
    assert_eq!(
        first_difference(&["cells=5"]),
        (0, Id::new(5), "alive".into(), "true".into(), "false".into())
    );
    let draw = || "draw (max_ticks reached)".to_owned();
    assert_eq!(
        first_difference(&["max_ticks=9"]),
        (9, Id::WORLD, "outcome".into(), "undecided".into(), draw())
    );
    assert_eq!(
        first_difference(&["max_ticks=31"]),
        (30, Id::WORLD, "outcome".into(), draw(), "undecided".into())
    );
}

#[test]
fn a_replay_carries_its_data_files_and_reads_none_of_its_own_accord() {
    let folder = tempfile::tempdir().unwrap();
    let (scenario_path, title_path) =
        (folder.path().join("colony.ron"), folder.path().join("title.txt"));
    std::fs::write(&scenario_path, r#"Colony(cells: 2, title_file: "title.txt", max_ticks: 3)"#)
        .unwrap();
    std::fs::write(&title_path, "Notes").unwrap();
    let mut replay = replay(&games().load(&scenario_path, &[]).unwrap(), 1, Level::Full);
    std::fs::write(&title_path, "Other").unwrap();
    let mut source = replay.header().source.clone();
    assert_eq!(replay.verify(&games().reload(&source, &[]).unwrap()).unwrap().divergence, None);

    let assignment = format!("title_file={}", title_path.display());
    let divergence = replay
        .verify(&games().reload(&source, &[&assignment]).unwrap())
        .unwrap()
        .divergence
        .unwrap();
    assert_eq!(divergence.differences[0].right, Shown::Text("Other".to_owned()));

    source.overrides.push(assignment);
    assert!(
        games()
            .reload(&source, &[])
            .unwrap_err()
            .to_string()
            .contains("does not come with the scenario")
    );
}

#[test]
fn forged_sizes_and_order_are_refused() {
    let chunks = split(&record(&colony(&[]), 1, Level::Full).0);
    let refusal = |file| Replay::from_bytes(file).err().expect("refused").to_string();
    let claim_a_gigabyte = |head: &mut Vec<u8>| {
        head[1] = 1;
        head[14..18].copy_from_slice(&(1u32 << 30).to_le_bytes());
    };
    assert!(refusal(join(&chunks, claim_a_gigabyte)).contains("impossible size"));
    let repeated = [&chunks[..3], &chunks[2..]].concat();
    assert!(refusal(join(&repeated, |_| {})).contains("out of place"));
    assert!(refusal([join(&chunks, |_| {}), vec![0]].concat()).contains("stray bytes"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Checksums stop accidents; this is what is left when they were recomputed.
    #[test]
    fn nonsense_behind_sound_checksums_never_gives_a_wrong_state(
        edits in prop::collection::vec((1..4usize, any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let (file, hashes) = record(&colony(&["max_ticks=8"]), 1, Level::Full);
        let mut chunks = split(&file);
        for (chunk, place, byte) in edits {
            *place.get_mut(&mut chunks[chunk].content) = byte;
        }
        let mut replay = Replay::from_bytes(join(&chunks, |_| {})).unwrap();
        for tick in [0, 7, 8] {
            if let Ok(state) = replay.state_at(tick) {
                prop_assert_eq!(state.hash(), hashes[tick as usize]);
                state.entities().for_each(|entity| drop((entity.name(), entity.fields().count())));
            }
        }
    }
}
