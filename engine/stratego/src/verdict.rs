//! How a game ends.

use std::fmt;

use crate::Colour;

/// The result of a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// `None` for a draw.
    pub winner: Option<Colour>,
    /// Why.
    pub ending: Ending,
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The winner took the flag.
    Flag,
    /// The loser could not move; in a draw, neither could.
    NoMove,
    /// Both players used up their moves.
    #[default]
    MoveLimit,
    /// The loser resigned.
    Resignation,
    /// The players agreed on a draw.
    Agreement,
    /// The loser was at fault; in a draw, both were, and this is Red's fault.
    Forfeit(Fault),
}

/// What a player forfeits a game for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Fault {
    /// One refused move too many.
    IllegalMove,
    /// A setup that is not the army.
    BadSetup,
    /// Its program was killed by a signal.
    Crash,
    /// It did not answer in time.
    Timeout,
    /// Its program ended, or the person left, before the game did.
    Exit,
    /// It wrote more than anyone would read.
    Flood,
    /// Its answer could not be understood.
    Protocol,
    /// Its program could not be started or loaded.
    Start,
}

impl Fault {
    /// Every fault.
    pub const ALL: &[Self] = &[
        Self::IllegalMove,
        Self::BadSetup,
        Self::Crash,
        Self::Timeout,
        Self::Exit,
        Self::Flood,
        Self::Protocol,
        Self::Start,
    ];

    /// Its name in inputs and results, such as `illegal-move`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::IllegalMove => "illegal-move",
            Self::BadSetup => "bad-setup",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::Exit => "exit",
            Self::Flood => "flood",
            Self::Protocol => "protocol",
            Self::Start => "start",
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Ending {
    /// Its name in results, such as `flag` or `no-move`; for a forfeit, the fault's.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Flag => "flag",
            Self::NoMove => "no-move",
            Self::MoveLimit => "move-limit",
            Self::Resignation => "resignation",
            Self::Agreement => "agreement",
            Self::Forfeit(fault) => fault.name(),
        }
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let plain = [Self::Flag, Self::NoMove, Self::MoveLimit, Self::Resignation, Self::Agreement];
        plain.into_iter().chain(Fault::ALL.iter().copied().map(Self::Forfeit))
    }
}

impl Verdict {
    pub(crate) const fn win(winner: Colour, ending: Ending) -> Self {
        Self { winner: Some(winner), ending }
    }

    pub(crate) const fn draw(ending: Ending) -> Self {
        Self { winner: None, ending }
    }
}

/// The winner and the ending, as in `red:flag` or `draw:move-limit`.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.winner.map_or("draw", Colour::name), self.ending.name())
    }
}
