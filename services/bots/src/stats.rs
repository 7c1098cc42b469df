//! Counters since the server started, as JSON and for Prometheus.

use std::{
    fmt::Write,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use serde_json::{Value, json};

use crate::clock::{self, Micros};

macro_rules! counters {
    ($($variant:ident = $group:literal $key:literal $help:literal,)*) => {
        #[derive(Clone, Copy)]
        pub(crate) enum Counter { $($variant),* }
        /// Each counter's group and key in `/stats`, and its meaning.
        const COUNTERS: &[[&str; 3]] = &[$([$group, $key, $help]),*];
    };
}

counters! {
    CreateBox = "api" "create_box" "Boxes created",
    UpdateStatus = "api" "update_status" "Status updates accepted",
    Request = "api" "box_request" "Actions to post to a game server",
    RequestError = "api" "box_request_error" "Actions that got no answer, or were dropped",
    Response = "api" "box_response" "Actions answered with a 2xx status",
    BadResponse = "api" "box_bad_response" "Actions answered with another status",
    Call = "lua" "lua_call_function" "Calls of box",
    LuaError = "lua" "lua_error" "Calls that failed or were stopped",
    NilReturn = "lua" "lua_nil_return" "Calls that returned no action",
    UnexpectedReturn = "lua" "lua_unexpected_return" "Calls that returned something else",
    Deleted = "server" "boxes_deleted" "Boxes deleted, by request or at their stop time",
    Killed = "server" "boxes_killed" "Boxes killed for memory or processor time",
    Recovered = "server" "boxes_recovered" "Boxes brought back from the journal",
    TimersSkipped = "server" "timers_skipped" "Firings left out for being an interval late",
    DebugDropped = "server" "debug_dropped" "Debug events that a slow client missed",
    JournalErrors = "server" "journal_errors" "Failures to write the journal",
}

/// The upper bounds of the buckets for how late timers fire.
const LATENESS_MS: [i64; 9] = [1, 2, 5, 10, 20, 50, 100, 250, 1000];

#[derive(Default)]
pub(crate) struct Stats {
    counters: [AtomicU64; COUNTERS.len()],
    lateness: [AtomicU64; LATENESS_MS.len() + 1],
    lateness_sum: AtomicU64,
}

/// A figure that goes up and down: its key, its meaning and its value.
pub(crate) type Gauge = (&'static str, &'static str, u64);

impl Stats {
    pub(crate) fn count(&self, counter: Counter) {
        self.add(counter, 1);
    }

    pub(crate) fn add(&self, counter: Counter, amount: u64) {
        self.counters[counter as usize].fetch_add(amount, Relaxed);
    }

    pub(crate) fn timer_fired(&self, late: Micros) {
        self.lateness[LATENESS_MS.partition_point(|bound| bound * 1000 < late)]
            .fetch_add(1, Relaxed);
        self.lateness_sum.fetch_add(late.max(0).cast_unsigned(), Relaxed);
    }

    /// How many timers fired within each bound; the last has none.
    fn fired_within(&self) -> impl Iterator<Item = (Option<i64>, u64)> {
        let bounds = LATENESS_MS.map(Some).into_iter().chain([None]);
        bounds.zip(&self.lateness).scan(0, |total, (bound, count)| {
            *total += count.load(Relaxed);
            Some((bound, *total))
        })
    }

    pub(crate) fn to_json(&self, gauges: &[Gauge]) -> Value {
        let mut stats = json!({});
        for ([group, key, _], counter) in COUNTERS.iter().zip(&self.counters) {
            stats[group][key] = counter.load(Relaxed).into();
        }
        for &(key, _, value) in gauges {
            stats["server"][key] = value.into();
        }
        for (bound, count) in self.fired_within() {
            match bound {
                Some(bound) => {
                    stats["server"]["timers_within_ms"][bound.to_string()] = count.into()
                }
                None => stats["server"]["timers_fired"] = count.into(),
            }
        }
        stats
    }

    /// In Prometheus's text format, version 0.0.4.
    pub(crate) fn to_prometheus(&self, gauges: &[Gauge]) -> String {
        let mut text = String::new();
        let mut family = |name: &str, kind: &str, help: &str, samples: Vec<(String, String)>| {
            let name = format!("tickwright_{name}");
            let _ = writeln!(text, "# HELP {name} {help}.\n# TYPE {name} {kind}");
            for (suffix, value) in samples {
                let _ = writeln!(text, "{name}{suffix} {value}");
            }
        };
        let alone = |value: u64| vec![(String::new(), value.to_string())];
        for ([_, key, help], counter) in COUNTERS.iter().zip(&self.counters) {
            family(&format!("{key}_total"), "counter", help, alone(counter.load(Relaxed)));
        }
        for &(key, help, value) in gauges {
            family(key, "gauge", help, alone(value));
        }
        let (mut samples, mut fired) = (Vec::new(), 0);
        for (bound, count) in self.fired_within() {
            let bound = bound.map_or("+Inf".to_owned(), |ms| clock::seconds(ms * 1000).to_string());
            samples.push((format!("_bucket{{le=\"{bound}\"}}"), count.to_string()));
            fired = count;
        }
        let sum = clock::seconds(self.lateness_sum.load(Relaxed).cast_signed());
        samples.extend([("_sum".into(), sum.to_string()), ("_count".into(), fired.to_string())]);
        family("timer_lateness_seconds", "histogram", "How late timers fired", samples);
        text
    }
}
