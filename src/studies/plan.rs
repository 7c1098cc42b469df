//! What a study is of. Its files carry this, so that only those of one study are put together.

use std::{collections::HashMap, fmt, ops::Range, str::FromStr};

use serde::{Deserialize, Serialize};
use tickwright_core::{Games, Problem, Result, Scenario, Shown, Sweep, Tally};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Grid, OPEN_SEEDS, Options,
    fingerprint::Fingerprint,
    precision::{check_precision, is_look, is_precise},
    rows::{Column, Kind},
};
use crate::console::{counted, hex};

/// Of the files of rows and of totals. Every older one must still be read.
pub(super) const FORMAT: u32 = 1;
/// How many runs may be made to learn the kind of a metric that starts empty.
const PROBES_MAX: usize = 8;
const PROBE_TICKS_MAX: u64 = 10_000;

/// The `I`th of `N` equal shares of the seeds.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    number: u64,
    count: u64,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let whole = |text: &str| text.trim().parse::<u64>().ok();
        match text.split_once('/').and_then(|(number, count)| whole(number).zip(whole(count))) {
            // With 0 as another name for N, jobs may count from 0 or from 1.
            Some((0, count @ 1..)) => Ok(Self { number: count, count }),
            Some((number @ 1.., count)) if number <= count => Ok(Self { number, count }),
            _ => Err("expected I/N with I from 1 to N, as in 2/8".to_owned()),
        }
    }
}

impl Shard {
    fn of(self, seeds: &Range<u64>) -> Result<Range<u64>> {
        let total = seeds.end - seeds.start;
        if self.count > total {
            let message = format!("{} cannot make {} shards", counted(total, "seed"), self.count);
            return Err(Problem::new(message).into());
        }
        let edge = |number: u64| {
            seeds.start + (u128::from(total) * u128::from(number) / u128::from(self.count)) as u64
        };
        Ok(edge(self.number - 1)..edge(self.number))
    }
}

/// A stored format.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(super) game: String,
    pub(super) rules_version: u32,
    /// The path as it was given, for commands to paste.
    pub(super) scenario: String,
    pub(super) set: Vec<String>,
    pub(super) vary: Grid,
    /// Of the scenario's text, data files and players.
    pub(super) fingerprint: String,
    /// Those of each point, or one list if all have the same.
    pub(super) sides: Vec<Vec<String>>,
    pub(super) seeds: Range<u64>,
    /// The shard's share of the seeds, or all of them.
    pub(super) part: Range<u64>,
    pub(super) precision: Option<f64>,
    /// The columns that CSV and Parquet have for them.
    pub(super) metrics: Vec<Column>,
}

impl Plan {
    /// Loads every point, so that a wrong value is met before any work.
    pub(super) fn new(games: &Games, base: &Scenario, options: &Options) -> Result<Self> {
        let seeds = seeds_of(options)?;
        let mut plan = Self {
            game: base.game_name().to_owned(),
            rules_version: base.rules_version(),
            scenario: crate::evidence::operand(&options.path),
            set: base.source().overrides.clone(),
            vary: Grid::parse(&options.vary)?,
            fingerprint: String::new(),
            sides: Vec::new(),
            part: options.shard.map_or(Ok(seeds.clone()), |shard| shard.of(&seeds))?,
            seeds,
            // So that 0.7% is 0.007, and comes back from a file as it went in.
            precision: options.precision.map(|half| (half * 1e12).round() / 1e12),
            metrics: Vec::new(),
        };
        if (plan.part.end - plan.part.start).checked_mul(plan.points() as u64).is_none() {
            return Err(Problem::new("that is more runs than 64 bits can count").into());
        }
        let mut fingerprint = Fingerprint::default();
        let mut kinds = Vec::new();
        for point in 0..plan.points() {
            let scenario = plan.vary.load(point, games, base, &options.path)?;
            fingerprint.add(&options.path, &scenario)?;
            plan.sides.push(scenario.sides().to_vec());
            if options.out.is_some() || options.keeps_rows {
                probe(&scenario, &plan.seeds, point == 0, &mut kinds)?;
            }
        }
        plan.fingerprint = fingerprint.finish();
        if plan.sides.iter().all(|sides| *sides == plan.sides[0]) {
            plan.sides.truncate(1);
        }
        let column =
            |(name, kind): (_, Option<_>)| Column { name, kind: kind.unwrap_or(Kind::Text) };
        plan.metrics = kinds.into_iter().map(column).collect();
        Ok(plan)
    }

    pub(super) fn points(&self) -> usize {
        self.vary.points()
    }

    pub(super) fn sides(&self, point: usize) -> &[String] {
        self.sides.get(point).unwrap_or(&self.sides[0])
    }

    /// Whether one that was read from a file can be worked with.
    pub(super) fn is_sound(&self) -> bool {
        let Self { seeds, part, .. } = self;
        self.vary.is_within_limits()
            && [1, self.points()].contains(&self.sides.len())
            && (seeds.start <= part.start && part.start < part.end && part.end <= seeds.end)
    }

    /// Whether a point with these totals needs no more runs.
    #[inline]
    pub(super) fn is_enough(&self, tally: &Tally) -> bool {
        tally.runs >= self.part.end - self.part.start
            || self.precision.is_some_and(|wanted| is_look(tally.runs) && is_precise(tally, wanted))
    }

    /// What keeps the two from being parts of one study, whatever their seeds.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let sets = |plan: &Self| match plan.set.is_empty() {
            true => "no --set".to_owned(),
            false => format!("--set {}", plan.set.join(" --set ")),
        };
        Some(if self.game != other.game {
            format!("of another game: {}, not {}", self.game, other.game)
        } else if self.rules_version != other.rules_version {
            format!("of another rules version: {}, not {}", self.rules_version, other.rules_version)
        } else if self.set != other.set {
            format!("of another scenario: it has {}, against {}", sets(self), sets(other))
        } else if self.vary != other.vary {
            "of another grid".to_owned()
        } else if self.fingerprint != other.fingerprint || self.sides != other.sides {
            match self.scenario == other.scenario {
                true => format!(
                    "of another scenario: {}, its data or a player has changed",
                    self.scenario
                ),
                false => format!("of another scenario: {}, not {}", self.scenario, other.scenario),
            }
        } else {
            return None;
        })
    }

    /// The same for two commands just if one can take up the other's work.
    pub(super) fn tag(&self) -> String {
        let identity = serde_json::to_vec(&Self { scenario: String::new(), ..self.clone() });
        hex(xxh3_64(&identity.expect("a plan is plain data")))[..12].to_owned()
    }

    pub(super) fn variant(&self, point: usize) -> Variant {
        let set = self.set.iter().cloned().chain(self.vary.overrides(point)).collect();
        Variant { scenario: self.scenario.clone(), set }
    }
}

/// A scenario as a command line names it.
pub(crate) struct Variant {
    pub(crate) scenario: String,
    pub(crate) set: Vec<String>,
}

impl Variant {
    /// The arguments that run one seed again.
    pub(crate) fn running(&self, seed: u64) -> Vec<String> {
        let start = ["run".to_owned(), self.scenario.clone(), "--seed".into(), seed.to_string()];
        let sets = self.set.iter().flat_map(|set| ["--set".into(), set.clone()]);
        start.into_iter().chain(sets).collect()
    }

    pub(crate) fn recording(&self, seed: u64, replay: &str) -> Vec<String> {
        [self.running(seed), vec!["--record".into(), replay.into()]].concat()
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.scenario)?;
        self.set.iter().try_for_each(|set| write!(f, ", {set}"))
    }
}

pub(super) fn seeds_of(options: &Options) -> Result<Range<u64>> {
    options.precision.map_or(Ok(()), check_precision)?;
    let fault = match (&options.seeds, options.precision) {
        (None, None) => "give the seeds, a precision, or both",
        (Some(seeds), _) if seeds.is_empty() => "the range of seeds is empty",
        (_, Some(_)) if options.shard.is_some() => {
            "a shard cannot stop at a precision, as it does not see the other shards' runs"
        }
        (seeds, _) => return Ok(seeds.clone().unwrap_or(OPEN_SEEDS)),
    };
    Err(Problem::new(fault).into())
}

/// Learns a scenario's metrics from its start and, for the first point, from whole runs.
fn probe(
    scenario: &Scenario,
    seeds: &Range<u64>,
    is_first: bool,
    kinds: &mut Vec<(String, Option<Kind>)>,
) -> Result<()> {
    let mut places =
        HashMap::<_, _>::from_iter(kinds.iter().map(|(name, _)| name.clone()).zip(0..));
    let mut learn = |metrics: &[(String, Shown)]| {
        for (name, value) in metrics {
            let place = *places.entry(name.clone()).or_insert(kinds.len());
            match kinds.get_mut(place) {
                Some((_, kind)) => *kind = kind.or(Kind::of(value)),
                None => kinds.push((name.clone(), Kind::of(value))),
            }
        }
        !metrics.is_empty() && kinds.iter().all(|(_, kind)| kind.is_some())
    };
    let whole_runs = seeds.clone().take(if is_first { PROBES_MAX } else { 0 });
    for (seed, last_tick) in
        whole_runs.map(|seed| (seed, PROBE_TICKS_MAX)).chain([(seeds.start, 0)])
    {
        let mut is_known = false;
        let sweep = Sweep::new(scenario, seed..seed + 1).with_metrics(true).stop_at(last_tick);
        sweep.run_reporting(|runs| -> Result<()> {
            runs.iter().for_each(|run| is_known = learn(&run.metrics));
            Ok(())
        })?;
        if is_known {
            break;
        }
    }
    Ok(())
}
