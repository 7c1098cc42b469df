//! The budget, dice, clock and output of the call in progress. A call never leaves its thread, so
//! they are kept by the thread, where the interrupt reaches them in a few instructions.

#![expect(clippy::disallowed_types, reason = "time only ever kills, and hosts record a kill")]

use std::{
    cell::{Cell, RefCell},
    time::{Duration, Instant},
};

use cpu_time::ThreadTime;
use tickwright_core::Dice;

use crate::FaultKind;

const STEPS_PER_CLOCK_READING: i64 = 16;
const PRINTS_MAX: usize = 100;
const PRINT_BYTES_MAX: usize = 4096;

/// What one script may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Steps in one call. A step is a call, a return or a turn of a loop.
    pub steps: u32,
    /// Bytes that it may keep between calls. During a call it may take four times as many.
    pub memory: usize,
    /// Processor time in one call. It catches the few steps that can be slow, such as comparing
    /// long strings.
    pub time: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 1_000_000, memory: 4 << 20, time: Duration::from_millis(200) }
    }
}

/// A script's generator. Each number comes from a stream of its own, so this is all of its state.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Luck {
    pub(crate) seed: u64,
    pub(crate) draws: u64,
}

impl Luck {
    /// A multiple of 2⁻⁵³ in `0.0..1.0`.
    pub(crate) fn draw(&mut self) -> f64 {
        self.draws = self.draws.wrapping_add(1);
        let mut dice = Dice::from_seed(self.seed ^ self.draws.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let bits = u64::from(dice.below(1 << 26)) << 27 | u64::from(dice.below(1 << 27));
        bits as f64 / (1u64 << 53) as f64
    }
}

/// The most memory that a call may hold. It is checked at each step against the script's own
/// account, so that the size of its neighbours makes no difference.
#[derive(Clone, Copy)]
pub(crate) struct Peak {
    pub(crate) account: u8,
    /// Telling garbage from what it holds takes a full collection, which waits for this many bytes.
    pub(crate) audit_at: usize,
    bytes_max: usize,
}

impl Peak {
    const NONE: Self = Self::new(0, usize::MAX);

    pub(crate) const fn new(account: u8, bytes_max: usize) -> Self {
        Self { account, audit_at: bytes_max, bytes_max }
    }
}

pub(crate) struct Call {
    pub(crate) luck: Luck,
    /// Seconds since 1970.
    pub(crate) now: f64,
    pub(crate) printed: Vec<String>,
    /// The first limit that it met, or a later one that is fatal.
    pub(crate) stopped: Option<FaultKind>,
    /// The line that it had reached when it was stopped or failed.
    pub(crate) line: Option<u32>,
    time_limit: Duration,
    started: ThreadTime,
    /// The time limit cannot be met before this, and this clock is much the cheaper.
    deadline: Instant,
}

thread_local! {
    static STEPS_LEFT: Cell<i64> = const { Cell::new(i64::MAX) };
    static PEAK: Cell<Peak> = const { Cell::new(Peak::NONE) };
    static CALL: RefCell<Option<Call>> = const { RefCell::new(None) };
}

/// Runs `work` as one call.
pub(crate) fn measure<R>(
    limits: Limits,
    peak: Peak,
    luck: Luck,
    now: f64,
    work: impl FnOnce() -> R,
) -> (R, Call) {
    STEPS_LEFT.set(limits.steps.into());
    PEAK.set(peak);
    CALL.set(Some(Call {
        luck,
        now,
        printed: Vec::new(),
        stopped: None,
        line: None,
        time_limit: limits.time,
        started: ThreadTime::now(),
        deadline: Instant::now() + limits.time,
    }));
    let result = work();
    STEPS_LEFT.set(i64::MAX);
    PEAK.set(Peak::NONE);
    (result, CALL.take().expect("calls do not nest"))
}

/// Acts on the call in progress, if there is one.
pub(crate) fn with_call<R>(act: impl FnOnce(&mut Call) -> R) -> Option<R> {
    CALL.with_borrow_mut(|call| call.as_mut().map(act))
}

#[inline]
pub(crate) fn peak() -> Peak {
    PEAK.get()
}

/// Stops the call if it `held` too much after a full collection.
pub(crate) fn audit(held: usize) {
    let peak = PEAK.get();
    if held > peak.bytes_max {
        stop(FaultKind::Memory);
        PEAK.set(Peak::NONE);
    } else {
        PEAK.set(Peak { audit_at: peak.bytes_max.max(held + peak.bytes_max / 4), ..peak });
    }
}

/// Counts a step. Once this is false it stays so, or `pcall` could catch the error and go on.
#[inline]
pub(crate) fn step() -> bool {
    let left = STEPS_LEFT.get() - 1;
    STEPS_LEFT.set(left);
    (left > 0 && left % STEPS_PER_CLOCK_READING != 0) || check_limits(left)
}

fn check_limits(steps_left: i64) -> bool {
    let is_late = |call: &mut Call| {
        Instant::now() > call.deadline && call.started.elapsed() > call.time_limit
    };
    if steps_left < 0 {
        stop(FaultKind::Steps);
    } else if with_call(is_late) == Some(true) {
        stop(FaultKind::Time);
    }
    STEPS_LEFT.get() >= 0
}

/// Counts work that a built-in function is about to do without taking a step. False if it must not.
pub(crate) fn charge(steps: f64) -> bool {
    let left = STEPS_LEFT.get() - steps.clamp(0.0, 1e12) as i64;
    STEPS_LEFT.set(left);
    check_limits(left)
}

pub(crate) fn stop(cause: FaultKind) {
    with_call(|call| {
        STEPS_LEFT.set(-1);
        if call.stopped.is_none() || cause != FaultKind::Steps {
            call.stopped = Some(cause);
        }
    });
}

impl Call {
    pub(crate) fn print(&mut self, text: &[u8]) {
        let kept = &text[..text.len().min(PRINT_BYTES_MAX)];
        match self.printed.len() {
            ..PRINTS_MAX => self.printed.push(String::from_utf8_lossy(kept).into_owned()),
            PRINTS_MAX => self.printed.push(format!("(only {PRINTS_MAX} lines a call are kept)")),
            _ => {}
        }
    }
}
