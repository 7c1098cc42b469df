//! The player of a run that is given no inputs.

use tickwright_core::{Controller, Dice};

use super::{Prompt, Quest, View};
use crate::{Direction, Input};

const LINES: [&str; 8] =
    ["ls -a", "pwd", "cd ..", "cd", "echo hello >> notes", "cat notes | wc", "rm notes", "exit"];

/// Walks in straight stretches, and tries whatever is offered.
pub(super) struct Wanderer {
    dice: Dice,
    heading: Direction,
}

impl Wanderer {
    pub(super) fn new(seed: u64) -> Self {
        Self { dice: Dice::from_seed(seed), heading: Direction::Down }
    }
}

impl Controller<Quest> for Wanderer {
    fn decide(&mut self, view: &View) -> Option<Input> {
        Some(match &view.prompt {
            Prompt::Choice(options) => Input::Choose(self.dice.roll(options.len() as u32) as u8),
            Prompt::Code => Input::Type(self.dice.below(10_000).to_string()),
            Prompt::Shell => {
                Input::Type(LINES[self.dice.below(LINES.len() as u32) as usize].to_owned())
            }
            Prompt::Line | Prompt::Over(_) => Input::Act,
            Prompt::Free if view.action.is_some() && self.dice.below(3) == 0 => Input::Act,
            Prompt::Free => {
                if self.dice.below(3) == 0 {
                    self.heading = Direction::ALL[self.dice.below(4) as usize];
                }
                Input::Move(self.heading)
            }
        })
    }
}
