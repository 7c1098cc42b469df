//! `search`: beliefs about the enemy, a price for every piece and secret, plans that lead pieces
//! across the board, and a look-ahead that checks them.

mod lookahead;
mod plans;
mod situation;
mod worth;

use tickwright_core::{Controller, Dice};

use super::{belief::Evidence, setups};
use crate::{Input, Move, Stratego, View, Wanted};
use plans::{History, Plans};
use situation::Situation;

/// Hundredths of a point. At the start, a scout is worth about 20 points and a marshal 500.
type Score = i64;

/// Chance decides between moves that are this close.
const WHIM: u32 = 12;

pub(super) struct Search {
    dice: Dice,
    nodes: u32,
    evidence: Evidence,
    history: History,
}

impl Search {
    pub(super) fn new(seed: u64, nodes: u32) -> Self {
        Self {
            dice: Dice::from_seed(seed),
            nodes,
            evidence: Evidence::new(),
            history: History::new(),
        }
    }

    fn choose(&mut self, view: &View) -> Option<Move> {
        self.evidence.watch(view);
        self.history.follow(view);
        let situation = Situation::new(view, self.evidence.odds(view), self.history.quiet_turns());
        let mut plans = Plans::new(&situation, &self.history);
        let candidates = (view.legal_moves().iter())
            .map(|&step| (step, plans.merit(step) + Score::from(self.dice.below(WHIM))));
        lookahead::best_move(view, &situation, candidates, self.nodes)
    }
}

impl Controller<Stratego> for Search {
    fn decide(&mut self, view: &View) -> Option<Input> {
        if view.wanted() == Wanted::Setup {
            (self.evidence, self.history) = (Evidence::new(), History::new());
            return Some(Input::Setup(setups::generate(view.rules().army, &mut self.dice)));
        }
        self.choose(view).map(Input::Move)
    }
}
