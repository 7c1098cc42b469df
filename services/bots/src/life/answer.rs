//! What a script's results mean.

use std::fmt;

use serde_json::{Value, json};
use tickwright_script::{Json, Returned};

use crate::{
    clock::{self, Micros, YEAR},
    json::tree,
    target,
};

/// Something to post to the game server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Action {
    pub(crate) path: String,
    pub(crate) body: Json,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    /// `delay` is added to the timer.
    Done { action: Option<Action>, delay: Micros },
    /// The script failed, or was stopped.
    Error(String),
    /// It returned something else.
    Unexpected(String),
}

impl Answer {
    pub(super) fn read(results: Vec<Returned>) -> Self {
        Self::try_read(results).unwrap_or_else(Self::Unexpected)
    }

    fn try_read(results: Vec<Returned>) -> Result<Self, String> {
        let mut results = results.into_iter();
        let [path, body, delay, extra] = [(); 4].map(|()| results.next().unwrap_or(Returned::Nil));
        let action = match (path, body) {
            (Returned::Nil, Returned::Nil) => None,
            (Returned::Text(path), Returned::Table(body)) => {
                target::check_path(&path).map_err(|cause| {
                    format!("box returned the path {path:.100?}, which {cause}")
                })?;
                Some(Action { path, body })
            }
            (path, body) => {
                let (path, body) = (path.describe(), body.describe());
                return Err(format!(
                    "box must return a path and a table, or nil; not {path} and {body}"
                ));
            }
        };
        let delay = match delay {
            Returned::Nil => Some(0),
            Returned::Number(seconds) => clock::from_seconds(seconds, YEAR),
            _ => None,
        };
        match (delay, extra) {
            (Some(delay), Returned::Nil) => Ok(Self::Done { action, delay }),
            (Some(_), _) => Err("box returned more than three values".to_owned()),
            (None, _) => {
                Err("box's third value must be a delay from 0 seconds to a year".to_owned())
            }
        }
    }

    pub(crate) fn action(&self) -> Option<&Action> {
        if let Self::Done { action, .. } = self { action.as_ref() } else { None }
    }

    pub(crate) fn delay(&self) -> Micros {
        if let Self::Done { delay, .. } = self { *delay } else { 0 }
    }

    pub(crate) fn error(&self) -> Option<&str> {
        match self {
            Self::Done { .. } => None,
            Self::Error(cause) | Self::Unexpected(cause) => Some(cause),
        }
    }

    pub(crate) fn to_json(&self) -> Value {
        json!({
            "path": self.action().map(|action| &action.path),
            "body": self.action().map(|action| tree(&action.body)),
            "delay": clock::seconds(self.delay()),
            "error": self.error(),
        })
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.action(), self.error()) {
            (Some(Action { path, body }), _) => write!(f, "posts {path} {body}")?,
            (_, Some(error)) => write!(f, "fails: {error}")?,
            _ => f.write_str("does nothing")?,
        }
        match self.delay() {
            0 => Ok(()),
            delay => write!(f, ", and waits {} s more", clock::seconds(delay)),
        }
    }
}
