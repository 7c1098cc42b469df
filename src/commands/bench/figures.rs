//! What `bench` prints, which is also what it keeps as a baseline.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tickwright_core::{Problem, Result, Scenario, text};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    console::{self, BOLD, Console, counted, hex},
    failure::Fallible,
    files,
};

#[derive(Serialize, Deserialize)]
pub(super) struct Figures {
    pub(super) game: String,
    /// Its [`digest`].
    pub(super) scenario: String,
    pub(super) threads: usize,
    pub(super) runs: u64,
    pub(super) ticks: u64,
    pub(super) ticks_per_second: f64,
    pub(super) entity_ticks_per_second: f64,
    /// Nanoseconds a tick.
    pub(super) stages: Map<String, Value>,
}

pub(super) fn digest(scenario: &Scenario) -> String {
    let source = scenario.source();
    hex(xxh3_64(json!([source.text, source.overrides]).to_string().as_bytes()))
}

impl Figures {
    pub(super) fn load(path: &Path, scenario: &Scenario) -> Result<Self> {
        let read = || -> Result<Self> {
            let text = text::decode(&text::read_file(path)?)?;
            let figures: Self = serde_json::from_str(&text).map_err(|cause| {
                Problem::new(format!("this is not a baseline: {cause}"))
                    .with_help("`bench --save-baseline FILE` writes one".to_owned())
            })?;
            let (theirs, ours) = (&figures.game, scenario.game_name());
            if theirs != ours {
                return Err(
                    Problem::new(format!("this baseline is of {theirs}, not {ours}")).into()
                );
            }
            if figures.ticks_per_second <= 0.0 {
                return Err(Problem::new("`ticks_per_second` must be above 0").into());
            }
            Ok(figures)
        };
        read().map_err(|error| error.in_file(path.display()))
    }

    pub(super) fn save(&self, path: &Path, sources: &[&Path]) -> Result<()> {
        files::write(path, format!("{:#}\n", json!(self)).as_bytes(), sources)
    }

    pub(super) fn print(&self, baseline: Option<&Self>, console: &mut Console) -> Fallible {
        baseline.inspect(|baseline| self.warn_if_unlike(baseline));
        let speedup = baseline.map(|baseline| self.ticks_per_second / baseline.ticks_per_second);
        if console.json {
            let mut report = json!(self);
            (report["baseline"], report["speedup"]) = (json!(baseline), json!(speedup));
            return console.json_line(&report);
        }
        let Self { ticks_per_second, entity_ticks_per_second, .. } = self;
        console.styled_line(
            BOLD,
            format!("{ticks_per_second:.0} ticks a second, {entity_ticks_per_second:.0} entity-ticks a second"),
        )?;
        console.line(format!(
            "over {} of {}, on {}",
            counted(self.ticks, "tick"),
            counted(self.runs, "run"),
            counted(self.threads as u64, "thread")
        ))?;
        if let Some((baseline, speedup)) = baseline.zip(speedup) {
            let theirs = baseline.ticks_per_second;
            console
                .line(format!("{speedup:.2} times the baseline's {theirs:.0} ticks a second"))?;
        }
        console.table(&self.stage_rows(baseline))
    }

    fn stage_rows(&self, baseline: Option<&Self>) -> Vec<Vec<String>> {
        let total: f64 = self.stages.values().filter_map(Value::as_f64).sum();
        let heading =
            ["Stage", "ns a tick", "Share"].into_iter().chain(baseline.map(|_| "Baseline"));
        let mut rows = vec![Vec::from_iter(heading.map(str::to_owned))];
        for (name, time) in &self.stages {
            let time = time.as_f64().unwrap_or_default();
            let mut row =
                vec![name.clone(), format!("{time:.0}"), format!("{:.1}%", 100.0 * time / total)];
            row.extend(baseline.map(|baseline| {
                let before = baseline.stages.get(name).and_then(Value::as_f64);
                before.map_or_else(String::new, |before| format!("{before:.0}"))
            }));
            rows.push(row);
        }
        rows
    }

    fn warn_if_unlike(&self, baseline: &Self) {
        if baseline.scenario != self.scenario {
            console::note(
                "warning: the baseline was measured on another scenario, or before a change to this one",
            );
        }
        if baseline.threads != self.threads {
            let threads = counted(baseline.threads as u64, "thread");
            console::note(format!("warning: the baseline was measured on {threads}"));
        }
    }
}
