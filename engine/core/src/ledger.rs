//! The one door through which state changes.

use std::{mem, sync::Arc};

use bevy_ecs::{component::Mutable, prelude::*, query::QueryFilter, world::CommandQueue};

use crate::{
    Cause, Id, Identity, Outcome, SpawnKey, State, Tracking,
    books::Books,
    directory::Directory,
    hash,
    shortcuts::Handle,
    state::{Catalog, Row, changed_cells},
};

/// The resource through which the last two stages change the state. It measures what each edit
/// did, so a field's recorded causes always add up to its change, and untouched entities cost
/// nothing.
///
/// A write that goes around it is found when a recording or a verification next recomputes the hash.
#[derive(Resource)]
pub struct Ledger {
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) directory: Directory,
    pub(crate) next_id: u32,
    pub(crate) outcome: Option<Outcome>,
    pub(crate) books: Books,
    /// Changes of shape need the whole world, so they wait for the tick's end.
    reshapes: CommandQueue,
    removals: Vec<(Id, HeldCause)>,
}

/// A cause that must outlive the diffs it came from.
struct HeldCause(Cause<'static>, Box<[u8]>);

impl HeldCause {
    fn new(cause: Cause) -> Self {
        let Cause { source, target, skill, rolls } = cause;
        Self(Cause { source, target, skill, rolls: &[] }, rolls.into())
    }

    fn get(&self) -> Cause<'_> {
        Cause { rolls: &self.1, ..self.0 }
    }
}

impl Ledger {
    pub(crate) fn new(catalog: Arc<Catalog>) -> Self {
        Self {
            catalog,
            directory: Directory::default(),
            next_id: 0,
            outcome: None,
            books: Books::default(),
            reshapes: CommandQueue::default(),
            removals: Vec::new(),
        }
    }

    /// The bevy entity that a living id has in this world, for use with a `Query`.
    #[inline]
    pub fn entity(&self, id: Id) -> Option<Entity> {
        self.directory.get(id)
    }

    /// The living entities in id order, for the rules in which order shows.
    pub fn entities(&self) -> impl Iterator<Item = (Id, Entity)> {
        self.directory.iter()
    }

    /// Changes `state`, which is a component of the entity `id`, or a resource and [`Id::WORLD`].
    /// The cause is recorded even if nothing changes, so a miss shows in the log.
    #[inline(always)]
    pub fn edit<S: State, R>(
        &mut self,
        id: Id,
        state: &mut S,
        cause: Cause,
        change: impl FnOnce(&mut S) -> R,
    ) -> R {
        let Self { catalog, books, .. } = self;
        if books.tracking == Tracking::Off {
            return change(state);
        }
        books.open(&cause);
        state.watch(
            catalog.first_field::<S>(),
            change,
            #[inline(always)]
            |slot, before, after| {
                books.enter(&catalog.schema, id, slot, before.as_ref(), after.as_ref())
            },
        )
    }

    /// Like [`edit`](Self::edit), for a component that `query` reaches. `None` if the entity is gone,
    /// or has no such component.
    #[inline]
    pub fn edit_in<S: State + Component<Mutability = Mutable>, F: QueryFilter, R>(
        &mut self,
        query: &mut Query<&mut S, F>,
        id: Id,
        cause: Cause,
        change: impl FnOnce(&mut S) -> R,
    ) -> Option<R> {
        let mut state = query.get_mut(self.entity(id)?).ok()?;
        Some(self.edit(id, &mut *state, cause, change))
    }

    /// Adds an entity when this tick ends. Ids follow the order of these calls, so make them in
    /// an order that storage cannot affect, as from
    /// [`Diffs::merge_in_id_order`](crate::Diffs::merge_in_id_order).
    pub fn spawn(&mut self, key: SpawnKey, components: impl Bundle, cause: Cause) -> Id {
        let (id, cause) = (self.issue_id(), HeldCause::new(cause));
        self.reshapes.push(move |world: &mut World| {
            let entity = world.spawn((Identity { id, key }, components)).id();
            let Self { directory, books, .. } = world.resource_mut::<Self>().into_inner();
            directory.insert(id, entity);
            if books.tracking != Tracking::Off {
                books.open(&cause.get());
                books.add_term(hash::entity_term(id, key));
                if books.tracking == Tracking::Causes {
                    books.journal.spawn(id, key);
                }
                enter_reshape(world, id, entity, &[]);
            }
        });
        id
    }

    /// Adds components to an entity or takes them away, when this tick ends.
    pub fn reshape(
        &mut self,
        id: Id,
        cause: Cause,
        change: impl FnOnce(&mut EntityWorldMut) + Send + 'static,
    ) {
        let cause = HeldCause::new(cause);
        self.reshapes.push(move |world: &mut World| {
            let ledger = world.resource::<Self>();
            let Some(entity) = ledger.entity(id) else { return };
            if ledger.books.tracking == Tracking::Off {
                return change(&mut world.entity_mut(entity));
            }
            let mut before = Vec::new();
            ledger.catalog.collect(world, Some(entity), &mut before);
            change(&mut world.entity_mut(entity));
            world.resource_mut::<Self>().books.open(&cause.get());
            enter_reshape(world, id, entity, &before);
        });
    }

    /// Removes an entity for good when this tick ends. Removing it twice is harmless.
    #[inline]
    pub fn remove(&mut self, id: Id, cause: Cause) {
        self.removals.push((id, HeldCause::new(cause)));
    }

    /// Ends the run when this tick ends.
    pub fn finish(&mut self, outcome: Outcome) {
        self.outcome = Some(outcome);
    }

    #[inline]
    pub(crate) fn issue_id(&mut self) -> Id {
        let id = Id::new(self.next_id);
        assert!(id != Id::WORLD, "a run has spawned 2³² entities, and has no ids left");
        self.next_id += 1;
        id
    }

    pub(crate) fn has_pending(&self) -> bool {
        !(self.removals.is_empty() && self.reshapes.is_empty())
    }

    /// The entities that this tick has asked to remove.
    pub(crate) fn removals(&self) -> impl Iterator<Item = Id> {
        self.removals.iter().map(|(id, _)| *id)
    }

    /// Whether this tick has asked to spawn or reshape any.
    pub(crate) fn has_reshapes(&self) -> bool {
        !self.reshapes.is_empty()
    }

    /// Carries out the tick's spawns and reshapes, and then its removals.
    pub(crate) fn settle(world: &mut World, handle: &Handle<Self>, gone: &mut Vec<Entity>) {
        let mut ledger = handle.get(world);
        if !ledger.reshapes.is_empty() {
            let mut reshapes = mem::take(&mut ledger.reshapes);
            reshapes.apply(world);
            ledger = handle.get(world);
            ledger.reshapes = reshapes;
        }
        let Self { removals, directory, books, .. } = ledger;
        for (id, cause) in removals.drain(..) {
            let Some(entity) = directory.remove(id) else { continue };
            gone.push(entity);
            if books.tracking == Tracking::Causes {
                books.open(&cause.get());
                books.journal.remove(id);
            }
        }
        if books.tracking != Tracking::Off {
            let catalog = &world.resource::<Self>().catalog;
            let lost = gone
                .iter()
                .fold(0u64, |sum, &entity| sum.wrapping_add(entity_hash(world, catalog, entity)));
            handle.get(world).books.add_term(lost.wrapping_neg());
        }
        for entity in gone.drain(..) {
            world.despawn(entity);
        }
    }

    /// Shows each entity of `world` in id order, and the resources last.
    pub(crate) fn for_each_row(&self, world: &World, mut visit: impl FnMut(Id, &Row)) {
        let mut row = Row::default();
        let entities = self.directory.iter().map(|(id, entity)| (id, Some(entity)));
        for (id, entity) in entities.chain([(Id::WORLD, None)]) {
            row.key = entity.and_then(|entity| world.get(entity)).unwrap_or(&Identity::WORLD).key;
            self.catalog.collect(world, entity, &mut row.cells);
            visit(id, &row);
        }
    }

    /// The sum of every entity's terms, from the world itself.
    pub(crate) fn recompute_entity_hash(&self, world: &World) -> u64 {
        let entities =
            self.directory.iter().map(|(_, entity)| entity_hash(world, &self.catalog, entity));
        entities.fold(self.catalog.hash(world, Id::WORLD, None), u64::wrapping_add)
    }
}

fn entity_hash(world: &World, catalog: &Catalog, entity: Entity) -> u64 {
    world.get::<Identity>(entity).map_or(0, |&Identity { id, key }| {
        catalog.hash(world, id, Some(entity)).wrapping_add(hash::entity_term(id, key))
    })
}

/// Enters how an entity's values differ from `before`.
fn enter_reshape(world: &mut World, id: Id, entity: Entity, before: &[crate::state::Cell]) {
    let mut after = Vec::new();
    world.resource::<Ledger>().catalog.collect(world, Some(entity), &mut after);
    let Ledger { catalog, books, .. } = world.resource_mut::<Ledger>().into_inner();
    for (slot, before, after) in changed_cells(before, &after) {
        books.enter(&catalog.schema, id, slot, before, after);
    }
}
