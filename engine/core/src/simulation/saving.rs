//! Reading the whole state out of a simulation, and putting one in.

use std::borrow::Cow;

use bevy_ecs::prelude::*;

use super::Simulation;
use crate::{
    Dice, Error, Id, Identity, Ledger, Result, Slot, Snapshot, Value,
    state::{Cell, Row},
};

/// Moves an entity to another table and back, which changes its place in storage.
#[derive(Component)]
struct Displaced;

impl Simulation {
    /// A copy of the state. Fails if the world holds something that the game did not declare.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let mut rows = Vec::new();
        self.for_each_row(|id, row| rows.push((id, row.clone())))?;
        Ok(Snapshot {
            schema: self.catalog.schema.clone(),
            seed: self.seed,
            tick: self.tick,
            next_id: self.ledger().next_id,
            outcome: self.outcome.clone(),
            rows: rows.into_iter().collect(),
        })
    }

    /// Takes on a snapshot's state, tick and seed. Fields are matched by name; one that the snapshot
    /// lacks gets its default. If the snapshot does not fit, nothing changes.
    ///
    /// Controllers are outside the state: the scenario's own start afresh.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let numbers = snapshot.schema.numbers_in(self.schema());
        let rows = snapshot
            .rows
            .iter()
            .map(|(&id, row)| Ok((id, row.key, self.fit(snapshot, &numbers, id, row)?)));
        let rows = rows.collect::<Result<Vec<_>>>()?;

        self.clear(snapshot.seed);
        for (id, key, cells) in rows {
            let entity = (id != Id::WORLD).then(|| self.world.spawn(Identity { id, key }).id());
            for part in &self.catalog.parts {
                let share = part.share(&cells);
                if let Some(holder) = entity.or(part.resource_entity).filter(|_| !share.is_empty())
                {
                    part.store(&mut self.world.entity_mut(holder), share);
                }
            }
            if let Some(entity) = entity {
                self.world.resource_mut::<Ledger>().directory.insert(id, entity);
            }
        }
        self.world.resource_mut::<Ledger>().next_id = snapshot.next_id;
        (self.tick, self.outcome) = (snapshot.tick, snapshot.outcome.clone());
        self.resume_tracking();
        Ok(())
    }

    /// Swaps in another result for the last tick, which is how a field is poked.
    pub(crate) fn restore_keeping_inputs(&mut self, snapshot: &Snapshot) -> Result<()> {
        let inputs = self.inputs.clone();
        self.restore(snapshot)?;
        self.inputs = inputs;
        Ok(())
    }

    /// A snapshot's row in our own field numbers, if our types can hold it.
    fn fit<'a>(
        &self,
        snapshot: &Snapshot,
        numbers: &[Option<u16>],
        id: Id,
        row: &'a Row,
    ) -> Result<Cow<'a, [Cell]>> {
        let misfit = |path: String, why: &str| {
            Error::bad_input(format!(
                "the snapshot does not fit this scenario: `{path}` of entity {id} {why}"
            ))
        };
        let mut cells = Cow::Borrowed(&row.cells[..]);
        for (position, (slot, _)) in row.cells.iter().enumerate() {
            match numbers[usize::from(slot.field)] {
                None => {
                    return Err(misfit(snapshot.schema.path(*slot), "is not one of its fields"));
                }
                Some(field) if field != slot.field => cells.to_mut()[position].0.field = field,
                Some(_) => {}
            }
        }
        if let Cow::Owned(cells) = &mut cells {
            cells.sort_by_key(|(slot, _)| *slot);
        }
        let schema = self.schema();
        let lacks_label = |slot: Slot, value: &Value| {
            let field = schema.field(slot);
            let is_labelled = !field.labels.is_empty() && field.is_list == slot.index.is_some();
            is_labelled && value.as_int().is_some_and(|code| field.label(code).is_none())
        };
        for part in &self.catalog.parts {
            let share = part.share(&cells);
            let Some((first, _)) = share.first() else { continue };
            if part.resource_entity.is_some() != (id == Id::WORLD) {
                return Err(misfit(schema.path(*first), "belongs on another kind of entity"));
            }
            let unlabelled =
                share.iter().find(|(slot, value)| lacks_label(*slot, value)).map(|(slot, _)| *slot);
            if let Some(slot) = unlabelled.or_else(|| part.first_misfit(share)) {
                return Err(misfit(schema.path(slot), "has a value that the field cannot hold"));
            }
        }
        Ok(cells)
    }

    /// Shows each entity in id order, `world` last, without copying the whole state.
    pub(crate) fn for_each_row(&self, visit: impl FnMut(Id, &Row)) -> Result<()> {
        self.check_complete()?;
        self.ledger().for_each_row(&self.world, visit);
        Ok(())
    }

    /// How many entities and values the state has: what copying or hashing it costs by.
    pub(crate) fn weight(&self) -> Result<u64> {
        let mut weight = 0;
        self.for_each_row(|_, row| weight += row.cells.len() as u64 + 1)?;
        Ok(weight)
    }

    pub(crate) fn check_complete(&self) -> Result<()> {
        self.check_unbroken()?;
        self.catalog.check_complete(&self.world, self.entity_count())
    }

    /// While tracking: fails if the state differs from what the ledger was told.
    pub(crate) fn check_ledger(&self) -> Result<()> {
        self.check_complete()?;
        let ledger = self.ledger();
        if ledger.recompute_entity_hash(&self.world) == ledger.books.entity_hash(self.schema()) {
            return Ok(());
        }
        Err(Error::broken_game(format!(
            "by tick {}, {} had changed its state without `Ledger::edit`, or under another entity's id",
            self.tick,
            self.scenario.game_name()
        )))
    }

    /// Shuffles the order in which queries meet the entities, and nothing else.
    pub(crate) fn scramble(&mut self, dice: &mut Dice) {
        let mut entities: Vec<Entity> =
            self.ledger().directory.iter().map(|(_, entity)| entity).collect();
        dice.shuffle(&mut entities);
        for &entity in &entities {
            self.world.entity_mut(entity).insert(Displaced);
        }
        for &entity in &entities {
            self.world.entity_mut(entity).remove::<Displaced>();
        }
    }
}
