//! The settings of a game, and the presets that clubs and referees use.

use serde::Deserialize;
use tickwright_core::{Problem, text};

use crate::Rank;

/// The pieces that each side starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Army {
    /// 40 pieces.
    Classic,
    /// 8 pieces.
    Barrage,
    /// 10 pieces.
    Duel,
}

impl Army {
    /// How many of each rank, by [`Rank::index`].
    pub const fn counts(self) -> [u8; 12] {
        match self {
            Self::Classic => [6, 1, 8, 5, 4, 4, 4, 3, 2, 1, 1, 1],
            Self::Barrage => [1, 1, 2, 1, 0, 0, 0, 0, 0, 1, 1, 1],
            Self::Duel => [2, 1, 2, 2, 0, 0, 0, 0, 0, 1, 1, 1],
        }
    }

    /// How many of one rank.
    pub const fn count(self, rank: Rank) -> u8 {
        self.counts()[rank.index()]
    }

    /// Every piece, in order of rank.
    pub fn pieces(self) -> impl Iterator<Item = Rank> {
        let copies = move |rank| std::iter::repeat_n(rank, self.count(rank).into());
        Rank::ALL.into_iter().flat_map(copies)
    }
}

/// What a refused move costs. A bad setup always loses the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Penalty {
    /// The game, at once.
    Forfeit,
    /// The turn; a player's third loses the game.
    LoseTurn,
}

/// The settings of a game. Start from a preset, and change its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// The pieces.
    pub army: Army,
    /// How many times in a row a piece may cross one border, from 1 to
    /// [`TWO_SQUARES_MAX`](Self::TWO_SQUARES_MAX); `None` for no limit.
    pub two_squares: Option<u8>,
    /// Whether a chaser is forbidden to repeat a position.
    pub chasing: bool,
    /// The turns that each player gets, lost ones included, before the game is drawn; from 1 to
    /// [`MAX_MOVES_MAX`](Self::MAX_MOVES_MAX).
    pub max_moves: u32,
    /// What a refused move costs.
    pub penalty: Penalty,
}

impl Default for Rules {
    fn default() -> Self {
        Self::ISF
    }
}

impl Rules {
    /// The largest two-square limit.
    pub const TWO_SQUARES_MAX: u8 = 60;
    /// The largest move limit.
    pub const MAX_MOVES_MAX: u32 = 1_000_000_000;

    /// The International Stratego Federation's: a two-square limit of 3, and the chasing rule.
    pub const ISF: Self = Self {
        army: Army::Classic,
        two_squares: Some(3),
        chasing: true,
        max_moves: 2000,
        penalty: Penalty::Forfeit,
    };
    /// The Gravon server's: a two-square limit of 5, and no chasing rule.
    pub const GRAVON: Self = Self { two_squares: Some(5), chasing: false, ..Self::ISF };
    /// The UCC 2012 competition's: no rule against repetition, and 4999 moves each.
    pub const UCC: Self = Self { two_squares: None, chasing: false, max_moves: 4999, ..Self::ISF };
    /// The C plugin course's: a two-square limit of 3, and a refused move loses the turn.
    pub const COURSE: Self = Self { chasing: false, penalty: Penalty::LoseTurn, ..Self::ISF };
    /// The federation's rules with 8 pieces a side.
    pub const BARRAGE: Self = Self { army: Army::Barrage, ..Self::ISF };
    /// The federation's rules with 10 pieces a side.
    pub const DUEL: Self = Self { army: Army::Duel, ..Self::ISF };

    /// The presets, by name.
    pub const PRESETS: &[(&str, Self)] = &[
        ("isf", Self::ISF),
        ("gravon", Self::GRAVON),
        ("ucc", Self::UCC),
        ("course", Self::COURSE),
        ("barrage", Self::BARRAGE),
        ("duel", Self::DUEL),
    ];

    /// The preset of that name, in either case. `plugin` is another name for `course`.
    pub fn preset(name: &str) -> Result<Self, Problem> {
        let names = Self::PRESETS.iter().chain(&[("plugin", Self::COURSE)]);
        let found = names.clone().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, rules)| *rules).ok_or_else(|| {
            Problem::new(format!("there are no rules named `{name}`"))
                .with_help(text::suggest(name, Self::PRESETS.iter().map(|(name, _)| *name)))
        })
    }
}
