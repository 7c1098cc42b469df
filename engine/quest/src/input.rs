//! What the player does in a tick.

use std::{fmt, str::FromStr};

use tickwright_core::text::suggest;
use tickwright_shell::MAX_LINE_BYTES;

use crate::Direction;

const WAIT_TICKS_MAX: u32 = 10_000_000;

/// One tick's input. Doing nothing is an input too, so a replay holds a run's whole timing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// `up`, `down`, `left` or `right`: a step, after skipping any lines on screen.
    Move(Direction),
    /// `wait`, or `wait N`: up to this many ticks pass before the next input is needed.
    Wait(u32),
    /// `act`: interacts with a neighbour, or shows the next line.
    Act,
    /// `skip`: skips lines until the script ends or asks for something.
    Skip,
    /// `hint`: plays the current hint.
    Hint,
    /// `choose N`: picks an option, from 1.
    Choose(u8),
    /// `type TEXT`: a shell line or a code.
    Type(String),
}

impl FromStr for Input {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
        let word = word.to_ascii_lowercase();
        let alone = match word.as_str() {
            "type" if rest.len() > MAX_LINE_BYTES => {
                return Err(format!("a line holds at most {MAX_LINE_BYTES} bytes"));
            }
            "type" if rest.contains(|c: char| c.is_control() && c != '\t') => {
                return Err("a line cannot hold control characters".to_owned());
            }
            "type" => return Ok(Self::Type(rest.to_owned())),
            "choose" => {
                let number = rest.trim().parse().ok().filter(|number| (1..=9).contains(number));
                return number.map(Self::Choose).ok_or("`choose` takes 1 to 9".to_owned());
            }
            "wait" if !rest.trim().is_empty() => {
                let ticks = rest.trim().parse().ok().filter(|n| (1..=WAIT_TICKS_MAX).contains(n));
                return ticks.map(Self::Wait).ok_or(format!("`wait` takes 1 to {WAIT_TICKS_MAX}"));
            }
            "wait" => Self::Wait(1),
            "act" => Self::Act,
            "skip" => Self::Skip,
            "hint" => Self::Hint,
            other => Self::Move(other.parse().map_err(|_| {
                let others = ["wait", "act", "skip", "hint", "choose", "type"];
                suggest(other, Direction::ALL.map(Direction::name).into_iter().chain(others))
                    .unwrap_or_default()
            })?),
        };
        if rest.trim().is_empty() { Ok(alone) } else { Err(format!("nothing may follow `{word}`")) }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Move(direction) => direction.fmt(f),
            Self::Wait(1) => f.write_str("wait"),
            Self::Wait(ticks) => write!(f, "wait {ticks}"),
            Self::Act => f.write_str("act"),
            Self::Skip => f.write_str("skip"),
            Self::Hint => f.write_str("hint"),
            Self::Choose(number) => write!(f, "choose {number}"),
            Self::Type(text) if text.is_empty() => f.write_str("type"),
            Self::Type(text) => write!(f, "type {text}"),
        }
    }
}
