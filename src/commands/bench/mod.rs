//! `bench`: how fast a scenario runs, and where the time goes.

mod figures;

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use clap::{Args, value_parser};
use serde_json::Map;
use tickwright_core::{Games, Problem, Result, Scenario, Simulation, Stage};

use self::figures::{Figures, digest};
use crate::{
    console::{self, Console},
    failure::{Fallible, Status},
    options::{ScenarioFile, Threads},
};

/// Measure a scenario's speed, and the time of each stage
#[derive(Args)]
#[command(after_help = "Example: tickwright bench battle/army_10k --threads 1")]
pub(super) struct Bench {
    #[command(flatten)]
    scenario: ScenarioFile,

    /// The first seed; when a run ends, the next seed's begins [default: the scenario's, or 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// End each run after this many ticks
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    ticks: Option<u64>,

    /// How long to measure; the same ticks are then run again, to time the stages
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = duration)]
    seconds: Duration,

    /// Keep the figures in this file, for --baseline, unless --max-slowdown fails
    #[arg(long, value_name = "FILE")]
    save_baseline: Option<PathBuf>,

    /// Compare with the figures in this file
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Exit with 1 if a tick takes this much longer than the baseline's
    #[arg(long, value_name = "PERCENT", requires = "baseline")]
    max_slowdown: Option<u32>,

    #[command(flatten)]
    threads: Threads,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0")
}

#[derive(Default)]
struct Work {
    runs: u64,
    ticks: u64,
    entity_ticks: u64,
    /// Without the time of spawning.
    time: Duration,
}

/// What the observer of a simulation adds its readings to.
struct StageClock {
    last: Instant,
    /// The five stages, and then the engine's own work around them.
    totals: [Duration; Stage::ALL.len() + 1],
}

impl StageClock {
    fn charge(&mut self, position: usize) {
        let now = Instant::now();
        self.totals[position] += now - std::mem::replace(&mut self.last, now);
    }
}

impl Bench {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let scenario = self.scenario.load(games)?;
        let sources = self.scenario.sources(&scenario);
        let sources = Vec::from_iter(sources.iter().map(PathBuf::as_path));
        let baseline =
            self.baseline.as_deref().map(|path| Figures::load(path, &scenario)).transpose()?;
        if cfg!(debug_assertions) {
            console::note("warning: this is a debug build; measure with --release");
        }
        let (work, stages, threads) = self.threads.install(|| -> Result<_> {
            let work = self.measure(&scenario)?;
            let stages = self.measure_stages(&scenario, work.ticks)?;
            Ok((work, stages, rayon::current_num_threads()))
        })??;

        let per_second = |count: u64| count as f64 / work.time.as_secs_f64().max(1e-9);
        let names = Stage::ALL.map(Stage::name).into_iter().chain(["engine"]);
        let nanoseconds = |time: Duration| time.as_secs_f64() * 1e9 / work.ticks as f64;
        let figures = Figures {
            game: scenario.game_name().to_owned(),
            scenario: digest(&scenario),
            threads,
            runs: work.runs,
            ticks: work.ticks,
            ticks_per_second: per_second(work.ticks),
            entity_ticks_per_second: per_second(work.entity_ticks),
            stages: Map::from_iter(
                names.zip(stages).map(|(name, time)| (name.to_owned(), nanoseconds(time).into())),
            ),
        };
        let is_too_slow =
            baseline.as_ref().zip(self.max_slowdown).is_some_and(|(baseline, most)| {
                baseline.ticks_per_second / figures.ticks_per_second > 1.0 + f64::from(most) / 100.0
            });
        if is_too_slow {
            console::note("a tick takes longer than --max-slowdown allows");
        } else if let Some(path) = &self.save_baseline {
            figures.save(path, &sources)?;
        }
        let status = if is_too_slow { Status::CheckFailed } else { Status::Done };
        status.despite_closed_pipe(figures.print(baseline.as_ref(), console))
    }

    fn first_seed(&self, scenario: &Scenario) -> u64 {
        self.seed.or(scenario.seed()).unwrap_or(0)
    }

    fn step(&self, simulation: &mut Simulation) -> Result<bool> {
        let stepped = self.ticks != Some(simulation.tick()) && simulation.step()?;
        if !stepped && simulation.tick() == 0 {
            return Err(Problem::new("the scenario runs no tick by itself")
                .in_file(self.scenario.path.display())
                .into());
        }
        Ok(stepped)
    }

    fn measure(&self, scenario: &Scenario) -> Result<Work> {
        let mut simulation = Simulation::new(scenario, self.first_seed(scenario))?;
        let mut work = Work { runs: 1, ..Work::default() };
        let (began, mut batch) = (Instant::now(), 1);
        while work.ticks == 0 || began.elapsed() < self.seconds {
            let (started, mut is_over) = (Instant::now(), false);
            for _ in 0..batch {
                let entities = simulation.entity_count();
                is_over = !self.step(&mut simulation)?;
                if is_over {
                    break;
                }
                work.ticks += 1;
                work.entity_ticks += u64::from(entities);
            }
            let time = started.elapsed();
            work.time += time;
            // Reading the clock after each of many short ticks would be a cost of its own.
            batch = if time < Duration::from_micros(100) { (batch * 2).min(256) } else { 1 };
            if is_over && began.elapsed() < self.seconds {
                simulation.restart(simulation.seed().wrapping_add(1));
                work.runs += 1;
            }
        }
        Ok(work)
    }

    fn measure_stages(
        &self,
        scenario: &Scenario,
        ticks: u64,
    ) -> Result<[Duration; Stage::ALL.len() + 1]> {
        let shared =
            Arc::new(Mutex::new(StageClock { last: Instant::now(), totals: Default::default() }));
        let (observers, clock) =
            (shared.clone(), || shared.lock().expect("nothing panics while it holds the clock"));
        let mut simulation =
            Simulation::observed(scenario, self.first_seed(scenario), move |stage, _| {
                observers
                    .lock()
                    .expect("nothing panics while it holds the clock")
                    .charge(stage as usize);
            })?;
        for _ in 0..ticks {
            clock().last = Instant::now();
            while !self.step(&mut simulation)? {
                simulation.restart(simulation.seed().wrapping_add(1));
                clock().last = Instant::now();
            }
            clock().charge(Stage::ALL.len());
        }
        Ok(clock().totals)
    }
}
