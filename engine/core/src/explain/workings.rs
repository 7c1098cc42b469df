//! What a tick's first two stages worked out. No replay stores it: the tick is run again.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, PoisonError},
};

use crate::{Deed, Id, Result, Scenario, Simulation, Snapshot, Stage, TickRecord, fork::POKE};

/// An edge or an intent: what one entity can do, or means to do, to another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Link {
    /// Who acts.
    pub source: Id,
    /// The skill that it leads to, by which `why` matches it with a cause.
    pub skill: String,
    /// On whom.
    pub target: Option<Id>,
    /// Why it is there, in a few words.
    pub detail: String,
}

impl Link {
    /// A link from `source` to `target`.
    pub fn new(source: Id, skill: &str, target: Option<Id>, detail: impl Into<String>) -> Self {
        Self { source, skill: skill.to_owned(), target, detail: detail.into() }
    }

    /// It in words, without its source: `melee on Solar #0: 5 ft away`.
    pub fn describe(&self, state: &Snapshot) -> String {
        let target = self.target.map(|id| format!(" on {}", state.title(id))).unwrap_or_default();
        let separator = if self.detail.is_empty() { "" } else { ": " };
        format!("{}{target}{separator}{}", self.skill, self.detail)
    }
}

/// One tick's edges and intents, each sorted by source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Workings {
    /// Who could act on whom.
    pub edges: Vec<Link>,
    /// What each actor decided.
    pub intents: Vec<Link>,
}

impl Workings {
    /// What the game [shows](crate::Game::edges) when the tick is run again from the state before it.
    /// If there is no `scenario`, or its game shows nothing or plays the tick otherwise than it was
    /// recorded, they are read off the tick's causes and inputs.
    pub fn of(scenario: Option<&Scenario>, before: &Snapshot, record: &TickRecord) -> Result<Self> {
        Ok(Self::given(scenario, before, record, &record.deeds(before.schema())?))
    }

    pub(super) fn given(
        scenario: Option<&Scenario>,
        before: &Snapshot,
        record: &TickRecord,
        deeds: &[Deed],
    ) -> Self {
        let is_poked = deeds.iter().any(|deed| deed.skill == POKE);
        let shown = scenario.and_then(|scenario| observe(scenario, before, record, is_poked));
        let Self { mut edges, mut intents } = shown.unwrap_or_default();
        let acts = |detail: &str| -> BTreeSet<Link> {
            let own = deeds.iter().filter(|deed| deed.skill != POKE);
            own.map(|deed| Link::new(deed.source, deed.skill, deed.target, detail)).collect()
        };
        if edges.is_empty() && intents.is_empty() {
            edges.extend(acts("").into_iter().filter(|link| link.target.is_some()));
        }
        if intents.is_empty() {
            let inputs = record.inputs().iter();
            let played = inputs.map(|(seat, input)| format!("seat {} plays {input}", seat.0));
            intents.extend(acts(&Vec::from_iter(played).join("; ")));
        }
        edges.sort();
        intents.sort();
        Self { edges, intents }
    }
}

fn observe(
    scenario: &Scenario,
    before: &Snapshot,
    record: &TickRecord,
    is_poked: bool,
) -> Option<Workings> {
    let seen = Arc::new(Mutex::new(Workings::default()));
    let (notes, game) = (seen.clone(), scenario.clone());
    let mut simulation = Simulation::observed(scenario, before.seed, move |stage, world| {
        let mut notes = notes.lock().unwrap_or_else(PoisonError::into_inner);
        match stage {
            Stage::BuildEdges => notes.edges = game.any_game().edges(world),
            Stage::DecideIntents => notes.intents = game.any_game().intents(world),
            _ => {}
        }
    })
    .ok()?;
    simulation.restore(before).ok()?;
    simulation.step_with(&record.input_texts()).ok()?;
    let is_faithful = is_poked || simulation.hash() == record.hash();
    is_faithful.then(|| std::mem::take(&mut *seen.lock().unwrap_or_else(PoisonError::into_inner)))
}
