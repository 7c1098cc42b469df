//! Cuts a failing run down to a small one that fails alike. docs/debugging.md tells the order.

mod cuts;
mod inputs;
mod written;

use std::sync::Arc;

pub use written::Shrunk;

use crate::{
    Condition, Games, Goal, Result, Scenario, Simulation, Source, Sweep, Trial,
    condition::Vocabulary, scenario::Tree,
};

/// Work is counted in values of state times ticks, so that no clock decides the result.
const SEARCH_WORK_MIN: u64 = 100_000;
const SEARCH_WORK_MAX: u64 = 400_000_000;
/// What a tick costs however small its state is.
const WORK_PER_TICK: u64 = 100;
/// A search gets this many times the work that one more failing seed took to find.
const SEARCH_PATIENCE: u64 = 8;
/// A smaller scenario may need longer to fail, but not for ever.
const TICKS_ALLOWED_MIN: u64 = 1000;

/// How to shrink.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Shrink {
    /// Paths, as for `--set`, of values to leave as they are.
    pub kept: Vec<String>,
    /// Whether to stay with the run's seed. Otherwise a smaller scenario may fail on another.
    pub keeps_seed: bool,
}

/// How a shrink is going. It goes on while the one who is told returns true.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// How many smaller runs were tried.
    pub attempts: u64,
    /// The entities at tick 0 of the smallest so far.
    pub entities: u32,
    /// Its inputs.
    pub inputs: usize,
    /// Whether other seeds are being searched. That is the slow part, and false ends only that.
    pub is_searching: bool,
}

/// A run that meets the goal.
#[derive(Clone)]
struct Specimen {
    tree: Tree,
    /// As it really went, with the inputs that it took.
    trial: Trial,
    /// The size of its state at tick 0.
    weight: u64,
    entities: u32,
}

/// A smaller scenario that loads, at its tick 0.
struct Candidate {
    tree: Tree,
    simulation: Simulation,
    goal: Goal,
    weight: u64,
}

struct Shrinker<'a> {
    games: &'a Games,
    goal: &'a Goal,
    attributes: String,
    /// The first scenario, whose files the others draw on.
    source: Source,
    best: Specimen,
    /// Whether the players still decide, rather than the best run's inputs.
    players_decide: bool,
    last_tick: u64,
    /// The work that may go into finding a seed for one candidate.
    search_work: u64,
    attempts: u64,
    is_cut_short: bool,
    progress: &'a (dyn Fn(Progress) -> bool + Sync),
}

impl Shrink {
    /// The smallest run found that still meets `goal`; `None` if `trial` itself does not.
    pub fn run(
        &self,
        games: &Games,
        trial: &Trial,
        goal: &Goal,
        progress: &(dyn Fn(Progress) -> bool + Sync),
    ) -> Result<Option<Shrunk>> {
        let kept = Vec::from_iter(self.kept.iter().map(String::as_str));
        let (attributes, tree) = Tree::of(&trial.scenario, &kept)?;
        let mut simulation = Simulation::even_if_broken(&trial.scenario, trial.seed)?;
        simulation.take_on(&trial.forks)?;
        let (weight, entities) = (weigh(&simulation), simulation.entity_count());
        let (is_met, found) = trial.transcribe(&mut simulation, |run, step| goal.pursue(run, step));
        if !is_met? {
            return Ok(None);
        }
        let same_panic = Goal::Panics(simulation.panic().cloned());
        let original = Specimen { tree, trial: found, weight, entities };
        let mut shrinker = Shrinker {
            games,
            goal: if let Goal::Panics(_) = goal { &same_panic } else { goal },
            attributes,
            source: trial.scenario.source().clone(),
            players_decide: trial.inputs.is_none(),
            last_tick: original.trial.last_tick.saturating_mul(4).max(TICKS_ALLOWED_MIN),
            best: original.clone(),
            search_work: 0,
            attempts: 0,
            is_cut_short: false,
            progress,
        };
        shrinker.shrink(self.keeps_seed);
        Ok(Some(Shrunk::new(&original, shrinker)))
    }
}

impl Shrinker<'_> {
    fn shrink(&mut self, keeps_seed: bool) {
        self.drop_forks();
        // Sizes come first: a failure that its numbers were fitted to is rarer on other seeds.
        while self.cut_sizes() {}
        if self.players_decide && !keeps_seed && !self.best.trial.is_forked() {
            while self.plan_search() && self.cut_sizes() {}
            self.search_work = 0;
        }
        // A player's own panic is the one failure that its inputs cannot repeat.
        self.players_decide = self.best.trial.inputs.is_none();
        while self.cut_inputs() | self.cut_everything() {}
    }

    fn goes_on(&mut self) -> bool {
        let goes_on = (self.progress)(self.status());
        self.is_cut_short |= !goes_on;
        goes_on
    }

    fn status(&self) -> Progress {
        let inputs = self.best.trial.inputs.as_ref().map_or(0, |inputs| inputs.iter().len());
        let (attempts, entities) = (self.attempts, self.best.entities);
        Progress { attempts, entities, inputs, is_searching: self.search_work > 0 }
    }

    fn drop_forks(&mut self) {
        if self.best.trial.is_forked() {
            let forks = std::mem::take(&mut self.best.trial.forks);
            if !self.try_tree(self.best.tree.clone()) {
                self.best.trial.forks = forks;
            }
        }
    }

    /// Sets the work of a search by how rare the failure is. False if time is up.
    fn plan_search(&mut self) -> bool {
        self.search_work = SEARCH_WORK_MAX;
        if !self.has_lighter_candidate() || !self.goes_on() {
            return false;
        }
        let Some(candidate) = self.prepare(self.best.tree.clone()) else { return false };
        let (scenario, seed) = (candidate.simulation.scenario(), self.best.trial.seed);
        let others = seed.wrapping_add(1) % (u64::MAX / 2);
        let cost = work(self.best.weight, self.best.trial.last_tick);
        let seeds = SEARCH_WORK_MAX / SEARCH_PATIENCE / cost + 1;
        let found = self.search(scenario, &candidate.goal, others..others + seeds);
        // The first failing seed came by a search too, so it is a second sample.
        let gap = found.map_or(seeds, |found| (found - others).max(seed.min(seeds)) + 1);
        self.search_work =
            gap.saturating_mul(cost * SEARCH_PATIENCE).clamp(SEARCH_WORK_MIN, SEARCH_WORK_MAX);
        true
    }

    fn search(&self, scenario: &Scenario, goal: &Goal, seeds: std::ops::Range<u64>) -> Option<u64> {
        let (progress, status) = (self.progress, self.status());
        let sweep = Sweep::new(scenario, seeds).stop_at(self.last_tick);
        Some(sweep.find(goal, |_| progress(status)).ok()?.found?.seed)
    }

    /// `None` if the game or the condition refuses it, or its state is larger than the best one's.
    fn prepare(&self, tree: Tree) -> Option<Candidate> {
        let text = self.attributes.clone() + &tree.to_text();
        let source = Source { text, overrides: Vec::new(), ..self.source.clone() };
        let scenario = self.games.reload(&source, &[]).ok()?;
        let mut simulation = Simulation::even_if_broken(&scenario, self.best.trial.seed).ok()?;
        let weight = Some(weigh(&simulation)).filter(|&weight| weight <= self.best.weight)?;
        let goal = match self.goal {
            Goal::Holds(condition) => {
                let vocabulary = Arc::new(Vocabulary::of(&mut simulation).ok()?);
                Goal::Holds(Condition::within(&condition.to_string(), &vocabulary).ok()?)
            }
            Goal::Panics(like) => Goal::Panics(like.clone()),
        };
        Some(Candidate { tree, simulation, goal, weight })
    }

    /// Takes `tree` as the best if it still fails.
    fn try_tree(&mut self, tree: Tree) -> bool {
        self.goes_on() && self.prepare(tree).is_some_and(|candidate| self.try_candidate(candidate))
    }

    fn try_candidate(&mut self, candidate: Candidate) -> bool {
        let Candidate { tree, mut simulation, goal, weight } = candidate;
        let (scenario, entities) = (simulation.scenario().clone(), simulation.entity_count());
        let inputs = self.best.trial.inputs.clone().filter(|_| !self.players_decide);
        let (inputs, last_tick) = (inputs.map(|inputs| inputs.lenient()), self.last_tick);
        let mut trial = Trial { scenario, inputs, last_tick, ..self.best.trial.clone() };
        let mut found = self.attempt(&trial, &mut simulation, &goal);
        if found.is_none() && self.search_work > 0 {
            let seeds = self.search_work / work(weight, simulation.tick());
            if let Some(seed) = self.search(&trial.scenario, &goal, 0..seeds + 1) {
                trial.seed = seed;
                simulation.restart(seed);
                found = self.attempt(&trial, &mut simulation, &goal);
            }
        }
        found.map(|trial| self.best = Specimen { tree, trial, weight, entities }).is_some()
    }

    /// The run as it went, if it meets the goal. `simulation` is at its tick 0.
    fn attempt(
        &mut self,
        trial: &Trial,
        simulation: &mut Simulation,
        goal: &Goal,
    ) -> Option<Trial> {
        self.attempts += 1;
        simulation.take_on(&trial.forks).ok()?;
        let (is_met, found) = trial.transcribe(simulation, |run, step| goal.pursue(run, step));
        // A scenario that is written so as to meet the goal at once shows nothing about the fault.
        let is_trivial = found.last_tick == 0 && self.best.trial.last_tick > 0;
        (is_met.unwrap_or(false) && !is_trivial).then_some(found)
    }
}

/// Spawning costs about as much as three ticks.
fn work(weight: u64, ticks: u64) -> u64 {
    (weight + WORK_PER_TICK).saturating_mul(ticks + 3)
}

/// A game that panics while spawning is weighed by the entities that it got to.
fn weigh(simulation: &Simulation) -> u64 {
    simulation.weight().unwrap_or(u64::from(simulation.entity_count()) + 1)
}
