//! Turns a panic in a game's code into an error that says which run and tick it ended.

use std::{
    any::Any,
    cell::Cell,
    collections::VecDeque,
    fmt,
    panic::{self, AssertUnwindSafe},
    sync::{Mutex, Once, PoisonError},
};

use serde::{Deserialize, Serialize};

/// A panic in a game's code. The order of the fields is part of the replay format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Panic {
    /// The seed that the run began with.
    pub seed: u64,
    /// The tick that did not finish; 0 for spawning.
    pub tick: u64,
    /// What it said.
    pub message: String,
    /// Its file, line and column, if they are known.
    pub location: Option<String>,
    /// The inputs of that tick; `None` if it came from a player, a view or the metrics.
    pub(crate) inputs: Option<Vec<String>>,
}

impl Panic {
    /// Whether it came between ticks: from a player, from the view made for one, or from the metrics.
    pub fn is_between_ticks(&self) -> bool {
        self.inputs.is_none() && self.tick > 0
    }

    /// Whether both are the same fault: the same place and words, with whatever numbers.
    pub fn is_like(&self, other: &Self) -> bool {
        let words = |panic: &Self| panic.message.replace(|c: char| c.is_numeric() || c == '-', "");
        let places = self.location.as_ref().zip(other.location.as_ref());
        places.is_none_or(|(ours, theirs)| ours == theirs) && words(self) == words(other)
    }
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "panic in tick {}: {}", self.tick, self.message)?;
        self.location.iter().try_for_each(|location| write!(f, " (at {location})"))
    }
}

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// The latest panics as (message, location). Only the hook is told a location, and it may run on
/// another of rayon's threads than the one that catches.
static RECENT: Mutex<VecDeque<(String, String)>> = Mutex::new(VecDeque::new());
const RECENT_MAX: usize = 256;

/// Adds to the process's panic hook, once. A panic that [`catch`] will report is not printed, unless
/// a backtrace is asked for; any other goes to the hook that was there.
pub(crate) fn listen() {
    static INSTALLED: Once = Once::new();
    if std::thread::panicking() || cfg!(panic = "abort") {
        return;
    }
    INSTALLED.call_once(|| {
        let earlier = panic::take_hook();
        let wants_backtrace = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
        panic::set_hook(Box::new(move |info| {
            if let Some(location) = info.location() {
                let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
                recent.truncate(RECENT_MAX);
                recent.push_front((message_of(info.payload()), location.to_string()));
            }
            if wants_backtrace || !IS_CATCHING.get() {
                earlier(info);
            }
        }));
    });
}

/// Runs a game's code. A panic comes back with its message and location; the caller knows the rest.
#[inline(always)]
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Box<Panic>> {
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    result.map_err(|payload| describe(&*payload))
}

#[cold]
fn describe(payload: &(dyn Any + Send)) -> Box<Panic> {
    let message = message_of(payload);
    let recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    let location = recent.iter().find(|(said, _)| *said == message).map(|(_, at)| at.clone());
    Box::new(Panic { seed: 0, tick: 0, message, location, inputs: None })
}

fn message_of(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
}
