//! Nothing that a player sees or does may depend on an enemy's hidden ranks.

use tickwright::{Controller, Dice};
use tickwright_stratego::{Colour, Input, Rank, Referee, Rules, Setup, Wanted, players};

const TURNS: u32 = 24;

/// Plays the built-in player `name` against `script`, or against `random` where that has run out.
/// Returns the referee as it stood before each input and at the end, and all the inputs.
fn game(
    name: &str,
    rules: &Rules,
    colour: Colour,
    script: &[Input],
) -> (Vec<Referee>, Vec<(Colour, Input)>) {
    let mut player = players::built_in(name, 7).unwrap();
    let mut random = players::built_in("random", 8).unwrap();
    let (mut referee, mut script) = (Referee::new(rules), script.iter().cloned());
    let (mut states, mut inputs) = (vec![referee.clone()], Vec::new());
    while let Some(side) =
        Colour::ALL.into_iter().find(|&side| referee.wanted(side) != Wanted::Nothing)
        && referee.turns() < TURNS
    {
        let view = referee.view(side);
        let input = match side == colour {
            true => player.decide(&view),
            false => script.next().or_else(|| random.decide(&view)),
        };
        let input = input.unwrap();
        referee.apply(side, &input).unwrap();
        states.push(referee.clone());
        inputs.push((side, input));
    }
    (states, inputs)
}

/// Another setup that `end` leaves possible: hidden pieces trade ranks, but no bomb has moved.
fn shuffle_hidden(mut setup: Setup, owner: Colour, end: &Referee, dice: &mut Dice) -> Setup {
    let view = end.view(owner);
    let hidden = view
        .pieces()
        .map(|(_, piece)| piece)
        .filter(|piece| piece.colour == owner && !piece.revealed);
    let hidden: Vec<(usize, bool)> =
        hidden.map(|piece| (piece.id.seen_by(owner).index(), piece.moved)).collect();
    for _ in 0..200 {
        let [(a, a_moved), (b, b_moved)] =
            [(); 2].map(|()| hidden[dice.below(hidden.len() as u32) as usize]);
        let fits = |moved: bool, rank: Option<Rank>| !moved || rank.unwrap().can_move();
        if fits(a_moved, setup.0[b]) && fits(b_moved, setup.0[a]) {
            setup.0.swap(a, b);
        }
    }
    setup
}

#[test]
fn shuffling_hidden_ranks_changes_no_view_and_no_players_move() {
    for name in players::NAMES {
        for (rules, colour) in
            [(Rules::ISF, Colour::Red), (Rules::ISF, Colour::Blue), (Rules::DUEL, Colour::Blue)]
        {
            let (states, inputs) = game(name, &rules, colour, &[]);
            let enemy = colour.opponent();
            let enemy_inputs = inputs.iter().filter(|(side, _)| *side == enemy);
            let mut script: Vec<Input> = enemy_inputs.map(|(_, input)| input.clone()).collect();
            let Input::Setup(setup) = script[0] else { panic!("a game starts with setups") };
            let shuffled =
                shuffle_hidden(setup, enemy, states.last().unwrap(), &mut Dice::from_seed(1));
            assert_ne!(shuffled, setup);
            script[0] = Input::Setup(shuffled);

            let (twin_states, twin_inputs) = game(name, &rules, colour, &script);
            assert_eq!(inputs[2..], twin_inputs[2..], "{name} as {colour}");
            assert_eq!(inputs[colour.index()], twin_inputs[colour.index()], "{name} as {colour}");
            for (state, twin) in states.iter().zip(&twin_states) {
                assert_eq!(state.view(colour), twin.view(colour), "{name} as {colour}");
            }
            assert_ne!(states[2].view(enemy), twin_states[2].view(enemy));
        }
    }
}
