//! Stages 4 and 5: apply every effect at once, then bury the dead.

use tickwright_core::prelude::*;

use crate::monster::Monster;

pub(crate) const CAP: Skill = Skill::new("cap");
pub(crate) const DEATH: Skill = Skill::new("death");

/// The diff that every skill produces. Effects are sums, so their order cannot matter.
pub(crate) struct Effect {
    target: Id,
    hp: i64,
    step: [i32; 2],
}

impl Effect {
    #[inline]
    pub(crate) fn hp(target: Id, change: i64) -> Self {
        Self { target, hp: change, step: [0, 0] }
    }

    #[inline]
    pub(crate) fn step(target: Id, step: [i32; 2]) -> Self {
        Self { target, hp: 0, step }
    }
}

pub(crate) fn merge(
    mut effects: ResMut<Diffs<Effect>>,
    ledger: ResMut<Ledger>,
    mut monsters: Query<(&Identity, &mut Monster)>,
) {
    let ledger = ledger.into_inner();
    effects.merge(|effect, cause| {
        let target = ledger.entity(effect.target).and_then(|entity| monsters.get_mut(entity).ok());
        let (_, monster) = target.expect("effects are on monsters that began the tick alive");
        ledger.edit(effect.target, monster.into_inner(), cause, |monster| {
            monster.hp += effect.hp;
            monster.x += effect.step[0];
            monster.y += effect.step[1];
        });
    });
    // The cap comes last, so regeneration offsets damage even at full hp.
    monsters.iter_mut().for_each(|(&Identity { id, .. }, monster)| {
        if monster.hp > monster.max_hp.into() {
            ledger.edit(id, monster.into_inner(), Cause::new(id, CAP), |monster| {
                monster.hp = monster.max_hp.into()
            });
        }
    });
}

pub(crate) fn filter_dead(monsters: Query<(&Identity, &Monster)>, ledger: ResMut<Ledger>) {
    let ledger = ledger.into_inner();
    let (mut first_team, mut last_team) = (u32::MAX, 0);
    monsters.iter().for_each(|(&Identity { id, .. }, monster)| {
        if monster.hp <= 0 {
            ledger.remove(id, Cause::new(id, DEATH));
        } else {
            (first_team, last_team) = (first_team.min(monster.team), last_team.max(monster.team));
        }
    });
    if first_team == last_team {
        ledger.finish(Outcome::win(first_team, "last team standing"));
    } else if first_team > last_team {
        ledger.finish(Outcome::draw("nobody left standing"));
    }
}
