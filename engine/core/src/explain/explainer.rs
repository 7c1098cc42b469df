//! Picks one field's causes out of a tick.

use std::collections::{BTreeMap, BTreeSet};

use super::{Contrast, Effect, Explanation, Link, Reason, Workings};
use crate::{
    Change, Deed, Difference, Id, Result, Scenario, Shown, Slot, Snapshot, TickRecord, Value,
};

/// The field that stands for an entity's spawning and removal.
pub(crate) const ALIVE: &str = "alive";
/// A piece may have a dozen moves; more edges than this are counted, not listed.
const LINKS_TOLD_MAX: usize = 4;

/// One tick, decoded once for any number of questions.
pub(crate) struct Explainer<'a> {
    scenario: Option<&'a Scenario>,
    before: &'a Snapshot,
    record: &'a TickRecord<'a>,
    deeds: Vec<Deed<'a>>,
    workings: Workings,
}

impl<'a> Explainer<'a> {
    pub(crate) fn new(
        scenario: Option<&'a Scenario>,
        before: &'a Snapshot,
        record: &'a TickRecord<'a>,
    ) -> Result<Self> {
        let deeds = record.deeds(before.schema())?;
        Ok(Self { scenario, before, record, deeds, workings: Workings::default() })
    }

    /// Adds edges and intents, at the cost of running the tick again.
    pub(crate) fn with_workings(self) -> Self {
        let workings = Workings::given(self.scenario, self.before, self.record, &self.deeds);
        Self { workings, ..self }
    }

    /// Forgets the causes from this position on.
    pub(crate) fn up_to(mut self, step: usize) -> Self {
        self.deeds.truncate(step);
        self
    }

    /// The paths of the entity's fields that the tick changed, and last `alive` if it did that.
    pub(crate) fn changed(&self, entity: Id) -> Vec<String> {
        let (mut slots, mut is_fateful) = (BTreeSet::new(), false);
        for change in self.deeds.iter().flat_map(|deed| &deed.changes) {
            match change.address() {
                (id, Some(slot)) if id == entity => _ = slots.insert(slot),
                (id, None) if id == entity => is_fateful = true,
                _ => {}
            }
        }
        let paths = slots.into_iter().map(|slot| self.before.schema.path(slot));
        paths.chain(is_fateful.then(|| ALIVE.to_owned())).collect()
    }

    pub(crate) fn field(&self, entity: Id, path: &str) -> Explanation {
        let schema = self.before.schema();
        let slot = schema.slot(path);
        let is_fate = slot.is_none() && path == ALIVE;
        let show = |value: &Value| match slot {
            Some(slot) => schema.show(slot, value),
            None if is_fate => Shown::Flag(*value == Value::Int(1)),
            None => Shown::None,
        };
        let first = match slot {
            Some(slot) => self.stored(entity, slot).clone(),
            None => Value::Int(self.before.entity(entity).is_some().into()),
        };
        let (mut value, mut causes, mut misses) = (first.clone(), Vec::new(), Vec::new());
        let mut steps = Steps::default();
        let is_aimed_at = self.scenario.is_none_or(|game| game.any_game().is_aimed_at(path));
        for (position, deed) in self.deeds.iter().enumerate() {
            steps.reach(self, position);
            if is_aimed_at && deed.changes.is_empty() && deed.target == Some(entity) {
                misses.push(self.reason(deed, Effect::Delta(0), &steps));
            }
            let is_wanted = |change: &&Change| change.address() == (entity, slot);
            for change in
                deed.changes.iter().filter(is_wanted).filter(|_| slot.is_some() || is_fate)
            {
                value = change.applied_to(&value);
                let effect = match change {
                    Change::Add { delta, .. } => Effect::Delta(*delta),
                    _ => Effect::Value(show(&value)),
                };
                causes.push(self.reason(deed, effect, &steps));
            }
        }
        Explanation {
            tick: self.record.tick(),
            entity,
            title: self.before.title(entity),
            field: path.to_owned(),
            before: show(&first),
            after: show(&value),
            causes,
            misses,
            origin: None,
        }
    }

    /// Explains in both runs each field that differs. Of an entity that only one run still has,
    /// those are the fields that the two ticks left differently.
    pub(crate) fn contrast(&self, other: &Explainer, differences: &[Difference]) -> Vec<Contrast> {
        let mut found = Vec::new();
        for Difference { entity, field, .. } in differences {
            let mut paths = BTreeSet::from([field.clone()]);
            if field == ALIVE {
                paths.extend(self.changed(*entity).into_iter().chain(other.changed(*entity)));
            }
            let mut paths = Vec::from_iter(paths);
            paths.sort_by_key(|path| path == ALIVE);
            let both = paths.iter().map(|path| Contrast {
                left: self.field(*entity, path),
                right: other.field(*entity, path),
            });
            found.extend(both.filter(|Contrast { left, right }| {
                left.after != right.after && !(left.causes.is_empty() && right.causes.is_empty())
            }));
        }
        found
    }

    fn stored(&self, id: Id, slot: Slot) -> &Value<'static> {
        self.before.rows.get(&id).and_then(|row| row.get(slot)).unwrap_or(&Value::None)
    }

    fn orders(&self, deed: &Deed) -> Option<(Id, String)> {
        self.scenario?.any_game().ordered_by(deed)
    }

    fn reason(&self, deed: &Deed, effect: Effect, steps: &Steps) -> Reason {
        let orders = self.orders(deed);
        let ordered = orders.as_ref().and_then(|(id, path)| {
            let slot = self.before.schema.slot(path)?;
            let value = steps.written.get(&(*id, slot)).unwrap_or(self.stored(*id, slot));
            Some((format!("`{path}`"), self.before.schema.show(slot, value)))
        });
        let (intent, edge) = match ordered {
            Some((place, value)) => {
                (Some(format!("carry out {value}")), Some(format!("at {place}")))
            }
            None => {
                (self.told(&self.workings.intents, deed), self.told(&self.workings.edges, deed))
            }
        };
        Reason {
            source: deed.source,
            source_title: self.before.full_title(deed.source),
            skill: deed.skill.to_owned(),
            target: deed.target,
            target_title: deed.target.map(|target| self.before.title(target)),
            rolls: deed.rolls.clone(),
            notes: deed.notes.iter().map(|&(name, number)| (name.to_owned(), number)).collect(),
            effect,
            intent,
            edge,
            orders,
            step: steps.first,
        }
    }

    /// The links that lead to a deed, in words.
    fn told(&self, links: &[Link], deed: &Deed) -> Option<String> {
        let own = links[links.partition_point(|link| link.source < deed.source)..].iter();
        let fitting: Vec<&Link> = (own.take_while(|link| link.source == deed.source))
            .filter(|link| link.skill == deed.skill)
            .filter(|link| {
                link.target.is_none() || deed.target.is_none() || link.target == deed.target
            })
            .collect();
        let told = fitting.iter().take(LINKS_TOLD_MAX).map(|link| link.describe(self.before));
        let more =
            fitting.len().checked_sub(LINKS_TOLD_MAX + 1).map(|more| format!("{} more", more + 1));
        Some(Vec::from_iter(told.chain(more)).join("; ")).filter(|told| !told.is_empty())
    }
}

/// In a game of programs, the state as the step in hand found it. A step is the causes in a row that
/// share a source and notes: one instruction may write several cells, its own among them.
#[derive(Default)]
struct Steps {
    first: usize,
    written: BTreeMap<(Id, Slot), Value<'static>>,
    /// The first cause whose changes are not in `written`.
    entered: usize,
}

impl Steps {
    fn reach(&mut self, tick: &Explainer, position: usize) {
        let (deed, first) = (&tick.deeds[position], &tick.deeds[self.first]);
        if deed.notes.is_empty() || (deed.source, &deed.notes) != (first.source, &first.notes) {
            self.first = position;
        }
        if self.entered == self.first || tick.orders(deed).is_none() {
            return;
        }
        for change in tick.deeds[self.entered..self.first].iter().flat_map(|deed| &deed.changes) {
            if let (id, Some(slot)) = change.address() {
                let value = self.written.get(&(id, slot)).unwrap_or(tick.stored(id, slot));
                self.written.insert((id, slot), change.applied_to(value));
            }
        }
        self.entered = self.first;
    }
}

impl Change<'_> {
    /// The entity, and the field unless this is its spawning or removal.
    pub(crate) fn address(&self) -> (Id, Option<Slot>) {
        match *self {
            Self::Add { id, slot, .. } | Self::Set { id, slot, .. } => (id, Some(slot)),
            Self::Spawn { id, .. } | Self::Remove { id } => (id, None),
        }
    }

    fn applied_to(&self, before: &Value) -> Value<'static> {
        match self {
            Self::Add { delta, .. } => {
                Value::Int(before.as_int().unwrap_or(0).wrapping_add(*delta))
            }
            Self::Set { value, .. } => value.clone().map_or(Value::None, Value::into_owned),
            Self::Spawn { .. } => Value::Int(1),
            Self::Remove { .. } => Value::Int(0),
        }
    }
}
