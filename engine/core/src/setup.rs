//! Where a game creates tick 0.

use bevy_ecs::{bundle::NoBundleEffect, prelude::*};

use crate::{Dice, Id, Identity, Ledger, Skill, SpawnKey, State, dice::TickKey};

/// The builder that [`Game::spawn`](crate::Game::spawn) fills. Ids are given in spawn order.
pub struct Setup<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) key: TickKey,
    /// By id; entered in the ledger at the end, which spares a look-up for each.
    pub(crate) spawned: &'a mut Vec<Entity>,
}

impl Setup<'_> {
    /// Adds one entity.
    pub fn spawn(&mut self, key: SpawnKey, components: impl Bundle) -> Id {
        let id = Id::new(self.spawned.len() as u32);
        self.spawned.push(self.world.spawn((Identity { id, key }, components)).id());
        id
    }

    /// Adds many entities of one shape, faster than one by one.
    pub fn spawn_all<B: Bundle<Effect: NoBundleEffect>>(
        &mut self,
        entities: impl IntoIterator<Item = (SpawnKey, B)>,
    ) {
        let numbered = entities.into_iter().zip(self.spawned.len() as u32..);
        let bundles = numbered
            .map(|((key, components), number)| (Identity { id: Id::new(number), key }, components));
        self.spawned.extend(self.world.spawn_batch(bundles));
    }

    /// A state resource, which holds its default so far.
    ///
    /// # Panics
    /// If [`Game::rules`](crate::Game::rules) does not declare it.
    pub fn resource<R: State + Resource>(&mut self) -> &mut R {
        self.world.resource_mut::<R>().into_inner()
    }

    /// The stream keyed by (seed, tick 0, `key`, `purpose`), for a random start.
    pub fn dice(&self, key: SpawnKey, purpose: Skill) -> Dice {
        self.key.dice(key, purpose)
    }

    pub(crate) fn finish(self) {
        let ledger = self.world.resource_mut::<Ledger>().into_inner();
        for entity in self.spawned.drain(..) {
            let id = ledger.issue_id();
            ledger.directory.insert(id, entity);
        }
    }
}
