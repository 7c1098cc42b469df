//! A `CoreWar(...)` file, and its checking.

use serde::Deserialize;
use tickwright_core::{Loader, Problem, text::suggest};

use super::{CoreWar, Match};
use crate::assembler::{Assembly, Context, Formula, Severity, assemble};
use crate::mars::{Mars, Seed, Start};
use crate::{Settings, SettingsError};

/// The contents of a `CoreWar(...)` scenario.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CoreWarFile {
    #[expect(dead_code, reason = "a title is for the file's readers")]
    name: Option<String>,
    warriors: Vec<String>,
    preset: Option<String>,
    core_size: Option<u32>,
    max_cycles: Option<u32>,
    max_processes: Option<u32>,
    max_length: Option<u32>,
    min_distance: Option<u32>,
    pspace_size: Option<u32>,
    read_limit: Option<u32>,
    write_limit: Option<u32>,
    icws88: Option<bool>,
    score: Option<String>,
    rounds: Option<u32>,
    only_round: Option<u32>,
    #[serde(default)]
    placement: Placement,
    #[serde(default)]
    permute: bool,
    cycles_per_tick: Option<u32>,
    rounds_per_tick: Option<u32>,
}

/// Where the warriors load.
#[derive(Debug, Default, Deserialize)]
pub(super) enum Placement {
    /// By the run's seed.
    #[default]
    Random,
    /// pMARS's `-F`.
    StartAt(u32),
    /// pMARS's `-f`.
    Checksum,
    /// At these addresses in every round.
    Fixed(Vec<u32>),
}

impl CoreWarFile {
    pub(super) fn check(self, loader: &mut Loader) -> Option<Match> {
        let settings = self.settings(loader)?;
        let every_start = crate::mars::Placer::duel_starts(&settings) as u32;
        let rounds = self.rounds.unwrap_or(if self.permute { every_start } else { 1 });
        self.check_counts(rounds, loader);
        let points = self.points(loader);
        let assemblies = self.assemble(&settings, rounds, loader)?;
        self.check_placement(&settings, &assemblies, loader);
        let keep =
            |file: &String| (file.clone(), loader.read("warriors", file).unwrap_or_default());
        Some(Match {
            settings,
            assemblies,
            files: self.warriors.iter().map(keep).collect(),
            points: points?,
            placement: self.placement,
            permute: self.permute,
            first_round: self.only_round.unwrap_or(1),
            last_round: self.only_round.unwrap_or(rounds),
            cycles_per_tick: self.cycles_per_tick,
            rounds_per_tick: self.rounds_per_tick.unwrap_or(1),
        })
    }

    fn settings(&self, loader: &mut Loader) -> Option<Settings> {
        let name = self.preset.as_deref().unwrap_or("94");
        let Ok(mut base) = Settings::preset(&name.to_ascii_lowercase()) else {
            let problem = Problem::new(format!("unknown preset `{name}`"));
            loader.report(
                "preset",
                problem.with_help(suggest(name, Settings::PRESETS.iter().copied())),
            );
            return None;
        };
        if let Some(core_size) = self.core_size {
            base = base.with_core_size(core_size);
            if name.eq_ignore_ascii_case("94nop") {
                base.pspace_size = 1;
            }
        }
        let max_length = self.max_length.unwrap_or(base.max_length);
        let settings = Settings {
            core_size: base.core_size,
            max_cycles: self.max_cycles.unwrap_or(base.max_cycles),
            max_processes: self.max_processes.unwrap_or(base.max_processes),
            max_length,
            min_distance: self.min_distance.unwrap_or(max_length),
            pspace_size: self.pspace_size.unwrap_or(base.pspace_size),
            read_limit: self.read_limit.unwrap_or(base.read_limit),
            write_limit: self.write_limit.unwrap_or(base.write_limit),
            icws88: self.icws88.unwrap_or(base.icws88),
        };
        let checked = CoreWar::check_settings(&settings, self.warriors.len());
        checked
            .map_err(|error| loader.report(field_of(&error), Problem::new(error.to_string())))
            .ok()?;
        Some(settings)
    }

    fn check_counts(&self, rounds: u32, loader: &mut Loader) {
        for (field, value, max) in [
            ("rounds", Some(rounds), u32::MAX),
            ("only_round", self.only_round, rounds),
            ("cycles_per_tick", self.cycles_per_tick, u32::MAX),
            ("rounds_per_tick", self.rounds_per_tick, CoreWar::MAX_ROUNDS_PER_TICK),
        ] {
            if value.is_some_and(|value| !(1..=max).contains(&value)) {
                loader.report(field, Problem::new(format!("`{field}` must be from 1 to {max}")));
            }
        }
        if self.cycles_per_tick.is_some() && self.rounds_per_tick.is_some() {
            let message = "a tick is either `cycles_per_tick` or `rounds_per_tick` long, not both";
            loader.report("rounds_per_tick", Problem::new(message));
        }
    }

    /// The points for surviving with 1, 2, ... survivors.
    fn points(&self, loader: &mut Loader) -> Option<Vec<i64>> {
        let is_multi = self.preset.as_ref().is_some_and(|name| name.eq_ignore_ascii_case("multi"));
        let text = self.score.as_deref().or(is_multi.then_some(CoreWar::MULTI_FORMULA));
        let formula = text.map_or_else(|| Ok(Formula::default()), str::parse);
        let points = formula.and_then(|formula| formula.table(self.warriors.len() as u32));
        let problem = |error| Problem::new(format!("in the score formula, {error}"));
        points.map_err(|error| loader.report("score", problem(error))).ok()
    }

    /// Reports the faults of every warrior, not only the first's.
    fn assemble(
        &self,
        settings: &Settings,
        rounds: u32,
        loader: &mut Loader,
    ) -> Option<Vec<Assembly>> {
        let context = Context { warriors: self.warriors.len() as u32, rounds };
        let mut assemblies = Vec::new();
        for (index, file) in self.warriors.iter().enumerate() {
            if let Some(twin) = self.warriors[..index].iter().position(|other| other == file) {
                assemblies.push(Option::clone(&assemblies[twin]));
                continue;
            }
            assemblies.push(loader.read(&format!("warriors.{index}"), file).and_then(|source| {
                let report = |problems: Vec<crate::assembler::Problem>| {
                    let errors = problems.iter().filter(|found| found.severity == Severity::Error);
                    errors.for_each(|error| loader.report_in_file(file, error.into()));
                };
                assemble(&source, settings, context).map_err(report).ok()
            }));
        }
        assemblies.into_iter().collect()
    }

    fn check_placement(&self, settings: &Settings, assemblies: &[Assembly], loader: &mut Loader) {
        let checked = match &self.placement {
            Placement::StartAt(position) => Seed::position(settings, *position).map(drop),
            Placement::Fixed(positions) => Mars::new(settings, assemblies)
                .and_then(|mut mars| mars.begin(Start { positions, first_mover: 0 })),
            Placement::Random | Placement::Checksum => Ok(()),
        };
        if let Err(error) = checked {
            loader.report("placement", Problem::new(error.to_string()));
        }
        if self.permute && (assemblies.len() != 2 || matches!(self.placement, Placement::Fixed(_)))
        {
            let message = "`permute` needs two warriors, and a placement other than `Fixed`";
            loader.report("permute", Problem::new(message));
        }
    }
}

/// The field to point at.
fn field_of(error: &SettingsError) -> &'static str {
    match error {
        SettingsError::OutOfRange { setting, .. }
        | SettingsError::LimitNotAFactor { setting, .. } => match *setting {
            "cycle limit" => "max_cycles",
            "process limit" => "max_processes",
            "length limit" => "max_length",
            "P-space size" => "pspace_size",
            "read limit" => "read_limit",
            "write limit" => "write_limit",
            _ => "core_size",
        },
        SettingsError::DistanceBelowLength { .. } => "min_distance",
        SettingsError::UnknownPreset(_) => "preset",
        SettingsError::WarriorCount(_) | SettingsError::CoreTooSmall { .. } => "warriors",
    }
}
