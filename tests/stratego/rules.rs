//! The rules, one small position each.

use tickwright::Simulation;
use tickwright_stratego::{Colour, Fault, Illegal, Input, Rank, Rules, Setup, Stratego};

use crate::support::{play, position, referee};

fn judge(simulation: &Simulation, step: &str) -> Result<(), Illegal> {
    referee(simulation).check_move(step.parse().unwrap())
}

fn verdict(simulation: &Simulation) -> String {
    referee(simulation).verdict().map_or("none".to_owned(), |verdict| verdict.to_string())
}

#[test]
fn each_illegal_move_is_given_its_rule() {
    let game = position("r2@c4 r5@e4 r4@e5 rB@b1 b7@h7", "");
    let cases = [
        ("j5-j6", Illegal::NoPiece),
        ("h7-h8", Illegal::EnemyPiece),
        ("b1-b2", Illegal::Immobile),
        ("a1-a2", Illegal::Immobile),
        ("e4-f5", Illegal::NotStraight),
        ("e4-e4", Illegal::NotStraight),
        ("e4-g4", Illegal::TooFar),
        ("c4-c5", Illegal::Lake),
        ("c4-c8", Illegal::Lake),
        ("c4-f4", Illegal::Blocked),
        ("e4-e5", Illegal::OwnPiece),
    ];
    for (step, rule) in cases {
        assert_eq!(judge(&game, step), Err(rule), "{step}");
    }
}

#[test]
fn fights_leave_the_right_piece_and_reveal_it() {
    let cases = [
        ("r9@e4 b8@e5", Some((Colour::Red, Rank::General))),
        ("r8@e4 b9@e5", Some((Colour::Blue, Rank::General))),
        ("r8@e4 b8@e5", None),
        ("rS@e4 bM@e5", Some((Colour::Red, Rank::Spy))),
        ("rM@e4 bS@e5", Some((Colour::Red, Rank::Marshal))),
        ("rM@e4 bB@e5", Some((Colour::Blue, Rank::Bomb))),
        ("r3@e4 bB@e5", Some((Colour::Red, Rank::Miner))),
    ];
    for (pieces, survivor) in cases {
        let mut game = position(&format!("{pieces} r4@j1 b4@a10"), "");
        play(&mut game, "e4-e5");
        for viewer in Colour::ALL {
            let seen = referee(&game).view(viewer).at("e5".parse().unwrap());
            assert_eq!(seen.map(|piece| (piece.colour, piece.rank.unwrap())), survivor, "{pieces}");
        }
        assert_eq!(game.entity_count(), 4 + u32::from(survivor.is_some()));
    }
}

#[test]
fn games_end_as_the_rules_say() {
    let cases = [
        ("r2@j1 b4@a10", "", "j1-j10", "red:flag"),
        ("r5@e4 b4@e5", "", "e4-e5", "red:no-move"),
        ("r4@e4 b5@e5", "", "e4-e5", "blue:no-move"),
        ("r4@e4 b4@e5", "", "e4-e5", "draw:no-move"),
        ("r4@e4 b4@a10 bB@a9 bB@b10", "", "e4-e5", "red:no-move"),
        // Blue's only move would be its second across one border.
        (
            "r4@e4 b4@a10 bB@a8 bB@b9 bB@b10",
            "two_squares: 1",
            "e4-e5, a10-a9, e5-f5",
            "red:no-move",
        ),
        ("r4@e4 b4@a10", "max_moves: 2", "e4-e5, a10-a9, e5-f5", "none"),
        ("r4@e4 b4@a10", "max_moves: 2", "e4-e5, a10-a9, e5-f5, a9-a8", "draw:move-limit"),
        ("r4@e4 b2@a10", "max_moves: 1", "e4-e5, a10-a1", "blue:flag"),
        ("r4@e4 b4@a10", "to_move: Blue", "resign", "red:resignation"),
        ("r4@e4 b4@a10", "", "opponent resigns", "red:resignation"),
        ("r4@e4 b4@a10", "", "draw", "draw:agreement"),
        ("r4@e4 b4@a10", "", "forfeit crash: signal 11", "blue:crash"),
        ("r4@e4 b4@a10", "", "refused a1-a2", "blue:illegal-move"),
    ];
    for (pieces, fields, inputs, expected) in cases {
        let mut game = position(pieces, fields);
        play(&mut game, inputs);
        assert_eq!(verdict(&game), expected, "{pieces}: {inputs}");
        assert_eq!(game.outcome().is_some(), expected != "none");
    }
}

#[test]
fn the_two_square_rule_counts_borders() {
    let mut game = position("r2@b1 b4@j8", "");
    play(&mut game, "b1-b5, j8-j7, b5-b2, j7-j6, b2-b4, j6-j5");
    assert_eq!(["b4-b3", "b4-b1"].map(|step| judge(&game, step)), [Err(Illegal::TwoSquare); 2]);
    assert_eq!(["b4-b6", "b4-a4"].map(|step| judge(&game, step)), [Ok(()); 2]);
}

#[test]
fn a_chaser_may_not_go_round_twice() {
    for (fields, expected) in [("", Err(Illegal::Chasing)), ("chasing: false", Ok(()))] {
        let mut game = position("r9@e2 b4@f3", fields);
        play(&mut game, "e2-f2, f3-e3, f2-f3, e3-e2, f3-e3, e2-f2, e3-e2, f2-f3");
        assert_eq!((judge(&game, "e2-f2"), judge(&game, "e2-e3")), (expected, Ok(())));
    }
}

#[test]
fn under_the_courses_rules_a_refusal_loses_the_turn_and_the_third_the_game() {
    let mut game = position("r4@e4 b4@j8", r#"rules: "course""#);
    play(&mut game, "e4-e5, j8-j7, e5-e4, j7-j6, e4-e5, j6-j5, refused e5-e4: two-square, j5-j4");
    assert_eq!(judge(&game, "e5-e4"), Ok(()), "a lost turn restarts the count");
    assert!(game.step_with(&["refused e5-e4"]).is_err(), "a legal move cannot be refused");
    play(&mut game, "refused, j4-j3, refused a1-a2: a flag");
    assert_eq!(game.outcome().unwrap().reason, "forfeit, illegal-move: a1-a2 a flag");
}

#[test]
fn a_bad_setup_loses_and_two_draw() {
    let scenario = Stratego::scenario(&Rules::BARRAGE, ["\"a\"\\\n\u{1b}'é", ""]).unwrap();
    assert_eq!(scenario.game::<Stratego>().unwrap().name(Colour::Red), "\"a\"\\\n\u{1b}'é");
    let good = "setup 2..M...9.2/....S...../......3.../BF........";
    let start = Simulation::new(&scenario, 0).unwrap();
    let bad = &*referee(&start).view(Colour::Red).judge_setup(Setup::EMPTY).to_string();
    for (inputs, expected) in [
        ([good, good], "none"),
        ([good, bad], "red:bad-setup"),
        ([bad, good], "blue:bad-setup"),
        ([bad, bad], "draw:bad-setup"),
    ] {
        let mut game = Simulation::new(&scenario, 0).unwrap();
        game.step_with(&inputs).unwrap();
        assert_eq!(verdict(&game), expected);
    }
}

#[test]
fn inputs_read_back_as_they_are_written() {
    let long = format!(" a: b\n\t{}", "é ".repeat(300));
    for input in [
        Input::refused(None, &long),
        Input::forfeit(Fault::Flood, &long),
        Input::OpponentForfeits(Fault::Exit),
    ] {
        assert_eq!(input.to_string().parse(), Ok(input));
    }
    for typed in ["A9-A10", "a9 a10", "a9a10", " a9 x a10 "] {
        assert_eq!(typed.parse::<Input>().unwrap().to_string(), "a9-a10");
    }
    for nonsense in
        ["", "a0-a1", "k1-j1", "a1", "a1-a11", "é1-é2", "setup", "forfeit now", "a1-a2: x"]
    {
        assert!(nonsense.parse::<Input>().is_err(), "{nonsense}");
    }
}
