//! What can happen to a box, and its text in replays and inputs files.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use tickwright_script::Json;

use crate::clock::{self, Micros, YEAR};

/// One tick of a box. Times are counted from its creation.
// The order of the variants is part of the journal's format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Input {
    /// `status {"hp":3}`
    Status(Json),
    /// `timer 1.5`
    Timer(Micros),
    /// `evaluate 1.5`
    Forced(Micros),
    /// `kill "CAUSE"`
    Kill(String),
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Status(status) => write!(f, "status {status}"),
            Self::Timer(time) => write!(f, "timer {}", clock::seconds(*time)),
            Self::Forced(time) => write!(f, "evaluate {}", clock::seconds(*time)),
            Self::Kill(cause) => write!(f, "kill {}", serde_json::Value::from(cause.as_str())),
        }
    }
}

impl FromStr for Input {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (verb, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text, ""));
        let time = || {
            let time =
                rest.trim().parse().ok().and_then(|time| clock::from_seconds(time, 10_000 * YEAR));
            time.ok_or_else(|| format!("`{verb}` takes the seconds since the box was created"))
        };
        match verb.to_ascii_lowercase().as_str() {
            "status" => Json::parse(rest.as_bytes()).map(Self::Status),
            "timer" => time().map(Self::Timer),
            "evaluate" => time().map(Self::Forced),
            "kill" => {
                Ok(Self::Kill(serde_json::from_str(rest).unwrap_or_else(|_| rest.to_owned())))
            }
            _ => Err("expected `status JSON`, `timer SECONDS`, `evaluate SECONDS` or `kill CAUSE`"
                .to_owned()),
        }
    }
}
