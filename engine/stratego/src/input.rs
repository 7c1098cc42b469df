//! What a seat gives the referee, and its text in replays and inputs files.

use std::{fmt, str::FromStr};

use tickwright_core::text;

use crate::{Fault, Move, Setup};

/// Characters of a reason that are kept.
const REASON_CHARS_MAX: usize = 200;

/// What a seat gives the referee. An illegal setup or move is an error that stops the run, so a
/// host passes on a bot's answer through [`View::judge_move`](crate::View::judge_move) or
/// [`View::judge_setup`](crate::View::judge_setup). The penalty is then an input like any other,
/// and the game verifies without the bot.
///
/// A reason is recorded as one line of at most 200 characters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// `setup ROW/ROW/ROW/ROW`
    Setup(Setup),
    /// `a4-a5`
    Move(Move),
    /// `refused a4-a6: REASON`, or `refused: REASON`. It costs the rules' [`Penalty`](crate::Penalty).
    Refused {
        /// The illegal move; `None` if it was off the board or no move at all.
        attempt: Option<Move>,
        /// What was wrong with it.
        reason: String,
    },
    /// `forfeit crash: REASON`. A bad setup is a forfeit with [`Fault::BadSetup`].
    Forfeit {
        /// The kind of fault.
        fault: Fault,
        /// What happened; may be empty.
        reason: String,
    },
    /// `resign`
    Resign,
    /// `draw`: both players have agreed to one.
    Draw,
    /// `opponent resigns`, without waiting for its turn.
    OpponentResigns,
    /// `opponent forfeits timeout`, without waiting for its turn.
    OpponentForfeits(Fault),
}

impl Input {
    /// A [`Forfeit`](Self::Forfeit).
    pub fn forfeit(fault: Fault, reason: impl fmt::Display) -> Self {
        Self::Forfeit { fault, reason: one_line(&reason.to_string()) }
    }

    /// A [`Refused`](Self::Refused) move.
    pub fn refused(attempt: Option<Move>, reason: impl fmt::Display) -> Self {
        Self::Refused { attempt, reason: one_line(&reason.to_string()) }
    }
}

/// A reason as it is recorded. Doing this twice changes nothing more.
pub(crate) fn one_line(reason: &str) -> String {
    let words = reason.split(|c: char| c.is_whitespace() || c.is_control());
    let spaced = words.filter(|word| !word.is_empty()).flat_map(|word| word.chars().chain([' ']));
    spaced.take(REASON_CHARS_MAX).collect::<String>().trim_end().to_owned()
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let because = |reason: &str| match one_line(reason) {
            reason if reason.is_empty() => reason,
            reason => format!(": {reason}"),
        };
        match self {
            Self::Setup(setup) => write!(f, "setup {setup}"),
            Self::Move(played) => played.fmt(f),
            Self::Refused { attempt: Some(attempt), reason } => {
                write!(f, "refused {attempt}{}", because(reason))
            }
            Self::Refused { attempt: None, reason } => write!(f, "refused{}", because(reason)),
            Self::Forfeit { fault, reason } => write!(f, "forfeit {fault}{}", because(reason)),
            Self::Resign => f.write_str("resign"),
            Self::Draw => f.write_str("draw"),
            Self::OpponentResigns => f.write_str("opponent resigns"),
            Self::OpponentForfeits(fault) => write!(f, "opponent forfeits {fault}"),
        }
    }
}

fn read_fault(name: &str) -> Result<Fault, String> {
    Fault::ALL.iter().copied().find(|fault| fault.name() == name).ok_or_else(|| {
        let advice = text::suggest(name, Fault::ALL.iter().map(|fault| fault.name()));
        format!("`{name}` is not a fault; {}", advice.unwrap_or_default())
    })
}

impl FromStr for Input {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (head, reason) = text.split_once(':').unwrap_or((text, ""));
        let head = head.to_ascii_lowercase();
        match (&head.split_whitespace().collect::<Vec<_>>()[..], reason) {
            (["refused"], _) => Ok(Self::refused(None, reason)),
            (["refused", attempt], _) => Ok(Self::refused(Some(attempt.parse()?), reason)),
            (["forfeit", fault], _) => Ok(Self::forfeit(read_fault(fault)?, reason)),
            (["setup", rows @ ..], "") => rows.concat().parse().map(Self::Setup),
            (["resign"], "") => Ok(Self::Resign),
            (["draw"], "") => Ok(Self::Draw),
            (["opponent", "resigns"], "") => Ok(Self::OpponentResigns),
            (["opponent", "forfeits", fault], "") => read_fault(fault).map(Self::OpponentForfeits),
            ([first, ..], "") if first.contains(|c: char| c.is_ascii_digit()) => {
                head.parse().map(Self::Move)
            }
            _ => {
                Err("expected a move such as `a4-a5`, `setup ROW/ROW/ROW/ROW`, `resign` or `draw`"
                    .to_owned())
            }
        }
    }
}
