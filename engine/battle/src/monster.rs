//! A monster's state, and what its kind has in common.

use tickwright_core::{bevy_ecs::component::Mutable, prelude::*};

use crate::{formula::Formula, sites::Arms, skills::heal::Heal};

/// All of one monster's state. It is one component because spawning and despawning cost by the
/// component, and they are much of a short battle's time.
#[derive(Component, Default)]
pub(crate) struct Monster {
    /// Its [`Species`].
    pub(crate) monster: u32,
    pub(crate) team: u32,
    /// Wide, because a merge passes through the sum of a whole army's blows.
    pub(crate) hp: i64,
    pub(crate) max_hp: i32,
    pub(crate) x: i32,
    pub(crate) y: i32,
    pub(crate) z: i32,
}

state!(Monster { monster, team, hp, max_hp, x, y, z });

/// All monsters have the same components, so bevy keeps them in one table. Reading its columns as
/// slices is several times faster than looking entities up.
#[inline(always)]
fn only_table<T, E: std::fmt::Debug>(tables: Result<impl Iterator<Item = T>, E>) -> Option<T> {
    let mut tables = tables.expect("monsters are stored in tables");
    let table = tables.next();
    debug_assert!(tables.next().is_none(), "monsters differ in their components");
    table
}

/// The columns of the table that holds every `C`.
pub(crate) type Table<'a, C> = (&'a [Identity], &'a [C]);

#[inline(always)]
pub(crate) fn table<'w, C: Component>(query: Query<'w, '_, (&Identity, &C)>) -> Table<'w, C> {
    only_table(query.contiguous_iter_inner()).unwrap_or_default()
}

/// The same, for the ledger to edit.
#[inline(always)]
pub(crate) fn with_table<C: Component<Mutability = Mutable>>(
    query: Query<(&Identity, &mut C)>,
    work: impl FnOnce(&[Identity], &mut [C]),
) {
    let mut table = only_table(query.contiguous_iter_inner());
    let (identities, components) = match &mut table {
        Some((identities, components)) => (*identities, components.bypass_change_detection()),
        None => Default::default(),
    };
    work(identities, components);
}

impl Monster {
    /// `floor(100 * hp / max_hp)`, which is what "weakest" compares.
    #[inline]
    pub(crate) fn hp_percent(&self) -> u32 {
        if self.hp >= self.max_hp.into() {
            100
        } else {
            (100 * self.hp.max(0) / i64::from(self.max_hp.max(1))) as u32
        }
    }
}

/// One entry of a scenario's `monsters`. These are rules, not state.
#[derive(Debug)]
pub(crate) struct Species {
    pub(crate) name: String,
    pub(crate) hp: i32,
    pub(crate) armor: i32,
    pub(crate) regen: i32,
    pub(crate) speed: i32,
    pub(crate) melee: Option<Weapon>,
    pub(crate) ranged: Option<Weapon>,
    /// Which of the two it has.
    pub(crate) arms: Arms,
    pub(crate) heal: Option<Heal>,
}

#[derive(Debug)]
pub(crate) struct Weapon {
    pub(crate) name: String,
    /// One for each attack.
    pub(crate) bonuses: Vec<i32>,
    pub(crate) damage: Formula,
}
