//! Times, in microseconds.

use std::time::{Duration, Instant, SystemTime};

use chrono::{DateTime, NaiveDateTime, SecondsFormat};

/// A length of time, or a moment as the time since 1970 or since a box was created.
pub(crate) type Micros = i64;

pub(crate) const SECOND: Micros = 1_000_000;
/// The longest interval or delay.
pub(crate) const YEAR: Micros = 366 * 86_400 * SECOND;

/// UTC as it was at the start, carried on by a clock that never jumps.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    started: Instant,
    started_at: Micros,
}

impl Clock {
    pub(crate) fn start() -> Self {
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self { started: Instant::now(), started_at: micros(since_1970) }
    }

    pub(crate) fn now(&self) -> Micros {
        self.started_at + self.uptime()
    }

    pub(crate) fn uptime(&self) -> Micros {
        micros(self.started.elapsed())
    }
}

pub(crate) fn micros(duration: Duration) -> Micros {
    duration.as_micros().try_into().unwrap_or(Micros::MAX)
}

pub(crate) fn duration(micros: Micros) -> Duration {
    Duration::from_micros(micros.max(0).cast_unsigned())
}

pub(crate) fn seconds(micros: Micros) -> f64 {
    micros as f64 / SECOND as f64
}

/// `None` unless it is from 0 to `most`.
pub(crate) fn from_seconds(seconds: f64, most: Micros) -> Option<Micros> {
    let micros = (seconds * SECOND as f64).round();
    (seconds >= 0.0 && micros <= most as f64).then_some(micros as Micros)
}

/// Such as `2014-10-10T10:10:00.000000Z`.
pub(crate) fn show(moment: Micros) -> String {
    let time = DateTime::from_timestamp_micros(moment).unwrap_or_default();
    time.to_rfc3339_opts(SecondsFormat::Micros, true)
}

/// Reads RFC 3339. A time with no zone is UTC.
pub(crate) fn read(text: &str) -> Result<Micros, String> {
    let text = text.trim();
    let zoneless = || text.replacen(' ', "T", 1).parse().map(|time: NaiveDateTime| time.and_utc());
    match DateTime::parse_from_rfc3339(text).map(|time| time.to_utc()).or_else(|_| zoneless()) {
        Ok(time) => Ok(time.timestamp_micros()),
        Err(_) => Err(format!("`{text:.60}` is not a time such as 2030-10-10T10:10:00")),
    }
}
