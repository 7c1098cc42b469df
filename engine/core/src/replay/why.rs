//! Questions to a replay of either level: why a field changed, when it last did, and what became
//! of an entity.

use std::ops::{ControlFlow, RangeInclusive};

use super::{Level, Replay, continuing::repeat};
use crate::{
    Explanation, Id, Problem, Result, Shown, Slot, Snapshot, TickRecord, Tracking,
    explain::{ALIVE, Explainer},
    journal::Event,
};

impl Replay {
    /// The state at `tick`. At level `inputs` it is simulated, by the games given to
    /// [`shown_by`](Self::shown_by).
    pub fn state(&mut self, tick: u64) -> Result<Snapshot> {
        self.check_holds(tick)?;
        match self.header().level {
            Level::Full => self.state_at(tick),
            Level::Inputs => self.resimulate(&self.scenario()?, tick)?.snapshot(),
        }
    }

    /// What `tick` did to one field of an entity, or else to each field that it changed. A list
    /// stands for those of its items that changed, if any did.
    pub fn why(&mut self, tick: u64, id: Id, path: Option<&str>) -> Result<Vec<Explanation>> {
        if tick == 0 {
            let start = self.state(0)?;
            let paths = match path {
                Some(path) => vec![path.to_owned()],
                None => Vec::from_iter(start.require(id)?.fields().map(|(path, _)| path)),
            };
            return paths.iter().map(|path| self.as_spawned(&start, id, path)).collect();
        }
        let scenario = self.scenario().ok();
        self.at_tick(tick, |before, record| {
            let explainer = Explainer::new(scenario.as_ref(), before, record)?.with_workings();
            let changed = explainer.changed(id);
            let is_changed = |path: &str| changed.iter().any(|changed| changed == path);
            if changed.is_empty() {
                before.require(id)?;
            }
            let is_part = |part: &&String| path.is_some() && part.split('.').next() == path;
            let parts = Vec::from_iter(changed.iter().filter(is_part).cloned());
            let paths = match path {
                Some(_) if !parts.is_empty() => parts,
                Some(path) if !is_changed(path) && path != ALIVE => {
                    vec![before.schema().path(before.require_field(id, path)?)]
                }
                Some(path) => vec![path.to_owned()],
                None => changed,
            };
            Ok(paths.iter().map(|path| explainer.field(id, path)).collect())
        })
    }

    /// The ticks at which an entity appeared and was removed. Fails if the run never had it.
    pub fn lifetime(&mut self, id: Id) -> Result<(u64, Option<u64>)> {
        let start = self.state(0)?;
        let mut born = start.entity(id).map(|_| 0);
        let died = self.with_causes(1..=self.ticks(), |record| {
            for _ in 0..changes_of(record, &start, id, None)? {
                if born.is_some() {
                    return Ok(ControlFlow::Break(record.tick()));
                }
                born = Some(record.tick());
            }
            Ok(ControlFlow::Continue(()))
        })?;
        if let Some(born) = born {
            return Ok((born, died));
        }
        let help = match self.state(self.ticks())?.next_id {
            0 => "its only entity is `world`".to_owned(),
            count => format!("its entities are 0 to {}, and `world`", count - 1),
        };
        Err(Problem::new(format!("the run never has an entity {id}")).with_help(help).into())
    }

    /// Shows a field at tick 0, at each tick that changed it, and then the entity's removal if it
    /// comes. Intents and edges are left out.
    pub fn history<E: From<crate::Error>>(
        &mut self,
        id: Id,
        path: &str,
        mut visit: impl FnMut(&Explanation) -> Result<(), E>,
    ) -> Result<(), E> {
        let (born, died) = self.lifetime(id)?;
        let mut state = self.state(born.saturating_sub(1))?;
        let (slot, scenario) = (state.schema().slot(path), self.scenario().ok());
        let mut has_field = state.entity(id).is_some_and(|entity| entity.get(path).is_some());
        if has_field {
            visit(&self.as_spawned(&state, id, path)?)?;
        }
        if slot.is_some() || path == ALIVE {
            let last = died.unwrap_or(self.ticks());
            let refusal = self.with_causes(born.max(1)..=last, |record| {
                let is_changed = changes_of(record, &state, id, slot)? > 0;
                has_field |= is_changed || slot.is_none();
                let is_removed = has_field && slot.is_some() && died == Some(record.tick());
                if is_changed || is_removed {
                    let explainer = Explainer::new(scenario.as_ref(), &state, record)?;
                    for path in [is_changed.then_some(path), is_removed.then_some(ALIVE)] {
                        if let Some(Err(refusal)) =
                            path.map(|path| visit(&explainer.field(id, path)))
                        {
                            return Ok(ControlFlow::Break(refusal));
                        }
                    }
                }
                state.advance(record).map(ControlFlow::Continue)
            })?;
            refusal.map_or(Ok(()), Err)?;
        }
        if has_field {
            return Ok(());
        }
        Err(crate::Error::from(self.state(born)?.no_such_field(id, path)).into())
    }

    /// One step back from an explanation, with the one cause that counts. If its field did not
    /// change, that is its last change before. If its last cause was [ordered
    /// by](crate::Game::ordered_by) a field, it is the change that wrote that field.
    pub fn trace_back(&mut self, from: &Explanation) -> Result<Option<Explanation>> {
        let (id, path, step) = match from.causes.last() {
            None if from.tick > 0 && from.field != ALIVE => (from.entity, &from.field, 0),
            Some(crate::Reason { orders: Some((id, path)), step, .. }) => (*id, path, *step),
            _ => return Ok(None),
        };
        let mut found = None;
        if step > 0 {
            found = self.last_cause(from.tick, step, id, path)?;
        }
        let start = self.state(0)?;
        if found.is_none()
            && let Some(tick) = self.last_change(from.tick - 1, &start, id, path)?
        {
            found = self.last_cause(tick, usize::MAX, id, path)?;
        }
        Ok(found.or_else(|| self.as_spawned(&start, id, path).ok()))
    }

    /// The last cause of a field's change among a tick's first `steps` causes.
    fn last_cause(
        &mut self,
        tick: u64,
        steps: usize,
        id: Id,
        path: &str,
    ) -> Result<Option<Explanation>> {
        let scenario = self.scenario().ok();
        self.at_tick(tick, |before, record| {
            let explainer = Explainer::new(scenario.as_ref(), before, record)?.with_workings();
            let whole = explainer.up_to(steps).field(id, path);
            let Some(last) = whole.causes.last() else { return Ok(None) };
            let before = match (&whole.causes[..], &whole.after) {
                ([_], _) => whole.before.clone(),
                (
                    [.., crate::Reason { effect: crate::Effect::Delta(delta), .. }],
                    Shown::Int(after),
                ) => Shown::Int(after.wrapping_sub(*delta)),
                ([.., crate::Reason { effect: crate::Effect::Value(value), .. }, _], _) => {
                    value.clone()
                }
                _ => Shown::None,
            };
            Ok(Some(Explanation {
                before,
                causes: vec![last.clone()],
                misses: Vec::new(),
                ..whole
            }))
        })
    }

    /// The last tick up to `latest` that changed a field.
    fn last_change(
        &mut self,
        mut latest: u64,
        start: &Snapshot,
        id: Id,
        path: &str,
    ) -> Result<Option<u64>> {
        let Some(slot) = start.schema().slot(path) else { return Ok(None) };
        // Without keyframes each window costs the whole run.
        let mut window = if self.header().level == Level::Full { 16 } else { u64::MAX };
        let mut found = None;
        while found.is_none() && latest > 0 {
            let before = latest.saturating_sub(window);
            self.with_causes(before + 1..=latest, |record| {
                if changes_of(record, start, id, Some(slot))? > 0 {
                    found = Some(record.tick());
                }
                Ok(ControlFlow::<()>::Continue(()))
            })?;
            (latest, window) = (before, window.saturating_mul(4));
        }
        Ok(found)
    }

    fn as_spawned(&self, start: &Snapshot, id: Id, path: &str) -> Result<Explanation> {
        let value = match start.require(id)?.get(path) {
            None if path == ALIVE => Shown::Flag(true),
            value => {
                start.schema().show(start.require_field(id, path)?, value.expect("it was found"))
            }
        };
        let forks = self.header().forks.iter().filter(|fork| fork.tick == 0);
        let mut pokes = forks.flat_map(|fork| &fork.pokes);
        let origin = match pokes.any(|poke| poke.entity == id.number() && poke.path == path) {
            true => Some("as a fork poked it".to_owned()),
            false => self.scenario().ok().and_then(|game| game.any_game().origin(start, id, path)),
        };
        Ok(Explanation {
            tick: 0,
            entity: id,
            title: start.title(id),
            field: path.to_owned(),
            before: value.clone(),
            after: value,
            causes: Vec::new(),
            misses: Vec::new(),
            origin,
        })
    }

    /// Shows one tick, which is not 0, with its causes and the state before it.
    pub(crate) fn at_tick<T>(
        &mut self,
        tick: u64,
        mut visit: impl FnMut(&Snapshot, &TickRecord) -> Result<T>,
    ) -> Result<T> {
        self.check_holds(tick)?;
        let before = self.state(tick - 1)?;
        let visited =
            self.with_causes(tick..=tick, |record| visit(&before, record).map(ControlFlow::Break))?;
        visited.ok_or_else(|| super::chunk::damaged(format!("tick {tick} is missing")))
    }

    /// Like [`for_each_tick`](Self::for_each_tick), but with causes at either level.
    fn with_causes<B>(
        &mut self,
        ticks: RangeInclusive<u64>,
        mut visit: impl FnMut(&TickRecord) -> Result<ControlFlow<B>>,
    ) -> Result<Option<B>> {
        if self.header().level == Level::Full || ticks.is_empty() {
            return self.for_each_tick(ticks, visit);
        }
        let mut simulation = self.resimulate(&self.scenario()?, ticks.start() - 1)?;
        simulation.set_tracking(Tracking::Causes);
        self.for_each_tick(ticks, |record| {
            repeat(&mut simulation, record, true)?;
            visit(&simulation.last_tick())
        })
    }
}

/// How often a tick changed a field or, with no slot, spawned or removed the entity.
fn changes_of(
    record: &TickRecord,
    any_state: &Snapshot,
    id: Id,
    slot: Option<Slot>,
) -> Result<u64> {
    let mut count = 0;
    for event in record.events(any_state.schema()) {
        count +=
            u64::from(matches!(event?, Event::Change(change) if change.address() == (id, slot)));
    }
    Ok(count)
}
