//! What a timeline can be asked about its ticks: why a field changed, and what the stages worked out.

use super::{Timeline, source::Tick};
use crate::{
    Explanation, Id, Result, Schema, Slot, Snapshot, Workings,
    explain::{ALIVE, Explainer},
    frame::Pick,
    journal::Event,
};

/// The most fields that one answer explains.
const FIELDS_MAX: usize = 64;

impl Timeline {
    /// The present tick's edges and intents, at the cost of running it again.
    pub fn workings(&self) -> Result<Workings> {
        match self.record() {
            Some(record) => Workings::of(self.scenario(), &self.before, &record),
            None => Ok(Workings::default()),
        }
    }

    /// Whether the present tick changed what is picked: a field, any item of a list, or anything
    /// about an entity.
    pub fn has_changed(&self, pick: &Pick) -> Result<bool> {
        let subject = Subject::of(pick, self.state.schema());
        let tick = self.kept.get(self.tick());
        tick.map_or(Ok(false), |(tick, _)| subject.is_changed_by(tick, self.state.schema()))
    }

    /// Explains the last tick up to `latest` that [changed](Self::has_changed) what is picked, field
    /// by field. If none did, it gives the values at the first tick, if it had any.
    pub fn why(&self, pick: &Pick, latest: u64) -> Result<Vec<Explanation>> {
        let (schema, id) = (self.state.schema(), pick.entity);
        let subject = Subject::of(pick, schema);
        let found = self.last_change(&subject, latest)?;
        let start = found.as_ref().map_or(self.first_tick, |tick| tick.record().tick() - 1);
        let before = self.source.borrow_mut().state_at(&mut self.historian.borrow_mut(), start)?;
        let Some(tick) = found else { return Ok(self.origins(&before, &subject)) };
        let record = tick.record();
        let explainer = Explainer::new(self.scenario(), &before, &record)?.with_workings();
        let paths = explainer.changed(id).into_iter();
        let paths = paths.filter(|path| subject.covers(schema.slot(path))).take(FIELDS_MAX);
        Ok(paths.map(|path| explainer.field(id, &path)).collect())
    }

    /// Ticks are cheap to read only forward, so this looks in ever longer stretches.
    fn last_change(&self, subject: &Subject, latest: u64) -> Result<Option<Tick>> {
        let (mut latest, mut length) = (latest.min(self.last_tick()), 1_u64);
        let (mut source, mut reader) = (self.source.borrow_mut(), self.historian.borrow_mut());
        let mut found = None;
        while found.is_none() && latest > self.first_tick {
            let start = latest.saturating_sub(length).max(self.first_tick);
            for number in start + 1..=latest {
                if let Some(tick) = source.tick(&mut reader, number)?
                    && subject.is_changed_by(&tick, self.state.schema())?
                {
                    found = Some(tick);
                }
            }
            (latest, length) = (start, length.saturating_mul(4));
        }
        Ok(found)
    }

    fn origins(&self, start: &Snapshot, subject: &Subject) -> Vec<Explanation> {
        let (schema, id) = (start.schema(), subject.id);
        let values = start.entity(id).into_iter().flat_map(|entity| entity.values());
        let explain = |(slot, value)| {
            let (field, value) = (schema.path(slot), schema.show(slot, value));
            let is_poked = self.forks.iter().filter(|fork| fork.tick == 0).any(|fork| {
                fork.pokes.iter().any(|poke| poke.entity == id.number() && poke.path == field)
            });
            let origin = match self.scenario().filter(|_| start.tick == 0) {
                _ if is_poked => Some("as a fork poked it".to_owned()),
                scenario => scenario.and_then(|game| game.any_game().origin(start, id, &field)),
            };
            Explanation {
                tick: start.tick,
                entity: id,
                title: start.title(id),
                field,
                before: value.clone(),
                after: value,
                causes: Vec::new(),
                misses: Vec::new(),
                origin,
            }
        };
        values
            .filter(|(slot, _)| subject.covers(Some(*slot)))
            .take(FIELDS_MAX)
            .map(explain)
            .collect()
    }
}

/// A pick, as changes address it.
struct Subject {
    id: Id,
    part: Part,
}

enum Part {
    All,
    Field(Slot),
    /// Its spawning and removal.
    Fate,
    Unknown,
}

impl Subject {
    fn of(pick: &Pick, schema: &Schema) -> Self {
        let part = match pick.field.as_deref().map(|path| (path, schema.slot(path))) {
            None => Part::All,
            Some((_, Some(slot))) => Part::Field(slot),
            Some((ALIVE, None)) => Part::Fate,
            Some(_) => Part::Unknown,
        };
        Self { id: pick.entity, part }
    }

    fn covers(&self, changed: Option<Slot>) -> bool {
        match (&self.part, changed) {
            (Part::All, _) | (Part::Fate, None) => true,
            (Part::Field(own), Some(slot)) => *own == slot || *own == Slot { index: None, ..slot },
            _ => false,
        }
    }

    fn is_changed_by(&self, tick: &Tick, schema: &Schema) -> Result<bool> {
        for event in tick.record().events(schema) {
            if let Event::Change(change) = event?
                && let (id, slot) = change.address()
                && id == self.id
                && self.covers(slot)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
