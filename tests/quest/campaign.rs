//! The campaign can be played to each ending, and its hints get a player out of any mess.

use std::{collections::BTreeSet, fs};

use tickwright::{
    Dice, Replay, Scenario, Simulation, built_in_games,
    quest::{Prompt, Quest, View},
};

use crate::sandbox::repository;

/// Each ending, which has a walkthrough and a replay in `replays/quest`; its title; whether it wins.
const ENDINGS: [(&str, &str, bool); 5] = [
    ("free", "Exit", true),
    ("returned", "Everything returned", true),
    ("deadline", "Graduation", false),
    ("expelled", "Early graduation", false),
    ("nodded", "Yes", false),
];

/// What an 80-column screen has left after "Goal:".
const GOAL_COLUMNS: usize = 72;

const MISCHIEF: [&str; 16] = [
    "rm -rf *",
    "rm -rf /*",
    "rm -f /media/usb/*",
    "rm *.seed",
    "rm -r bed",
    "cd /",
    "cd",
    "cd ..",
    "mv * ~",
    "mv bean.seed bed",
    "touch bed",
    "echo oops > passengers",
    "echo oops > radio",
    "echo open > hatch",
    "echo oops > /media/usb/release.order",
    "echo oops > /house/laundry/.dot",
];

fn campaign() -> Scenario {
    built_in_games().load(repository("scenarios/quest/overdue.ron"), &[]).unwrap()
}

fn walkthrough(name: &str) -> Vec<String> {
    let text = fs::read_to_string(repository(&format!("replays/quest/overdue_{name}.inputs")));
    text.unwrap().lines().filter(|line| !line.is_empty()).map(String::from).collect()
}

struct Player(Simulation);

impl Player {
    fn new(campaign: &Scenario) -> Self {
        Self(Simulation::new(campaign, 0).unwrap())
    }

    fn view(&self) -> View {
        self.0.scenario().game::<Quest>().unwrap().show(self.0.world())
    }

    fn play(&mut self, input: &str) {
        assert!(self.0.step_with(&[input]).unwrap(), "`{input}` comes after the end");
        while self.0.outcome().is_none() && self.0.seats_to_move().is_empty() {
            self.0.step().unwrap();
        }
    }

    /// Asks for a hint at the computer, and gives the line that it says to type.
    fn advice(&mut self) -> String {
        self.play("skip");
        self.play("hint");
        let hint = self.view().line;
        let line = hint.lines().find_map(|line| line.strip_prefix("Type: "));
        line.unwrap_or_else(|| panic!("the hint {hint:?} gives no line to type")).to_owned()
    }

    fn ending(&self) -> Option<(String, bool)> {
        let Prompt::Over(ending) = self.view().prompt else { return None };
        Some((ending.title, ending.is_win))
    }
}

#[test]
fn check_finds_nothing() {
    assert_eq!(campaign().warnings().len(), 0, "{:?}", campaign().warnings());
}

#[test]
fn each_walkthrough_reaches_its_ending_with_a_goal_always_on_screen() {
    let (campaign, mut visited) = (campaign(), BTreeSet::new());
    // This one skips a lesson, deletes what it needs, misses the hatch, and still gets away.
    for (name, title, is_win) in ENDINGS.into_iter().chain([("mishaps", "Exit", true)]) {
        let mut player = Player::new(&campaign);
        for input in walkthrough(name) {
            player.play(&input);
            let View { goal, place, .. } = player.view();
            assert!((1..=GOAL_COLUMNS).contains(&goal.chars().count()), "{name}: {goal:?}");
            visited.insert(place);
        }
        assert_eq!(player.ending(), Some((title.to_owned(), is_win)), "{name}");
    }
    assert_eq!(visited.len(), campaign.game::<Quest>().unwrap().atlas().maps.len());
}

#[test]
fn each_golden_replay_verifies_and_holds_its_ending() {
    let games = built_in_games();
    for (name, title, _) in ENDINGS {
        let path = repository(&format!("replays/quest/overdue_{name}.replay"));
        let mut replay = Replay::open(path).unwrap();
        let recorded = games.reload(&replay.header().source, &[]).unwrap();
        assert_eq!(replay.verify(&recorded).unwrap().divergence, None, "{name}");
        assert_eq!(replay.outcome().unwrap().reason, title, "{name}");
    }
}

/// Time stands still in the shell, so a walkthrough's steps still fit whatever is typed there.
/// Seed 0 makes no mischief.
#[test]
fn the_hints_alone_finish_every_job_whatever_is_deleted_or_overwritten() {
    let campaign = campaign();
    for seed in 0..8 {
        let (mut player, mut dice) = (Player::new(&campaign), Dice::from_seed(seed));
        let mut inputs = walkthrough("free").into_iter();
        while let Some(input) = inputs.next() {
            player.play(&input);
            if player.view().is_in_shell {
                inputs.find(|input| input == "type exit");
            }
            let mut typed = Vec::new();
            while player.view().is_in_shell {
                let line = match seed > 0 && typed.len() < 30 && dice.below(2) == 0 {
                    true => MISCHIEF[dice.below(MISCHIEF.len() as u32) as usize].to_owned(),
                    false => player.advice(),
                };
                player.play(&format!("type {line}"));
                typed.push(line);
                assert!(typed.len() < 50, "seed {seed} goes round in circles: {typed:#?}");
            }
        }
        assert_eq!(player.ending(), Some(("Exit".to_owned(), true)), "seed {seed}");
    }
}
