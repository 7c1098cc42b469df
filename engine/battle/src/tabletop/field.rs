//! The working copy that a round is played on, and the first two stages, which prepare it.

use std::sync::Arc;

use tickwright_core::prelude::*;

use super::{
    Tabletop,
    geometry::FEET_MAX,
    index::{ID_BITS, Index},
    profile::{Profile, Words},
    search::{Key, Search},
    state::{Change, Condition, Effect, Fighter, Score},
};
use crate::{Tactics, monster::Table, reach::Point};

pub(super) const INITIATIVE: Skill = Skill::new("initiative");
const TIEBREAK_SIDES: u32 = 1000;
/// Trees are sorted anew this often. In between they only get slower.
const TICKS_PER_ARRANGEMENT: u64 = 8;
/// A battle of this many has more to lose by that than by sorting at every tick.
const ARMY_MIN: usize = 1000;
/// A poke may set any hp. Within this, sums of hp and damage cannot overflow.
const HP_LIMIT: i64 = 1 << 48;

#[derive(Clone, Copy)]
pub(super) struct Unit {
    pub(super) identity: Identity,
    pub(super) at: Point,
    pub(super) hp: i64,
    pub(super) max_hp: i32,
    pub(super) hp_percent: u32,
    pub(super) species: u32,
    pub(super) team: u32,
    pub(super) row: u32,
    pub(super) condition: Condition,
    pub(super) is_charging: bool,
    pub(super) is_suppressed: bool,
    is_curable: bool,
    /// Where its team's [`Index`] has it.
    pub(super) place: u32,

    // The rest lasts for one round.
    pub(super) is_flat_footed: bool,
    pub(super) has_reacted: bool,
    /// How many more can strike it.
    pub(super) room: u16,
    last_striker: Id,
    pub(super) attacks_taken: u32,
}

impl Unit {
    const GONE: Self = Self {
        identity: Identity::WORLD,
        at: [0; 3],
        hp: 0,
        max_hp: 1,
        hp_percent: 0,
        species: 0,
        team: 0,
        row: 0,
        condition: Condition::Dead,
        is_charging: false,
        is_suppressed: false,
        is_curable: false,
        place: 0,
        is_flat_footed: false,
        has_reacted: false,
        room: 0,
        last_striker: Id::WORLD,
        attacks_taken: 0,
    };

    #[inline]
    pub(super) fn is_standing(&self) -> bool {
        self.condition == Condition::Standing
    }

    /// Its share of its hp as a healer sees it, to whom those past help are whole.
    #[inline]
    pub(super) fn need(&self) -> u32 {
        if self.is_curable { self.hp_percent } else { 100 }
    }

    #[inline]
    pub(super) fn effect(&self, change: Change) -> Effect {
        Effect { row: self.row, change }
    }

    #[inline]
    fn set_hp(&mut self, hp: i64) {
        let max_hp = i64::from(self.max_hp);
        self.hp = hp.clamp(-HP_LIMIT, HP_LIMIT);
        self.hp_percent = if hp >= max_hp { 100 } else { (100 * hp.max(0) / max_hp) as u32 };
    }
}

#[derive(Resource)]
pub(super) struct Field {
    pub(super) rules: Arc<Tabletop>,
    pub(super) ground: Ground,
    /// The order of play, as keys that end with the id. It is kept from round to round.
    pub(super) order: Vec<u64>,
}

/// Everything that a turn changes.
pub(super) struct Ground {
    /// By id.
    pub(super) units: Vec<Unit>,
    teams: Vec<Index>,
    /// By team.
    pub(super) standing: Vec<u32>,
    pub(super) dealt: Vec<i64>,
    /// Those whom a skill is about to touch.
    pub(super) caught: Vec<u32>,
    /// Whether any search of this battle goes by hp, and by attacks taken. If none does, the trees
    /// need not hear of those.
    ranks_by_hp: bool,
    ranks_by_attacks: bool,
}

impl Field {
    pub(super) fn new(rules: Arc<Tabletop>, count: u32) -> Self {
        let teams = rules.tactics.len();
        let ground = Ground {
            units: vec![Unit::GONE; count as usize],
            teams: (0..teams).map(|_| Index::default()).collect(),
            standing: vec![0; teams],
            dealt: vec![0; teams],
            caught: Vec::new(),
            ranks_by_hp: rules.profiles.iter().any(|profile| !profile.heals.is_empty())
                || rules
                    .tactics
                    .iter()
                    .any(|it| matches!(it, Tactics::Weakest | Tactics::Strongest)),
            ranks_by_attacks: rules.tactics.contains(&Tactics::Spread),
        };
        Self { rules, ground, order: Vec::new() }
    }

    /// Rolls everybody's initiative, and sorts them by it.
    pub(super) fn roll_initiative(&mut self, tick: &Tick, effects: &mut Diffs<Effect>) {
        self.order.clear();
        for unit in self.ground.units.iter().filter(|unit| unit.condition != Condition::Dead) {
            let bonus = self.rules.profiles[unit.species as usize].initiative;
            let mut action = effects.act(tick, &unit.identity, INITIATIVE);
            let total = action.roll(20) as i32 + bonus;
            let tiebreak = action.roll(TIEBREAK_SIDES) as u16;
            action.note("bonus", bonus.into());
            action.emit(unit.effect(Change::Initiative { total, tiebreak }));
            self.order.push(place_in_order(total, bonus, tiebreak, unit.identity.id));
        }
        self.order.sort_unstable();
    }
}

/// The highest total is first, then the highest bonus, then the highest roll-off.
#[inline]
fn place_in_order(total: i32, bonus: i32, tiebreak: u16, id: Id) -> u64 {
    let falling = |number: i32| (2047 - number.clamp(-2048, 2047)) as u64;
    let rank = falling(total) << 28 | falling(bonus) << 16 | u64::from(!tiebreak);
    rank << ID_BITS | u64::from(id.number())
}

#[inline]
pub(super) fn id_in(key: u64) -> usize {
    (key % (1 << ID_BITS)) as usize
}

/// Stage 1: who is where.
pub(super) fn survey(
    tick: &Tick,
    score: &Score,
    (identities, fighters): Table<Fighter>,
    field: &mut Field,
) {
    let Field { rules, ground: Ground { units, teams, standing, .. }, .. } = field;
    let rearranges = tick.is_fresh()
        || fighters.len() >= ARMY_MIN
        || tick.number().is_multiple_of(TICKS_PER_ARRANGEMENT);
    if tick.is_fresh() {
        units.iter_mut().for_each(|unit| unit.condition = Condition::Dead);
    }
    standing.fill(0);
    let is_listed_anew = |team: &Index| rearranges || !team.has_tree();
    teams.iter_mut().filter(|team| is_listed_anew(team)).for_each(|team| team.members.clear());
    for ((&identity, fighter), row) in identities.iter().zip(fighters).zip(0..) {
        // Only a poke makes a creature of no kind or team. It takes no part.
        let (Some(profile), Some(team), Some(unit)) = (
            rules.profiles.get(fighter.monster as usize),
            teams.get_mut(fighter.team as usize),
            units.get_mut(identity.id.number() as usize),
        ) else {
            continue;
        };
        let confined = |feet: i32| feet.clamp(-FEET_MAX, FEET_MAX);
        *unit = Unit {
            identity,
            at: [confined(fighter.x), confined(fighter.y), confined(fighter.z)],
            max_hp: fighter.max_hp.max(1),
            species: fighter.monster,
            team: fighter.team,
            row,
            condition: Condition::from_code(fighter.condition),
            is_charging: fighter.charging,
            is_suppressed: fighter.suppressed,
            is_curable: !profile.immune.meets(Words::HEALING),
            is_flat_footed: score.round == 0,
            room: profile.room,
            ..Unit::GONE
        };
        unit.set_hp(fighter.hp);
        standing[fighter.team as usize] += u32::from(unit.is_standing());
        if is_listed_anew(team) {
            team.members.push(identity.id.number());
        }
    }
    for team in teams {
        if rearranges {
            team.arrange(units);
        }
        team.refit(units);
    }
}

/// Stage 2: the order of play. Each creature decides what to do only when its turn comes.
pub(super) fn line_up(
    tick: &Tick,
    score: &Score,
    (_, fighters): Table<Fighter>,
    field: &mut Field,
) {
    let Field { rules, ground, order } = field;
    if !tick.is_fresh() {
        return order.retain(|&key| ground.units[id_in(key)].condition != Condition::Dead);
    }
    order.clear();
    // The first round rolls for it.
    if score.round != 0 {
        let living = ground.units.iter().filter(|unit| unit.condition != Condition::Dead);
        order.extend(living.map(|unit| {
            let Fighter { initiative, tiebreak, .. } = fighters[unit.row as usize];
            let bonus = rules.profiles[unit.species as usize].initiative;
            place_in_order(initiative, bonus, tiebreak, unit.identity.id)
        }));
        order.sort_unstable();
    }
}

impl Ground {
    /// The first enemy of `team` that the search finds.
    #[inline(always)]
    pub(super) fn find_enemy(&mut self, team: u32, search: &Search) -> Option<usize> {
        let mut best = Key::MAX;
        for (index, number) in self.teams.iter_mut().zip(0..u32::MAX) {
            if number != team {
                best = index.search(search, &self.units, best);
            }
        }
        (best != Key::MAX).then(|| id_in(best as u64))
    }

    pub(super) fn find_ally(&mut self, team: u32, search: &Search) -> Option<usize> {
        let best = self.teams[team as usize].search(search, &self.units, Key::MAX);
        (best != Key::MAX).then(|| id_in(best as u64))
    }

    /// Fills `caught` with the living within `feet` of a point, in no certain order.
    pub(super) fn catch(&mut self, from: Point, feet: i64) {
        self.caught.clear();
        for index in &self.teams {
            index.gather(from, feet, &mut self.caught);
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, id: usize, at: Point) {
        let unit = &mut self.units[id];
        unit.at = at;
        self.teams[unit.team as usize].follow(unit);
    }

    /// Counts an attack on a creature. A `striker` takes up room around it, once in its turn.
    #[inline(always)]
    pub(super) fn count_attack(&mut self, id: usize, striker: Option<Id>) {
        let unit = &mut self.units[id];
        unit.attacks_taken += 1;
        let mut is_news = self.ranks_by_attacks;
        if let Some(striker) = striker.filter(|&striker| striker != unit.last_striker) {
            (unit.last_striker, unit.room) = (striker, unit.room.saturating_sub(1));
            is_news |= unit.room == 0;
        }
        if is_news {
            self.teams[unit.team as usize].touch(unit);
        }
    }

    /// Sets a creature's hp, and with them whether it stands, lies or is dead. One that stays down
    /// is left as `if_down`.
    #[inline]
    pub(super) fn set_hp(
        &mut self,
        id: usize,
        profile: &Profile,
        hp: i64,
        if_down: Condition,
    ) -> Effect {
        let unit = &mut self.units[id];
        let (was_standing, before) = (unit.is_standing(), unit.condition);
        let cannot_die = profile.regeneration.is_some() && !unit.is_suppressed;
        unit.set_hp(hp);
        unit.condition = match hp {
            1.. => Condition::Standing,
            _ if hp > -profile.constitution && profile.has_ferocity => Condition::Standing,
            _ if hp > -profile.constitution || cannot_die => if_down,
            _ => Condition::Dead,
        };
        let standing = &mut self.standing[unit.team as usize];
        *standing = *standing + u32::from(unit.is_standing()) - u32::from(was_standing);
        if self.ranks_by_hp || unit.condition != before {
            self.teams[unit.team as usize].touch(unit);
        }
        let Unit { hp, condition, is_suppressed: suppressed, .. } = *unit;
        unit.effect(Change::Health { hp, condition, suppressed })
    }
}
