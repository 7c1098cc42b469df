//! Many matches on all threads, with results that do not depend on how many there are.

use std::ops::Range;

use clap::{Args, value_parser};
use rayon::prelude::*;
use tickwright_core::{Dice, Result};
use tickwright_corewar::{
    Settings, Warrior,
    mars::{Mars, MarsError, Placer, Results, Seed, Survivors},
};

use super::{HillRules, problem};
use crate::{options::Threads, progress::progress_bar};

/// Matches are split until each thread has about this many pieces, so that all finish together.
const PIECES_PER_THREAD: usize = 64;
/// Setting a piece up costs about as much as a round.
const PIECE_ROUNDS_MIN: u32 = 16;

/// The flags that `hill` and `score` share.
#[derive(Args)]
pub(super) struct Series {
    #[command(flatten)]
    pub(super) rules: HillRules,

    /// Rounds in each match
    #[arg(short, long, value_name = "N", default_value = "250", value_parser = value_parser!(u32).range(1..=10_000_000))]
    rounds: u32,

    /// Play every start once instead: each position, with either warrior moving first
    #[arg(long, conflicts_with = "rounds")]
    exact: bool,

    /// The seed of the load positions, which are the same in every match
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,

    #[command(flatten)]
    threads: Threads,
}

pub(super) struct Tournament<'a> {
    pub(super) settings: Settings,
    pub(super) rounds: u32,
    pub(super) is_exact: bool,
    /// The `-F` with which pMARS plays the same rounds.
    pub(super) position: u32,
    pub(super) seed: u64,
    formula: Option<&'static str>,
    threads: &'a Threads,
}

impl Series {
    pub(super) fn tournament(&self) -> Result<Tournament<'_>> {
        let settings = self.rules.settings(2)?;
        let rounds = if self.exact { Placer::duel_starts(&settings) as u32 } else { self.rounds };
        // Small enough that `-P` can double it.
        let position = settings.min_distance + Dice::from_seed(self.seed).roll(1 << 29);
        let (is_exact, seed, threads) = (self.exact, self.seed, &self.threads);
        let formula = self.rules.formula();
        Ok(Tournament { settings, rounds, is_exact, position, seed, formula, threads })
    }
}

impl Tournament<'_> {
    /// The flags with which `pmars` plays any one of the matches.
    pub(super) fn pmars_flags(&self) -> String {
        let (ours, usual) = (&self.settings, Settings::default());
        let mut flags = format!("-r {} -F {}", self.rounds, self.position);
        for (flag, value, default) in [
            ('s', ours.core_size, usual.core_size),
            ('c', ours.max_cycles, usual.max_cycles),
            ('p', ours.max_processes, usual.max_processes),
            ('l', ours.max_length, usual.max_length),
            ('S', ours.pspace_size, Settings::default_pspace_size(ours.core_size)),
        ] {
            if value != default {
                flags += &format!(" -{flag} {value}");
            }
        }
        flags.extend(self.formula.map(|formula| format!(" -= {formula}")));
        flags + if ours.icws88 { " -8" } else { "" } + if self.is_exact { " -P" } else { "" }
    }

    /// The results of each match. `watch` sees every round, numbered from 0, in no set order.
    pub(super) fn play(
        &self,
        matches: &[Vec<&Warrior>],
        watch: impl Fn(u32, Survivors) + Sync,
    ) -> Result<Vec<Results>> {
        let progress = progress_bar(matches.len() as u64 * u64::from(self.rounds), "rounds");
        let played = self.threads.install(|| {
            let wanted = (rayon::current_num_threads() * PIECES_PER_THREAD).div_ceil(matches.len());
            let play_match = |warriors: &Vec<&Warrior>| {
                let mars = Mars::new(&self.settings, warriors)?;
                let pieces = if mars.rounds_are_independent() { wanted as u32 } else { 1 };
                let length = self.rounds.div_ceil(pieces).max(PIECE_ROUNDS_MIN);
                let play_piece = |piece: u32| {
                    let rounds = piece * length..self.rounds.min((piece + 1) * length);
                    let results = self.play_rounds(mars.clone(), rounds, &watch)?;
                    progress.inc(results.rounds());
                    Ok::<_, MarsError>(results)
                };
                let pieces = (0..self.rounds.div_ceil(length)).into_par_iter().with_max_len(1);
                pieces.map(play_piece).try_reduce(
                    || Results::new(warriors.len()),
                    |mut sum, piece| {
                        sum.merge(&piece);
                        Ok(sum)
                    },
                )
            };
            matches.par_iter().with_max_len(1).map(play_match).collect::<Result<_, _>>()
        })?;
        Ok(played.map_err(problem)?)
    }

    pub(super) fn play_rounds(
        &self,
        mut mars: Mars,
        rounds: Range<u32>,
        watch: &impl Fn(u32, Survivors),
    ) -> Result<Results, MarsError> {
        let seed = Seed::position(&self.settings, self.position)?;
        let mut placer = if self.is_exact {
            Placer::permuted(&self.settings, seed)?
        } else {
            Placer::new(&self.settings, mars.warrior_count(), seed)?
        };
        placer.seek(rounds.start.into());
        let mut results = Results::new(mars.warrior_count());
        for round in rounds {
            let survivors = mars.play(placer.deal())?;
            results.record(survivors);
            watch(round, survivors);
        }
        Ok(results)
    }
}

/// One warrior's rounds, in one match or many.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Record {
    pub(super) wins: u64,
    pub(super) ties: u64,
    pub(super) losses: u64,
    pub(super) points: i64,
}

impl Record {
    /// `points` are those for surviving with 1, 2, ... survivors.
    pub(super) fn of(results: &Results, warrior: usize, points: &[i64]) -> Self {
        let survivals = results.survivals(warrior);
        Self {
            wins: survivals[0],
            ties: survivals[1..].iter().sum(),
            losses: results.deaths(warrior),
            points: survivals.iter().zip(points).map(|(&rounds, each)| rounds as i64 * each).sum(),
        }
    }

    /// One for each seat; `points` has as many entries.
    pub(super) fn of_each(results: &Results, points: &[i64]) -> Vec<Self> {
        (0..points.len()).map(|seat| Self::of(results, seat, points)).collect()
    }

    pub(super) fn add(&mut self, other: Self) {
        self.wins += other.wins;
        self.ties += other.ties;
        self.losses += other.losses;
        self.points += other.points;
    }

    /// Points in 100 rounds, as hills give them.
    pub(super) fn score(&self) -> f64 {
        self.percent(self.points as f64)
    }

    /// The score and the shares of wins, ties and losses, for a table.
    pub(super) fn cells(&self) -> [String; 4] {
        let share = |rounds: u64| format!("{:.1}%", self.percent(rounds as f64));
        [format!("{:.2}", self.score()), share(self.wins), share(self.ties), share(self.losses)]
    }

    /// `about`, which is a JSON object, with the record's keys added.
    pub(super) fn json(&self, mut about: serde_json::Value) -> serde_json::Value {
        about["score"] = self.score().into();
        about["points"] = self.points.into();
        about["wins"] = self.wins.into();
        about["ties"] = self.ties.into();
        about["losses"] = self.losses.into();
        about
    }

    fn percent(&self, count: f64) -> f64 {
        100.0 * count / (self.wins + self.ties + self.losses) as f64
    }
}
