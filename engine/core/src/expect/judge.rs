//! Runs one case, and says which of its claims fail.

use std::{ops::Range, path::Path, sync::Arc};

use super::{Breach, Case, Inputs, Quote, TestResult, When, portrait};
use crate::{
    Condition, Error, ErrorKind, InputsFile, Problem, Result, Scenario, Simulation, Sweep, Tally,
    Trial,
    condition::{Fault, Vocabulary},
};

type Locate<'a> = &'a dyn Fn(Problem, Range<usize>) -> Problem;

pub(super) struct Judge {
    /// The run of the first seed.
    trial: Trial,
    seeds: Range<u64>,
    /// One for each of the case's claims.
    conditions: Vec<Condition>,
}

impl Judge {
    pub(super) fn new(scenario: &Scenario, case: &Case, path: &Path, text: &str) -> Result<Self> {
        let first = scenario.seed().unwrap_or(0);
        let seeds = case.seeds.clone().unwrap_or(first..first);
        let mut trial = Trial::new(scenario, seeds.start);
        trial.last_tick = case.stop_at.unwrap_or(u64::MAX);
        trial.inputs = match &case.inputs {
            None => None,
            Some(_) if !scenario.takes_inputs() => {
                let problem = Problem::new(format!("{} takes no inputs", scenario.game_name()));
                return Err(problem.at(text, case.span.clone()).into());
            }
            Some(Inputs::Listed(inputs)) => Some(inputs.iter().cloned().collect()),
            Some(Inputs::File(file)) => {
                Some(InputsFile::read(&path.with_file_name("").join(file.replace('\\', "/")))?)
            }
        };
        let (mut conditions, mut problems) = (Vec::new(), Vec::new());
        if !case.claims.is_empty() {
            let vocabulary = Arc::new(Vocabulary::of(&mut trial.start()?)?);
            for Quote { text: condition, span } in case.claims.iter().map(|claim| &claim.condition)
            {
                match Condition::within(condition, &vocabulary) {
                    Ok(condition) => conditions.push(condition),
                    Err(Fault { span: inner, problem }) => {
                        problems.push(problem.at(text, within_literal(text, span.clone(), inner)))
                    }
                }
            }
        }
        if problems.is_empty() {
            Ok(Self { trial, seeds, conditions })
        } else {
            Err(problems.into())
        }
    }

    pub(super) fn run(&self, case: &Case, locate: Locate) -> Result<TestResult> {
        let mut result = TestResult { runs: 1, ticks: 0, breaches: Vec::new(), snapshot: None };
        if self.seeds.end - self.seeds.start > 1 {
            self.run_many(case, locate, &mut result)?;
        } else {
            let (ticks, breaches) = self.examine(case, self.seeds.start, locate)?;
            (result.ticks, result.breaches) = (ticks.into(), breaches);
        }
        if let Some((portrait, span)) = case.portrait.clone().filter(|_| result.breaches.is_empty())
        {
            let text = portrait::paint(portrait, &self.trial).map_err(|error| {
                error.map_problems(|problem| match problem.place {
                    Some(_) => problem,
                    None => locate(problem, span.clone()),
                })
            })?;
            let problem = locate(Problem::new("the snapshot differs"), span);
            result.snapshot = Some((text, Breach::new(problem, self.trial.clone())));
        }
        Ok(result)
    }

    fn run_many(&self, case: &Case, locate: Locate, result: &mut TestResult) -> Result<()> {
        let play = |simulation: &mut Simulation| {
            let broken = self.hear(case, simulation, &mut self.trial.stepper());
            Ok(broken.map_or(true, |broken| !broken.is_empty()) || lacks_outcome(case, simulation))
        };
        let (mut failed, mut lowest) = (0u64, None);
        // The lowest seed that each side wins, and that it does not.
        let sides = self.trial.scenario.sides();
        let mut examples = vec![[None; 2]; sides.len()];
        let sweep = Sweep::new(&self.trial.scenario, self.seeds.clone());
        let tally = sweep.play_all(&play, false, &mut |runs| {
            for run in runs {
                let has_failed = run.is_hit || run.panic.is_some();
                failed += u64::from(has_failed);
                lowest = lowest.or(has_failed.then_some(run.seed));
                let winner = run.outcome.as_ref().and_then(|outcome| outcome.winner);
                for (side, examples) in (0..).zip(&mut examples) {
                    examples[usize::from(winner == Some(side))].get_or_insert(run.seed);
                }
            }
            true
        })?;
        (result.runs, result.ticks) = (tally.runs, tally.ticks);
        let Some(seed) = lowest else {
            result.breaches = self.wrong_rates(case, &tally, &examples, locate);
            return Ok(());
        };
        result.breaches = self.examine(case, seed, locate)?.1;
        if result.breaches.is_empty() {
            let problem = Problem::new(format!("seed {seed} failed, and passed when run again"))
                .with_help("the game is not deterministic: try `audit`".to_owned());
            let trial = Trial { seed, ..self.trial.clone() };
            result.breaches.push(Breach::new(locate(problem, case.span.clone()), trial));
        }
        let count = format!("{failed} of {} seeds fail; this is the lowest", tally.runs);
        result.breaches.iter_mut().for_each(|breach| breach.details.push(count.clone()));
        Ok(())
    }

    fn wrong_rates(
        &self,
        case: &Case,
        tally: &Tally,
        examples: &[[Option<u64>; 2]],
        locate: Locate,
    ) -> Vec<Breach> {
        let wrong = case.win_rates.iter().filter_map(|expected| {
            let side = self.trial.scenario.sides().iter().position(|side| *side == expected.side);
            let wins = side.map_or(0, |side| tally.wins[side]);
            let rate = wins as f64 / tally.runs as f64;
            let (low, high) = expected.range.clone().into_inner();
            if expected.range.contains(&rate) {
                return None;
            }
            let message = format!(
                "the win rate of {} is {rate:.4} ({wins} of {} seeds), outside {low} to {high}",
                expected.side, tally.runs
            );
            let example = side.and_then(|side| examples[side][usize::from(rate > high)]);
            let trial = Trial { seed: example.unwrap_or(self.seeds.start), ..self.trial.clone() };
            let what = if rate > high { "wins" } else { "does not win" };
            let details = vec![format!("seed {} is the lowest that this side {what}", trial.seed)];
            let problem = locate(Problem::new(message), expected.span.clone());
            Some(Breach { details, ..Breach::new(problem, trial) })
        });
        wrong.collect()
    }

    /// Runs one seed, and gives its length and its breaches.
    fn examine(&self, case: &Case, seed: u64, locate: Locate) -> Result<(u64, Vec<Breach>)> {
        let trial = Trial { seed, ..self.trial.clone() };
        let mut simulation = Simulation::even_if_broken(&trial.scenario, seed)?;
        let (heard, trial) =
            trial.transcribe(&mut simulation, |simulation, step| self.hear(case, simulation, step));
        // State that the game has not declared would spoil any replay of it.
        let heard = heard.and_then(|broken| simulation.check_complete().map(|()| broken));
        let mut breaches = match heard {
            Ok(broken) => Vec::from_iter(
                broken.into_iter().map(|at| self.describe(case, at, &simulation, &trial, locate)),
            ),
            Err(error) if error.kind() == ErrorKind::BadInput => return Err(error),
            Err(error) => vec![stopped_by(&error, trial.clone(), case, locate)],
        };
        let count = |trial: &Trial| trial.inputs.as_ref().map_or(0, InputsFile::unused);
        let (unused, tick) = (count(&self.trial).saturating_sub(count(&trial)), simulation.tick());
        let fault = if lacks_outcome(case, &simulation) {
            Some(format!(
                "seed {seed}: a win rate needs the outcome, but the run stops at tick {tick}"
            ))
        } else {
            (unused > 0 && simulation.outcome().is_some()).then(|| {
                format!(
                    "seed {seed}: the run ends at tick {tick}, with {unused} of its inputs unused"
                )
            })
        };
        if let Some(message) = fault.filter(|_| breaches.is_empty()) {
            breaches.push(Breach::new(locate(Problem::new(message), case.span.clone()), trial));
        }
        Ok((tick, breaches))
    }

    /// Steps to the first tick at which claims fail, or else to the end, and gives their positions.
    fn hear(
        &self,
        case: &Case,
        simulation: &mut Simulation,
        step: &mut dyn FnMut(&mut Simulation) -> Result<bool>,
    ) -> Result<Vec<usize>> {
        simulation.check_unbroken()?;
        let claims =
            || case.claims.iter().map(|claim| claim.when).zip(&self.conditions).enumerate();
        let (mut broken, mut has_held) = (Vec::new(), vec![false; self.conditions.len()]);
        loop {
            for (position, (when, condition)) in claims() {
                let fails = match when {
                    When::Always => condition.is(false, simulation),
                    When::Never => condition.holds(simulation),
                    When::At(tick) => tick == simulation.tick() && !condition.holds(simulation),
                    When::Eventually => {
                        has_held[position] = has_held[position] || condition.holds(simulation);
                        false
                    }
                    When::End => false,
                };
                broken.extend(fails.then_some(position));
            }
            if !broken.is_empty() {
                return Ok(broken);
            }
            match step(simulation) {
                Ok(true) => {}
                Err(error) if !case.is_smoke || error.kind() != ErrorKind::NoPlayer => {
                    return Err(error);
                }
                _ => break,
            }
        }
        simulation.try_metrics()?;
        let failing = claims().filter(|&(position, (when, condition))| match when {
            _ if condition.missing_entity(simulation).is_some() => true,
            When::End => !condition.holds(simulation),
            When::At(tick) => tick > simulation.tick(),
            When::Eventually => !has_held[position],
            When::Always | When::Never => is_undecided(when, condition, simulation),
        });
        Ok(failing.map(|(position, _)| position).collect())
    }

    fn describe(
        &self,
        case: &Case,
        position: usize,
        simulation: &Simulation,
        trial: &Trial,
        locate: Locate,
    ) -> Breach {
        let (claim, condition) = (&case.claims[position], &self.conditions[position]);
        let (seed, tick) = (trial.seed, simulation.tick());
        let end = if simulation.outcome().is_some() { "ends" } else { "stops" };
        let mut evidence = condition.evidence(simulation);
        let missing = condition.missing_entity(simulation);
        let (message, until) = match claim.when {
            _ if let Some(missing) = missing => (missing, None),
            When::Always | When::Never if is_undecided(claim.when, condition, simulation) => {
                (format!("`{condition}` needs the outcome, but the run stops at tick {tick}"), None)
            }
            When::At(wanted) if wanted > tick => {
                evidence.clear();
                (format!("the run {end} at tick {tick}, before tick {wanted}"), None)
            }
            When::At(_) => (format!("`{condition}` is false at tick {tick}"), None),
            When::Always => {
                (format!("`{condition}` is false at tick {tick}"), Some(format!("!({condition})")))
            }
            When::Never => {
                (format!("`{condition}` is true at tick {tick}"), Some(condition.to_string()))
            }
            When::End => {
                (format!("`{condition}` is false when the run {end} at tick {tick}"), None)
            }
            When::Eventually => {
                (format!("`{condition}` is never true; the run {end} at tick {tick}"), None)
            }
        };
        let problem = Problem::new(format!("seed {seed}: {message}"));
        Breach {
            problem: locate(problem, claim.condition.span.clone()),
            field: evidence.iter().find_map(|evidence| evidence.field.clone()),
            details: evidence.into_iter().map(|evidence| evidence.text).collect(),
            trial: trial.clone(),
            until,
        }
    }
}

/// An `always` or `never` that could not have failed, as the run has no outcome.
fn is_undecided(when: When, condition: &Condition, simulation: &Simulation) -> bool {
    simulation.outcome().is_none() && !condition.can_be_early(when == When::Never)
}

fn lacks_outcome(case: &Case, simulation: &Simulation) -> bool {
    !case.win_rates.is_empty() && simulation.outcome().is_none()
}

impl Breach {
    fn new(problem: Problem, trial: Trial) -> Self {
        Self { problem, details: Vec::new(), trial, field: None, until: None }
    }
}

/// A panic, a refused input, or a rule of the engine that the game broke.
fn stopped_by(error: &Error, trial: Trial, case: &Case, locate: Locate) -> Breach {
    let mut problem = error.problems()[0].clone();
    problem.message = format!("seed {}: {}", trial.seed, problem.message);
    let is_placed = problem.place.is_some();
    Breach::new(if is_placed { problem } else { locate(problem, case.span.clone()) }, trial)
}

/// Where the bytes `inner` of a string's value are written, given the string's own span.
fn within_literal(text: &str, literal: Range<usize>, inner: Range<usize>) -> Range<usize> {
    let written = &text[literal.clone()];
    let Some(quote) = written.find('"') else { return literal };
    let (body, is_raw) = (&written[quote + 1..], quote > 0);
    if !is_raw && (body.contains("\\u") || body.contains("\\x")) {
        return literal;
    }
    let find = |offset: usize| {
        let is_escape = |at: usize| !is_raw && body.as_bytes().get(at) == Some(&b'\\');
        let at = (0..offset).fold(0, |at, _| at + 1 + usize::from(is_escape(at)));
        (literal.start + quote + 1 + at).min(literal.end)
    };
    find(inner.start)..find(inner.end)
}
