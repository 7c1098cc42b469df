//! Replays. Checksums would refuse nearly every change, so an input is a replay's chunks without
//! them, and they are added here: each is a kind, a u32 tick, a u16 length and the content.

use std::ops::ControlFlow;

use tickwright_core::{
    Id, Level, Recorder, Replay, Simulation,
    frame::{Look, Moment},
};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{Parser, games, is_modest, root};

pub(crate) const REPLAYS: Parser = Parser { name: "replays", feed, seeds };

const START: &[u8; 16] = b"\x89TWREPLAY\x1a\r\n\x01\0\0\0";
const TICKS_MAX: u64 = 4;

fn feed(input: &[u8]) -> bool {
    let bytes = if input.starts_with(START) { input.to_vec() } else { sealed(input) };
    let games = games();
    let Ok(replay) = Replay::from_bytes(bytes) else { return false };
    let mut replay = replay.shown_by(&games);
    let is_sound = replay.check().is_ok();
    let source = replay.header().source.clone();
    let is_modest = is_modest(&source.text) && source.overrides.iter().all(|it| is_modest(it));
    let scenario = is_modest.then(|| games.reload(&source, &[]).ok()).flatten();

    if let Ok(mut state) = replay.state_at(0) {
        let _ = replay.for_each_tick(1..=TICKS_MAX, |record| {
            scenario.iter().for_each(|scenario| drop(scenario.log(&state, record)));
            state.advance(record).map(ControlFlow::<(), ()>::Continue)
        });
        state.entities().for_each(|entity| entity.fields().take(64).for_each(drop));
        scenario.iter().for_each(|it| drop(it.draw(&Moment::of(&state), &Look::default())));
    }
    let last = replay.ticks();
    let _ = replay.state_at(last);
    for id in [Id::WORLD, Id::new(0)] {
        let _ = (replay.why(last, id, None), replay.lifetime(id));
    }
    if let Some(scenario) = scenario.filter(|_| last <= TICKS_MAX) {
        let _ = replay.verify(&scenario);
    }
    is_sound
}

fn sealed(mut input: &[u8]) -> Vec<u8> {
    let (mut file, mut chain) = (START.to_vec(), xxh3_64(START));
    while let Some((&[kind, a, b, c, d, low, high], rest)) = input.split_first_chunk() {
        let content;
        (content, input) = rest.split_at(rest.len().min(u16::from_le_bytes([low, high]).into()));
        let length = (content.len() as u32).to_le_bytes();
        let head = [&[kind, 0, a, b, c, d, 0, 0, 0, 0][..], &length, &length].concat();
        let head = [&head[..], &xxh3_64(content).to_le_bytes()].concat();
        chain = xxh3_64_with_seed(&head, chain);
        file.extend([&head[..], &chain.to_le_bytes(), content].concat());
    }
    file
}

fn unsealed(file: &[u8]) -> Vec<u8> {
    let (mut rest, mut input) = (&file[START.len()..], Vec::new());
    while let Some((head, after)) = rest.split_first_chunk::<34>() {
        let size =
            |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| head[at + byte])) as usize;
        let stored;
        (stored, rest) = after.split_at(size(10));
        let content = match head[1] {
            0 => stored.to_vec(),
            _ => lz4_flex::decompress(stored, size(14)).expect("it was just recorded"),
        };
        let length = u16::try_from(content.len()).expect("the run is short").to_le_bytes();
        input.extend([&head[..1], &head[2..6], &length, &content].concat());
    }
    input
}

fn seeds() -> Vec<Vec<u8>> {
    let scenarios = [
        "scenarios/battle/healers.ron",
        "scenarios/battle/warlords_v_furies.ron",
        "scenarios/corewar/nano_steps.ron",
        "scenarios/stratego/endgame.ron",
        "scenarios/quest/sample.ron",
    ];
    let mut seeds = Vec::new();
    for (path, level) in scenarios.iter().flat_map(|it| [(it, Level::Full), (it, Level::Inputs)]) {
        let record = || {
            let mut simulation = Simulation::new(&games().load(root().join(path), &[])?, 1)?;
            let mut recorder = Recorder::start(&mut simulation, level, Vec::new())?;
            while simulation.tick() < TICKS_MAX && simulation.step()? {
                recorder.record(&simulation)?;
            }
            recorder.finish(&simulation)
        };
        let file = record().expect("the scenario runs");
        seeds.extend([unsealed(&file), file]);
    }
    seeds
}
