//! The state, the diffs that change it, and the last two stages.

use tickwright_core::prelude::*;

use crate::{merge::DEATH, monster::Table, reach::Point};

/// All of one creature's state. The first seven fields are named as under the graph rules, so that
/// one picture serves both.
#[derive(Component, Default)]
pub(super) struct Fighter {
    pub(super) monster: u32,
    pub(super) team: u32,
    pub(super) hp: i64,
    pub(super) max_hp: i32,
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) z: i32,
    pub(super) initiative: i32,
    /// The roll that settles a tie of initiative.
    pub(super) tiebreak: u16,
    /// A [`Condition`].
    pub(super) condition: u8,
    /// It has charged since its turn began.
    pub(super) charging: bool,
    /// Its regeneration does not work in its next turn.
    pub(super) suppressed: bool,
    /// What is left of each limited skill or pool.
    pub(super) uses: List<u16>,
    /// The round from which each skill or pool that recharges can be used.
    pub(super) ready: List<i64>,
}

state!(Fighter {
    monster,
    team,
    hp,
    max_hp,
    x,
    y,
    z,
    initiative,
    tiebreak,
    condition,
    charging,
    suppressed,
    uses,
    ready,
});

#[derive(Resource, Default)]
pub(super) struct Score {
    /// The rounds played.
    pub(super) round: i64,
    /// What each team has dealt to its enemies.
    pub(super) damage: List<i64>,
}

state!(Score { round, damage });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Condition {
    Standing,
    Dying,
    Stable,
    Dead,
}

impl Condition {
    pub(super) const LABELS: [&str; 4] = ["standing", "dying", "stable", "dead"];

    #[inline]
    pub(super) fn from_code(code: u8) -> Self {
        match code {
            0 => Self::Standing,
            1 => Self::Dying,
            2 => Self::Stable,
            _ => Self::Dead,
        }
    }
}

/// One thing that happened to one creature, as the values that it left.
pub(super) struct Effect {
    /// The creature's row in its table.
    pub(super) row: u32,
    pub(super) change: Change,
}

/// Without the row, which follows storage.
impl std::fmt::Debug for Effect {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.change.fmt(f)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    /// A miss, which the log must show.
    Nothing,
    Initiative {
        total: i32,
        tiebreak: u16,
    },
    Place {
        at: Point,
        charging: bool,
    },
    Recover,
    Health {
        hp: i64,
        condition: Condition,
        suppressed: bool,
    },
    Spend {
        counter: Option<u8>,
        timer: Option<u8>,
        ready: i64,
    },
    /// These two are the world's, and have no row.
    Round,
    Dealt {
        team: u32,
        damage: i64,
    },
}

pub(super) fn merge(
    effects: &mut Diffs<Effect>,
    ledger: &mut Ledger,
    score: &mut Score,
    identities: &[Identity],
    fighters: &mut [Fighter],
) {
    if fighters.is_empty() {
        return effects.merge(|_, _| {});
    }
    // One thread emitted them in the order of play, so storage has no part in their order.
    effects.merge(
        #[inline(always)]
        |&Effect { row, change }, cause| match change {
            Change::Round => ledger.edit(Id::WORLD, score, cause, |score| {
                score.round = score.round.saturating_add(1);
            }),
            Change::Dealt { team, damage } => ledger.edit(Id::WORLD, score, cause, |score| {
                if let Some(&before) = score.damage.get(team as usize) {
                    score.damage.set(team as usize, before.saturating_add(damage));
                }
            }),
            _ => {
                let (id, fighter) = (identities[row as usize].id, &mut fighters[row as usize]);
                ledger.edit(id, fighter, cause, |fighter| fighter.apply(change));
            }
        },
    );
}

impl Fighter {
    #[inline(always)]
    fn apply(&mut self, change: Change) {
        match change {
            Change::Nothing | Change::Round | Change::Dealt { .. } => {}
            Change::Initiative { total, tiebreak } => {
                (self.initiative, self.tiebreak) = (total, tiebreak);
            }
            Change::Place { at, charging } => {
                ([self.x, self.y, self.z], self.charging) = (at, charging)
            }
            Change::Recover => self.charging = false,
            Change::Health { hp, condition, suppressed } => {
                (self.hp, self.condition, self.suppressed) = (hp, condition as u8, suppressed);
            }
            Change::Spend { counter, timer, ready } => {
                if let Some(counter) = counter.map(usize::from) {
                    self.uses.set(counter, self.uses[counter] - 1);
                }
                timer.into_iter().for_each(|timer| self.ready.set(timer.into(), ready));
            }
        }
    }
}

pub(super) fn filter_dead((identities, fighters): Table<Fighter>, ledger: &mut Ledger) {
    let (mut first_team, mut last_team) = (u32::MAX, 0);
    for (&Identity { id, .. }, fighter) in identities.iter().zip(fighters) {
        match Condition::from_code(fighter.condition) {
            Condition::Dead => ledger.remove(id, Cause::new(id, DEATH)),
            Condition::Standing => {
                (first_team, last_team) =
                    (first_team.min(fighter.team), last_team.max(fighter.team));
            }
            Condition::Dying | Condition::Stable => {}
        }
    }
    crate::merge::judge(ledger, first_team, last_team);
}
