//! Conditions: the one language of `expect`, `find`, `shrink` and breakpoints.
//! docs/conditions.md describes it.

mod binding;
mod evaluate;
mod syntax;

use std::{
    fmt,
    ops::Range,
    sync::{Arc, Mutex, PoisonError},
};

use binding::Binder;
pub(crate) use binding::Vocabulary;
use evaluate::{Evaluation, Subject, Term};
pub(crate) use syntax::Fault;

use crate::{Id, Result, Scenario, Simulation, Slot, Snapshot};

/// A question about a state, checked against one scenario's names.
///
/// ```text
/// winner == "Orcs" && tick < 20
/// any(hp > max_hp)
/// sum(hp where team == "Angels") < 100
/// ```
pub struct Condition {
    text: String,
    term: Term,
    atoms: Vec<(Range<usize>, Term)>,
    aggregates: usize,
    uses_metrics: bool,
    last_entity: Option<Id>,
    /// Whether it can be false, and true, before the run is over.
    can_be_early: [bool; 2],
    vocabulary: Arc<Vocabulary>,
    /// Metrics come from a world, so a snapshot is restored into this one.
    stand_in: Mutex<Option<Box<Simulation>>>,
}

/// A value that went into a condition's result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evidence {
    /// It in words, such as ``Solar #0 has `hp` 12``.
    pub text: String,
    /// The entity and field, if it is one: what to ask `why` about.
    pub field: Option<(Id, String)>,
}

impl Condition {
    /// Reads a condition. A fault comes with a caret into `text`, and the nearest name.
    pub fn new(text: &str, scenario: &Scenario) -> Result<Self> {
        Self::for_run(text, &mut Simulation::new(scenario, scenario.seed().unwrap_or(0))?)
    }

    /// Like [`new`](Self::new), but takes the names from a run of the scenario that has already
    /// been spawned. The condition serves any other run of it too.
    pub fn for_run(text: &str, simulation: &mut Simulation) -> Result<Self> {
        let vocabulary = Vocabulary::of(simulation)?;
        Self::within(text, &Arc::new(vocabulary))
            .map_err(|Fault { span, problem }| problem.at(text, span).into())
    }

    pub(crate) fn within(text: &str, vocabulary: &Arc<Vocabulary>) -> Result<Self, Fault> {
        let mut binder = Binder::new(vocabulary);
        let term = binder.flag(&syntax::parse(text)?)?;
        Ok(Self {
            text: text.to_owned(),
            can_be_early: [false, true].map(|truth| term.can_be_early(truth)),
            term,
            atoms: binder.atoms,
            aggregates: binder.aggregates,
            uses_metrics: binder.uses_metrics,
            last_entity: binder.last_entity,
            vocabulary: vocabulary.clone(),
            stand_in: Mutex::default(),
        })
    }

    /// Whether it is true of a simulation of its scenario. What depends on the outcome is neither
    /// true nor false until the run is over.
    #[inline]
    pub fn holds(&self, simulation: &Simulation) -> bool {
        self.is(true, simulation)
    }

    /// If it names an entity that the run has not had so far: that, and which ones it has.
    pub fn missing_entity(&self, simulation: &Simulation) -> Option<String> {
        let count = simulation.ledger().next_id;
        let id = self.last_entity.filter(|id| id.number() >= count)?;
        let known = count.checked_sub(1).map_or("none".to_owned(), |last| format!("0 to {last}"));
        Some(format!(
            "there has been no entity {id} by tick {}; the entities are {known}",
            simulation.tick()
        ))
    }

    /// Whether it can be `truth` in a run that has no outcome.
    pub(crate) fn can_be_early(&self, truth: bool) -> bool {
        self.can_be_early[usize::from(truth)]
    }

    /// Whether it is known to be `truth`.
    #[inline]
    pub(crate) fn is(&self, truth: bool, simulation: &Simulation) -> bool {
        (self.can_be_early[usize::from(truth)] || simulation.outcome().is_some())
            && self.truth(Subject::Live(simulation)) == Some(truth)
    }

    /// Like [`holds`](Self::holds), for a stored state. Fails if that does not fit the scenario.
    pub fn holds_in(&self, state: &Snapshot) -> Result<bool> {
        if !self.can_be_early[1] && state.outcome().is_none() {
            return Ok(false);
        }
        if !self.uses_metrics && state.schema().fields() == self.vocabulary.schema.fields() {
            return Ok(self.truth(Subject::Stored(state)) == Some(true));
        }
        let mut slot = self.stand_in.lock().unwrap_or_else(PoisonError::into_inner);
        let simulation = match &mut *slot {
            Some(simulation) => simulation,
            empty => {
                empty.insert(Box::new(Simulation::new(&self.vocabulary.scenario, state.seed)?))
            }
        };
        simulation.restore(state)?;
        Ok(self.holds(simulation))
    }

    fn truth(&self, subject: Subject) -> Option<bool> {
        Evaluation::new(subject, &self.vocabulary, self.aggregates)
            .of(&self.term, Id::WORLD)
            .truth()
    }

    /// The values behind its result: each name's, and the fields of the entity that settles an
    /// `any`, `all`, `min` or `max`.
    pub fn evidence(&self, simulation: &Simulation) -> Vec<Evidence> {
        let schema = &self.vocabulary.schema;
        let values = Evaluation::new(Subject::Live(simulation), &self.vocabulary, self.aggregates);
        let mut found: Vec<Evidence> = Vec::new();
        for (span, term) in &self.atoms {
            let witness = match term {
                Term::Aggregate(inner) => values.aggregate(inner).1.map(|id| (id, &inner.fields)),
                _ => None,
            };
            let evidence = match witness.filter(|(_, fields)| !fields.is_empty()) {
                Some((id, fields)) => {
                    let slots = || fields.iter().map(|&field| Slot { field, index: None });
                    let told = slots()
                        .map(|slot| format!("`{}` {}", schema.path(slot), values.field(id, slot)));
                    let text = format!(
                        "{} #{id} has {}",
                        values.name(id),
                        Vec::from_iter(told).join(", ")
                    );
                    // A label mostly picks the entity, and a number is what went wrong.
                    let telling =
                        slots().min_by_key(|&slot| schema.kind(slot) != crate::Kind::Number);
                    Evidence { text, field: telling.map(|slot| (id, schema.path(slot))) }
                }
                None => {
                    let text =
                        format!("`{}` is {}", &self.text[span.clone()], values.of(term, Id::WORLD));
                    let field = values.address(term, Id::WORLD);
                    Evidence { text, field: field.map(|(id, slot)| (id, schema.path(slot))) }
                }
            };
            if !found.contains(&evidence) {
                found.push(evidence);
            }
        }
        found
    }
}

/// The condition as it was written.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Condition({:?})", self.text)
    }
}
