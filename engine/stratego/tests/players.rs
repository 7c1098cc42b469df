//! The built-in players: tactics, legality, determinism, setups, and a floor under their strength.

use std::collections::BTreeSet;

use tickwright_core::{Games, Simulation};
use tickwright_stratego::{
    Colour, Ending, Input, Move, Rank, Referee, Rules, Setup, Square, Stratego, Wanted, players,
};

const THINKERS: [&str; 2] = ["heuristic", "search"];

/// A game from a position with Red to move, written as `a1 rF, e5 b9'!`.
fn position(pieces: &str) -> Referee {
    let mut cells = ["."; 100];
    for (square, piece) in pieces.split(", ").map(|entry| entry.split_once(' ').unwrap()) {
        cells[square.parse::<Square>().unwrap().index()] = piece;
    }
    let rows: Vec<String> = cells.chunks(10).rev().map(|row| row.join(" ")).collect();
    let text = format!("Stratego(position: {rows:?})");
    let scenario = Games::new().with::<Stratego>().parse(&text, &[], &[]).unwrap();
    Stratego::referee(&Simulation::new(&scenario, 0).unwrap()).unwrap().into_owned()
}

/// What the player answers to a position, under several seeds.
fn choices(spec: &str, pieces: &str) -> Vec<Move> {
    let view = position(pieces).view(Colour::Red);
    let choose = |seed| match players::built_in(spec, seed).unwrap().decide(&view) {
        Some(Input::Move(step)) => step,
        other => panic!("{spec} answered {other:?}"),
    };
    (0..4).map(choose).collect()
}

#[track_caller]
fn finds(spec: &str, pieces: &str, expected: &str) {
    assert_eq!(choices(spec, pieces), [expected.parse().unwrap(); 4], "{spec}");
}

/// Plays on to the end or until `turns` have passed. The referee refuses any illegal input.
fn play(referee: &mut Referee, specs: [&str; 2], seed: u64, turns: u32) -> Vec<Input> {
    let mut seats =
        [0, 1].map(|seat| players::built_in(specs[seat], seed * 2 + seat as u64).unwrap());
    let mut inputs = Vec::new();
    while referee.verdict().is_none() && referee.turns() < turns {
        let is_due = |&colour: &Colour| referee.wanted(colour) != Wanted::Nothing;
        let colour = Colour::ALL.into_iter().find(is_due).unwrap();
        let input = seats[colour.index()].decide(&referee.view(colour)).unwrap();
        assert!(matches!(input, Input::Move(_) | Input::Setup(_)));
        let applied = referee.apply(colour, &input);
        applied.unwrap_or_else(|why| panic!("{specs:?}, seed {seed}: {input}: {why}"));
        inputs.push(input);
    }
    inputs
}

fn wins(spec: &str, opponent: &str, games: u64) -> usize {
    let is_won = |&seed: &u64| {
        let colour = Colour::ALL[seed as usize % 2];
        let specs = Colour::ALL.map(|side| if side == colour { spec } else { opponent });
        let mut referee = Referee::new(&Rules::ISF);
        play(&mut referee, specs, seed, u32::MAX);
        referee.verdict().unwrap().winner == Some(colour)
    };
    (0..games).filter(is_won).count()
}

#[test]
fn a_weaker_piece_is_taken() {
    for spec in THINKERS {
        finds(spec, "a1 rF, j1 r4, e5 r8'!, e6 b6'!, a10 bF, j10 b9", "e5-e6");
    }
}

#[test]
fn the_spy_takes_the_marshal() {
    for spec in THINKERS {
        finds(spec, "a1 rF, j1 r4, e5 rS', e6 bM'!, a10 bF, j10 b4", "e5-e6");
    }
}

#[test]
fn a_threatened_piece_flees() {
    for spec in THINKERS {
        for step in choices(spec, "a1 rF, j1 r4, e4 r7'!, e5 b9'!, a10 bF, j10 b4") {
            assert_eq!(step.from.to_string(), "e4", "{spec}");
            assert_ne!(step.to.to_string(), "e5", "{spec}");
        }
    }
}

#[test]
fn the_only_piece_that_never_moved_is_the_flag() {
    for spec in THINKERS {
        finds(spec, "a1 rF, j1 r4, e8 r2'!, e10 bF, a7 b9', j7 b8'", "e8-e10");
    }
}

#[test]
fn search_leaves_guarded_bait() {
    let pieces = "a1 rF, j1 r4, j2 r5, e5 r9'!, e6 b4'!, e7 bM'!, a10 bF, j10 b4, j9 b5";
    assert!(!choices("search", pieces).contains(&"e5-e6".parse().unwrap()));
}

#[test]
fn search_forks_two_pieces() {
    finds(
        "search",
        "a1 rF, j1 r4, e7 r9'!, d8 b7'!, f8 b7'!, d7 bB!, f7 bB!, a10 bF, j10 b4",
        "e7-e8",
    );
}

#[test]
fn search_stops_a_miner_before_taking_a_general() {
    let pieces = "a1 rF, a2 rB, b1 rB, b2 b3'!, c2 r5, i8 rM'!, i9 b9'!, a10 bF, b10 b4, c10 bB";
    finds("search", pieces, "c2-b2");
}

#[test]
fn search_digs_out_a_walled_flag_across_the_board() {
    let mut referee =
        position("a1 rF, a2 rB, b1 rB, c1 r3, d1 r9, j10 bF, j9 bB!, i10 bB!, a10 b4");
    play(&mut referee, ["search", "random"], 0, 80);
    assert_eq!(referee.verdict().and_then(|verdict| verdict.winner), Some(Colour::Red));
}

#[test]
fn every_move_is_legal_under_every_preset() {
    let tightest = ("a two-square limit of 1", {
        let mut rules = Rules::DUEL;
        rules.two_squares = Some(1);
        rules
    });
    for (seed, (name, rules)) in (0..).zip(Rules::PRESETS.iter().chain([&tightest])) {
        for specs in [["search:200", "heuristic"], ["random", "search:1"]] {
            let mut referee = Referee::new(rules);
            assert!(play(&mut referee, specs, seed, 400).len() > 2, "{name}");
        }
    }
}

#[test]
fn players_take_over_in_mid_game() {
    for seed in 0..4 {
        let mut referee = Referee::new(&Rules::ISF);
        play(&mut referee, ["random"; 2], seed, 301);
        play(&mut referee, ["search:200", "heuristic"], seed, u32::MAX);
        assert!(matches!(referee.verdict().unwrap().ending, Ending::Flag | Ending::NoMove));
    }
}

#[test]
fn a_seed_decides_the_game() {
    let game = |seed| play(&mut Referee::new(&Rules::ISF), ["search:500", "heuristic"], seed, 150);
    assert_eq!(game(1), game(1));
    assert_ne!(game(1), game(2));
}

#[test]
fn setups_are_legal_varied_and_shelter_the_flag() {
    for rules in [Rules::ISF, Rules::BARRAGE, Rules::DUEL] {
        let view = Referee::new(&rules).view(Colour::Red);
        let draw = |seed| match players::built_in("search", seed).unwrap().decide(&view) {
            Some(Input::Setup(setup)) => setup,
            other => panic!("not a setup: {other:?}"),
        };
        let setups: Vec<Setup> = (0..300).map(draw).collect();
        for setup in &setups {
            assert_eq!(setup.check(rules.army), Ok(()));
            let flag = setup.0.iter().position(|&rank| rank == Some(Rank::Flag)).unwrap();
            let is_bomb = |place: usize| setup.0[place] == Some(Rank::Bomb);
            let mut wall = Square::from_index(flag).unwrap().neighbours();
            assert!(flag < 10 && wall.any(|square| is_bomb(square.index())), "{setup}");
            assert!(
                [30, 34, 38].iter().all(|&lane| !is_bomb(lane) || !is_bomb(lane + 1)),
                "{setup}"
            );
        }
        assert!(setups.iter().map(Setup::to_string).collect::<BTreeSet<_>>().len() > 295);
    }
}

#[test]
fn a_bad_budget_is_refused() {
    for spec in ["search:", "search:0", "search:-1", "search:many", "search:100000001"] {
        let error = players::built_in(spec, 0).err().unwrap();
        assert!(error.to_string().contains("nodes a move"), "{error}");
    }
}

#[test]
fn heuristic_beats_random() {
    assert!(wins("heuristic", "random", 20) >= 18);
}

#[test]
fn search_beats_heuristic() {
    assert!(wins("search:500", "heuristic", 12) >= 9);
}
