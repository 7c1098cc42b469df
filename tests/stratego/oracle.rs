//! Seeded games, in which the referee must agree with the plain one at every turn.

use std::collections::BTreeMap;

use tickwright::{Dice, Simulation};
use tickwright_stratego::{
    Colour, Illegal, Input, Move, Position, Referee, Rules, Setup, Square, Stratego, View,
};

use crate::{
    plain::{Board, Plain},
    support::{random_start, referee},
};

fn board(position: &Position) -> Board {
    let square = |index| Square::from_index(index).unwrap();
    std::array::from_fn(|index| {
        position.at(square(index)).map(|(colour, rank)| (colour.index(), rank.index()))
    })
}

/// Every preset, and the limits that no preset has.
fn rules_for(seed: u64) -> Rules {
    let mut rules = Rules::PRESETS[seed as usize % Rules::PRESETS.len()].1;
    rules.max_moves = 400;
    if seed % 5 == 4 {
        (rules.two_squares, rules.chasing) =
            ([None, Some(1), Some(2)][seed as usize / 6 % 3], true);
    }
    rules
}

/// Random play hardly ever repeats itself, so this mostly pursues, flees and shuttles.
fn nagging_move(referee: &Referee, dice: &mut Dice) -> Move {
    let position = referee.position();
    let (own, enemy) = (position.to_move(), position.to_move().opponent());
    let view = referee.view(own);
    let arrival = |colour| Some(view.last_turn(colour)?.played?.step.to);
    let is_beside = |a: Option<Square>, b: Square| a.is_some_and(|a| a.distance(b) == 1);
    let eagerness = |step: &Move| {
        let flees_or_follows =
            is_beside(arrival(enemy), step.from) || is_beside(arrival(enemy), step.to);
        let is_quiet = position.at(step.to).is_none();
        u32::from(is_quiet)
            * (2 * u32::from(flees_or_follows) + u32::from(arrival(own) == Some(step.from)))
    };
    let mut moves = referee.legal_moves().to_vec();
    dice.shuffle(&mut moves);
    if dice.below(8) == 0 { moves[0] } else { moves.into_iter().max_by_key(eagerness).unwrap() }
}

/// Each move along a line from the piece that the side to move last moved, and a few anywhere.
fn candidates(referee: &Referee, dice: &mut Dice) -> Vec<Move> {
    let colour = referee.position().to_move();
    let last = referee.view(colour).last_turn(colour).and_then(|turn| turn.played);
    let from = last.map_or(Square::default(), |played| played.step.to);
    let lines =
        Square::all().map(|to| Move::new(from, to)).filter(|step| step.direction().is_some());
    let mut any = || Square::from_index(dice.below(100) as usize).unwrap();
    lines.chain((0..4).map(|_| Move::new(any(), any()))).collect()
}

#[test]
fn the_referee_agrees_with_a_plain_one() {
    let mut broken = BTreeMap::new();
    for seed in 0..120 {
        let (rules, dice) = (rules_for(seed), &mut Dice::from_seed(seed));
        let mut referee = random_start(&rules, dice);
        let mut plain = Plain::new(board(referee.position()), rules.two_squares, rules.chasing);
        let mut expected = Vec::new();
        loop {
            let at = format!("seed {seed}, turn {}", referee.turns());
            let position = referee.position();
            plain.legal_moves(&mut expected);
            expected.sort_unstable();
            let pair = |step: &Move| (step.from.index(), step.to.index());
            let mut moves: Vec<_> = position.legal_moves().iter().map(pair).collect();
            moves.sort_unstable();
            assert_eq!((board(position), &moves), (plain.board, &expected), "{at}");
            let winner = position.verdict().map(|verdict| verdict.winner.map(Colour::index));
            assert_eq!(winner, plain.result(&expected), "{at}");
            if referee.verdict().is_some() {
                break;
            }
            let view = referee.view(position.to_move());
            for step in candidates(&referee, dice) {
                let judged = position.check(step);
                assert_eq!(judged.is_ok(), expected.contains(&pair(&step)), "{at}: {step}");
                assert_eq!(view.check_move(step), judged, "{at}: {step}");
                *broken.entry(judged.err().map(Illegal::name)).or_insert(0) += 1;
            }
            let step = nagging_move(&referee, dice);
            plain.play(pair(&step));
            referee.play(step).unwrap();
        }
    }
    for rule in [Illegal::TwoSquare, Illegal::Chasing, Illegal::Lake, Illegal::Blocked] {
        assert!(broken.get(&Some(rule.name())) > Some(&20), "too few cases: {broken:?}");
    }
}

#[test]
fn a_right_guess_searches_like_the_referee_and_takes_moves_back() {
    for seed in 0..24 {
        let dice = &mut Dice::from_seed(seed);
        let mut referee = random_start(&rules_for(seed), dice);
        while referee.verdict().is_none() {
            let truth = referee.position();
            let mut guess =
                referee.view(truth.to_move()).guess(|square, _| truth.at(square).unwrap().1);
            let (mut ahead, mut undos) = (referee.clone(), Vec::new());
            while undos.len() < 4 && ahead.verdict().is_none() {
                assert_eq!(*guess.legal_moves(), *ahead.legal_moves(), "seed {seed}");
                let step = nagging_move(&ahead, dice);
                undos.push(guess.make(step));
                assert_eq!(undos.last().unwrap().fight(), ahead.play(step).unwrap().fight);
            }
            undos.into_iter().rev().for_each(|undo| guess.unmake(undo));
            assert_eq!((board(&guess), guess.key()), (board(truth), truth.key()), "seed {seed}");
            assert_eq!(*guess.legal_moves(), *referee.legal_moves(), "seed {seed}");
            referee.play(nagging_move(&referee, dice)).unwrap();
        }
    }
}

#[test]
fn a_view_kept_by_hand_matches_the_referees() {
    for seed in 0..24 {
        let (rules, dice) = (rules_for(seed), &mut Dice::from_seed(seed));
        let (mut referee, colour) =
            (random_start(&rules, dice), Colour::ALL[seed as usize / 6 % 2]);
        let position = referee.position();
        let setup = Setup::from_board(colour, |square| position.at(square).map(|(_, rank)| rank));
        let enemies = position.pieces(colour.opponent()).map(|(square, _)| square);
        let mut kept = View::after_setup(&rules, colour, &setup, enemies);
        while referee.verdict().is_none() {
            let given = referee.view(colour);
            assert!(
                kept.pieces().eq(given.pieces()) && kept.last_turns().eq(given.last_turns()),
                "seed {seed}"
            );
            assert_eq!(
                Colour::ALL.map(|side| kept.hidden(side)),
                Colour::ALL.map(|side| given.hidden(side))
            );
            // By hand, hidden enemies all look alike to the chasing rule, which errs on the safe side.
            assert!(kept.legal_moves().iter().all(|step| given.legal_moves().contains(step)));
            assert!(rules.chasing || kept.legal_moves() == given.legal_moves(), "seed {seed}");
            let played = referee.play(nagging_move(&referee, dice)).unwrap();
            kept.observe(played.step, played.fight).unwrap();
        }
    }
}

/// The engine's state alone must give the same referee: no memory may hide in a cache.
#[test]
fn a_game_restored_at_every_turn_shows_the_same_views() {
    for seed in 0..12 {
        let (mut rules, dice) = (rules_for(seed), &mut Dice::from_seed(seed));
        rules.max_moves = 150;
        let mut direct = Referee::new(&rules);
        let mut simulation =
            Simulation::new(&Stratego::scenario(&rules, ["a", "b"]).unwrap(), 0).unwrap();
        let setups = Colour::ALL.map(|colour| {
            let input = Input::Setup(Setup::random(rules.army, dice));
            direct.apply(colour, &input).unwrap();
            input.to_string()
        });
        simulation.step_with(&[&setups[0], &setups[1]]).unwrap();
        loop {
            simulation.restore(&simulation.snapshot().unwrap()).unwrap();
            let restored = referee(&simulation);
            for colour in Colour::ALL {
                assert_eq!(restored.view(colour), direct.view(colour), "seed {seed}");
                let pieces = direct.position().pieces(colour).count();
                let lost: u8 = direct.view(colour).captured(colour).iter().sum();
                assert_eq!(pieces + usize::from(lost), rules.army.pieces().count());
            }
            if direct.verdict().is_some() {
                break;
            }
            let input = match rules.penalty == Rules::COURSE.penalty && dice.below(40) == 0 {
                true => Input::refused(None, "no move"),
                false => Input::Move(nagging_move(&direct, dice)),
            };
            direct.apply(direct.position().to_move(), &input).unwrap();
            simulation.step_with(&[&input.to_string()]).unwrap();
        }
        assert!(simulation.outcome().is_some());
    }
}
