//! From ticks to hours, days and weekdays.

use std::fmt;

/// How many ticks a front end runs in a real second.
pub const TICKS_PER_SECOND: u32 = 10;

pub(crate) const MINUTES_PER_DAY: i64 = 24 * 60;
pub(crate) const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
pub(crate) const NIGHT: Hours = Hours { from: 20 * 60, until: 6 * 60 };

/// Far beyond any run, and low enough that no sum of times overflows.
const TIME_MAX: i64 = 1 << 48;

/// A time is a count of ticks since the midnight that began day 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Calendar {
    pub(crate) ticks_per_hour: i64,
    /// Of day 1, from Monday as 0.
    pub(crate) first_weekday: i64,
    /// The last day, if there is a deadline.
    pub(crate) days: Option<i64>,
}

impl Calendar {
    pub(crate) fn moment(self, time: i64) -> Moment {
        let minutes = time.clamp(0, TIME_MAX) * 60 / self.ticks_per_hour;
        Moment { day: minutes / MINUTES_PER_DAY + 1, minute: minutes % MINUTES_PER_DAY }
    }

    /// The first tick that is not before `moment`.
    pub(crate) fn time(self, moment: Moment) -> i64 {
        let minutes = (moment.day - 1) * MINUTES_PER_DAY + moment.minute;
        (minutes * self.ticks_per_hour + 59) / 60
    }

    /// The time at which the clock next shows `minute`: later today, or else tomorrow.
    pub(crate) fn next(self, time: i64, minute: i64) -> i64 {
        let now = self.moment(time);
        self.time(Moment { day: now.day + i64::from(minute <= now.minute), minute })
    }

    pub(crate) fn weekday(self, day: i64) -> usize {
        (self.first_weekday + day - 1).rem_euclid(7) as usize
    }

    /// Counting today, so it is 1 on the last day.
    pub(crate) fn days_left(self, day: i64) -> Option<i64> {
        self.days.map(|days| (days - day + 1).max(0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Moment {
    /// From 1.
    pub(crate) day: i64,
    /// Since midnight.
    pub(crate) minute: i64,
}

impl Moment {
    /// From 0 by day to 100 at night, with two hours each of dusk and dawn.
    pub(crate) fn darkness(self) -> u8 {
        let (dusk, dawn) = (self.minute - (NIGHT.from - 60), NIGHT.until + 60 - self.minute);
        (dusk.max(dawn).clamp(0, 120) * 100 / 120) as u8
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.minute / 60, self.minute % 60)
    }
}

/// Minutes of the day from `from` until just before `until`, which may be past midnight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hours {
    pub(crate) from: i64,
    pub(crate) until: i64,
}

impl Hours {
    pub(crate) const ALL_DAY: Self = Self { from: 0, until: MINUTES_PER_DAY };

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let (from, until) = (text.split_once('-'))
            .ok_or_else(|| format!("`{text}` is not a span of hours such as `09:00-17:00`"))?;
        Ok(Self { from: parse_minute(from)?, until: parse_minute(until)? })
    }

    pub(crate) fn contains(self, minute: i64) -> bool {
        if self.from < self.until {
            (self.from..self.until).contains(&minute)
        } else {
            minute >= self.from || minute < self.until
        }
    }
}

/// Reads `09:30`, up to `24:00`, as minutes since midnight.
pub(crate) fn parse_minute(text: &str) -> Result<i64, String> {
    let read = || {
        let (hour, minute) = text.trim().split_once(':')?;
        let (hour, minute): (u8, u8) = (hour.parse().ok()?, minute.parse().ok()?);
        let total = i64::from(hour) * 60 + i64::from(minute);
        (minute < 60 && total <= MINUTES_PER_DAY).then_some(total)
    };
    read().ok_or_else(|| format!("`{text}` is not a time of day such as `09:30`"))
}
