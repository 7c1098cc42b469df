//! Stages 4 and 5: apply every effect at once, then bury the dead.

use tickwright_core::prelude::*;

use crate::{
    monster::{Monster, Table, table, with_table},
    roster::Unit,
};

pub(crate) const CAP: Skill = Skill::new("cap");
pub(crate) const DEATH: Skill = Skill::new("death");

/// The diff that every skill produces. Effects are sums, so their order cannot matter.
pub(crate) struct Effect {
    /// The target's row.
    row: u32,
    change: Sum,
}

/// Without the row, which follows storage.
impl std::fmt::Debug for Effect {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.change.fmt(f)
    }
}

#[derive(Clone, Copy, Debug)]
enum Sum {
    Hp(i64),
    Step([i32; 2]),
}

impl Effect {
    #[inline]
    pub(crate) fn hp(target: &Unit, change: i64) -> Self {
        Self { row: target.row, change: Sum::Hp(change) }
    }

    #[inline]
    pub(crate) fn step(mover: &Unit, step: [i32; 2]) -> Self {
        Self { row: mover.row, change: Sum::Step(step) }
    }
}

pub(crate) fn merge(
    mut effects: ResMut<Diffs<Effect>>,
    mut ledger: ResMut<Ledger>,
    monsters: Query<(&Identity, &mut Monster)>,
) {
    with_table(monsters, |identities, monsters| {
        apply(&mut effects, &mut ledger, identities, monsters)
    });
}

#[inline]
pub(crate) fn apply(
    effects: &mut Diffs<Effect>,
    ledger: &mut Ledger,
    identities: &[Identity],
    monsters: &mut [Monster],
) {
    effects.merge(
        #[inline(always)]
        |&Effect { row, change }, cause| {
            let (id, monster) = (identities[row as usize].id, &mut monsters[row as usize]);
            match change {
                Sum::Hp(hp) => ledger.edit(id, monster, cause, |monster| monster.hp += hp),
                Sum::Step([x, y]) => ledger.edit(id, monster, cause, |monster| {
                    monster.x += x;
                    monster.y += y;
                }),
            }
        },
    );
    // The cap comes last, so regeneration offsets damage even at full hp.
    for (&Identity { id, .. }, monster) in identities.iter().zip(monsters) {
        if monster.hp > monster.max_hp.into() {
            ledger.edit(id, monster, Cause::new(id, CAP), |monster| {
                monster.hp = monster.max_hp.into()
            });
        }
    }
}

pub(crate) fn filter_dead(monsters: Query<(&Identity, &Monster)>, ledger: ResMut<Ledger>) {
    bury(table(monsters), ledger.into_inner());
}

#[inline]
pub(crate) fn bury((identities, monsters): Table<Monster>, ledger: &mut Ledger) {
    let (mut first_team, mut last_team) = (u32::MAX, 0);
    for (&Identity { id, .. }, monster) in identities.iter().zip(monsters) {
        if monster.hp <= 0 {
            ledger.remove(id, Cause::new(id, DEATH));
        } else {
            (first_team, last_team) = (first_team.min(monster.team), last_team.max(monster.team));
        }
    }
    judge(ledger, first_team, last_team);
}

/// Given the lowest and the highest team that has anybody standing.
#[inline]
pub(crate) fn judge(ledger: &mut Ledger, first_team: u32, last_team: u32) {
    if first_team == last_team {
        ledger.finish(Outcome::win(first_team, "last team standing"));
    } else if first_team > last_team {
        ledger.finish(Outcome::draw("nobody left standing"));
    }
}
