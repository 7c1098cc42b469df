//! Reaches a game's state types without knowing them.

use std::{any::TypeId, ops::Range, sync::Arc};

use bevy_ecs::{component::ComponentId, prelude::*};

use super::{Cell, Schema, Slot, State, Value};
use crate::{Error, Id, Identity, Result};

/// One state component or resource. In bevy a resource is a component on an entity of its own,
/// so the same functions serve both.
pub(crate) struct Part {
    pub(crate) type_id: TypeId,
    pub(crate) component: ComponentId,
    pub(crate) fields: Range<u16>,
    /// The entity that holds it, if it is a resource.
    pub(crate) resource_entity: Option<Entity>,
    collect: fn(EntityRef, u16, &mut Vec<Cell>),
    read: for<'w> fn(EntityRef<'w>, u16, Slot) -> Option<Value<'w>>,
    hash: fn(EntityRef, u16, Id, &Schema) -> u64,
    first_misfit: fn(u16, &[Cell]) -> Option<Slot>,
    store: fn(&mut EntityWorldMut, u16, &[Cell]),
}

impl Part {
    pub(crate) fn new<S: State>(world: &mut World, fields: Range<u16>) -> Self {
        let component = world.register_component::<S>();
        Self {
            type_id: TypeId::of::<S>(),
            component,
            fields,
            resource_entity: world.resource_entities().get(component),
            collect: |entity, first, cells| {
                if let Some(state) = entity.get::<S>() {
                    state.visit(first, |slot, value| cells.push((slot, value.into_owned())));
                }
            },
            read: |entity, first, slot| entity.get::<S>()?.read(first, slot),
            hash: |entity, first, id, schema| {
                let mut sum = 0u64;
                if let Some(state) = entity.get::<S>() {
                    state.visit(first, |slot, value| {
                        sum = sum.wrapping_add(schema.address(id, slot).term(&value))
                    });
                }
                sum
            },
            first_misfit: |first, cells| build::<S>(first, cells).err(),
            store: |entity, first, cells| {
                let state =
                    build::<S>(first, cells).expect("cells are checked before they are stored");
                match entity.get_mut::<S>() {
                    Some(mut existing) => *existing = state,
                    None => drop(entity.insert(state)),
                }
            },
        }
    }

    /// The first of `cells` that this part's type cannot hold.
    pub(crate) fn first_misfit(&self, cells: &[Cell]) -> Option<Slot> {
        (self.first_misfit)(self.fields.start, cells)
    }

    /// Gives `entity` this part, with default values where `cells` has none.
    pub(crate) fn store(&self, entity: &mut EntityWorldMut, cells: &[Cell]) {
        (self.store)(entity, self.fields.start, cells);
    }

    /// This part's share of an entity's sorted cells.
    pub(crate) fn share<'a>(&self, cells: &'a [Cell]) -> &'a [Cell] {
        let position = |field| cells.partition_point(|(slot, _)| slot.field < field);
        &cells[position(self.fields.start)..position(self.fields.end)]
    }
}

fn build<S: State>(first: u16, cells: &[Cell]) -> Result<S, Slot> {
    let mut state = S::default();
    let load =
        |(slot, value): &(Slot, Value)| state.load(first, *slot, value).then_some(()).ok_or(*slot);
    cells.iter().try_for_each(load).map(|()| state)
}

/// Everything that a game declared, and so everything that may be in its world.
pub(crate) struct Catalog {
    pub(crate) schema: Arc<Schema>,
    /// In field order.
    pub(crate) parts: Vec<Part>,
    /// Components and resources that are not state: scratch, and the engine's and bevy's own.
    pub(crate) scratch: Vec<ComponentId>,
    /// One for each type of diff.
    pub(crate) queues: Vec<crate::diffs::Queue>,
}

impl Catalog {
    #[inline]
    pub(crate) fn first_field<S: State>(&self) -> u16 {
        match self.parts.iter().find(|part| part.type_id == TypeId::of::<S>()) {
            Some(part) => part.fields.start,
            None => panic!("`{}` is edited, but `Game::rules` does not declare it", S::NAME),
        }
    }

    /// Each part that `entity` may have, with its holder. `None` stands for the entity `world`.
    fn holders<'w>(
        &self,
        world: &'w World,
        entity: Option<Entity>,
    ) -> impl Iterator<Item = (&Part, EntityRef<'w>)> {
        let parts = self
            .parts
            .iter()
            .filter(move |part| part.resource_entity.is_some() == entity.is_none());
        parts.filter_map(move |part| {
            Some((part, world.get_entity(entity.or(part.resource_entity)?).ok()?))
        })
    }

    /// Replaces `cells` with an entity's values, in slot order.
    pub(crate) fn collect(&self, world: &World, entity: Option<Entity>, cells: &mut Vec<Cell>) {
        cells.clear();
        for (part, holder) in self.holders(world, entity) {
            (part.collect)(holder, part.fields.start, cells);
        }
    }

    pub(crate) fn part_of(&self, field: u16) -> &Part {
        &self.parts[self.parts.partition_point(|part| part.fields.end <= field)]
    }

    /// One of an entity's values.
    pub(crate) fn read<'w>(
        &self,
        world: &'w World,
        entity: Option<Entity>,
        slot: Slot,
    ) -> Option<Value<'w>> {
        let part = self.part_of(slot.field);
        let holder = world.get_entity(entity.xor(part.resource_entity)?).ok()?;
        (part.read)(holder, part.fields.start, slot)
    }

    /// The sum of the hash terms of an entity's values.
    pub(crate) fn hash(&self, world: &World, id: Id, entity: Option<Entity>) -> u64 {
        let terms = self.holders(world, entity);
        terms.fold(0, |sum, (part, holder)| {
            sum.wrapping_add((part.hash)(holder, part.fields.start, id, &self.schema))
        })
    }

    /// Fails if the world holds anything that a snapshot would silently lose.
    pub(crate) fn check_complete(&self, world: &World, entities_known: u32) -> Result<()> {
        let identity = world.component_id::<Identity>();
        let is_state = |id| self.parts.iter().any(|part| part.component == id);
        let mut entities_found = 0;
        for archetype in world.archetypes().iter().filter(|archetype| !archetype.is_empty()) {
            let has_identity = identity.is_some_and(|identity| archetype.contains(identity));
            entities_found += if has_identity { archetype.len() } else { 0 };
            for component in archetype.iter_components() {
                let is_resource = world.resource_entities().get(component).is_some();
                let fault = match is_state(component) {
                    true if has_identity || is_resource => continue,
                    true => "is on an entity with no id: spawn through `Setup` or the `Ledger`",
                    false if self.scratch.contains(&component) => continue,
                    false => {
                        "is in the world, but `Game::rules` declares it neither state nor scratch"
                    }
                };
                let name =
                    world.components().get_name(component).map(|name| name.shortname().to_string());
                return Err(Error::broken_game(format!("`{}` {fault}", name.unwrap_or_default())));
            }
        }
        if entities_found != entities_known {
            return Err(Error::broken_game("an entity was despawned without `Ledger::remove`"));
        }
        Ok(())
    }
}
