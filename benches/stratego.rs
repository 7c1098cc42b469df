//! Random legal play, against a plain array referee. docs/stratego.md has the figures.

#[path = "common/mod.rs"]
#[allow(dead_code, reason = "these figures are by CPU time, not by the clock")]
mod common;
#[path = "../tests/stratego/plain.rs"]
mod plain;

use std::time::Duration;

use common::compare;
use cpu_time::ThreadTime;
use criterion::{Criterion, criterion_group, criterion_main};
use plain::Plain;
use tickwright_core::{Dice, Games, Simulation};
use tickwright_stratego::{Colour, Moves, Position, Rank, Rules, Setup, Square, Stratego};

const MOVES: u32 = 100_000;
const RULES: Rules = Rules::ISF;

fn timed(work: impl FnOnce()) -> Duration {
    let started = ThreadTime::now();
    work();
    started.elapsed()
}

fn random_setups(dice: &mut Dice) -> impl Iterator<Item = (Square, Colour, Rank)> + use<> {
    let setups = Colour::ALL.map(|colour| (colour, Setup::random(RULES.army, dice)));
    setups.into_iter().flat_map(|(colour, setup)| {
        setup.pieces(colour).map(move |(square, rank)| (square, colour, rank))
    })
}

/// Each turn lists every legal move, tests for the end, and plays one of them.
fn plain_referee() -> Duration {
    let (dice, mut moves, mut played) = (&mut Dice::from_seed(0), Vec::new(), 0);
    timed(|| {
        while played < MOVES {
            let mut board = [None; 100];
            for (square, colour, rank) in random_setups(dice) {
                board[square.index()] = Some((colour.index(), rank.index()));
            }
            let mut game = Plain::new(board, RULES.two_squares, RULES.chasing);
            for _ in 0..(2 * RULES.max_moves).min(MOVES - played) {
                game.legal_moves(&mut moves);
                if game.result(&moves).is_some() {
                    break;
                }
                game.play(moves[dice.below(moves.len() as u32) as usize]);
                played += 1;
            }
        }
    })
}

fn generator() -> Duration {
    let (dice, mut moves, mut played) = (&mut Dice::from_seed(0), Moves::default(), 0);
    timed(|| {
        while played < MOVES {
            let mut position = Position::new(&RULES, Colour::Red, random_setups(dice));
            for _ in 0..(2 * RULES.max_moves).min(MOVES - played) {
                position.generate(&mut moves);
                if position.verdict_given(!moves.is_empty()).is_some() {
                    break;
                }
                position.play(moves[dice.below(moves.len() as u32) as usize]);
                played += 1;
            }
        }
    })
}

/// A view and a tick for each move, with the setups' ticks and the restarts on top.
fn engine(simulation: &mut Simulation) -> Duration {
    timed(|| {
        let (mut seed, mut played) = (0, 0);
        while played < MOVES {
            simulation.restart(seed);
            simulation.step().unwrap();
            while played < MOVES && simulation.step().unwrap() {
                played += 1;
            }
            seed += 1;
        }
    })
}

fn random_play(criterion: &mut Criterion) {
    let text = include_str!("../scenarios/stratego/random.ron");
    let scenario = Games::new().with::<Stratego>().parse(text, &[], &[]).unwrap();
    let mut simulation = Simulation::new(&scenario, 0).unwrap();
    compare(criterion, "100,000 moves: generator over plain referee", generator, plain_referee);
    compare(
        criterion,
        "100,000 moves: engine over plain referee",
        || engine(&mut simulation),
        plain_referee,
    );
}

criterion_group!(benches, random_play);
criterion_main!(benches);
