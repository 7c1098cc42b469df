//! `random`: any setup and any legal move, all equally likely.

use tickwright_core::{Controller, Dice};

use crate::{Input, Setup, Stratego, View, Wanted};

pub(super) struct Random(Dice);

impl Random {
    pub(super) fn new(seed: u64) -> Self {
        Self(Dice::from_seed(seed))
    }
}

impl Controller<Stratego> for Random {
    fn decide(&mut self, view: &View) -> Option<Input> {
        if view.wanted() == Wanted::Setup {
            return Some(Input::Setup(Setup::random(view.rules().army, &mut self.0)));
        }
        let moves = view.legal_moves();
        moves.get(self.0.below(moves.len() as u32) as usize).copied().map(Input::Move)
    }
}
