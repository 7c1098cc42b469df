//! What the creatures of one kind have in common. These are rules, not state.

use crate::{formula::Formula, scenario::SaveKind};

/// A set of the scenario's words for kinds of damage and of creature, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Words(pub(super) u64);

impl Words {
    pub(super) const NONE: Self = Self(0);
    /// Every blow that is not pure energy has this kind.
    pub(super) const WEAPON: Self = Self(1);
    /// What a creature is immune to if it takes no critical hits.
    pub(super) const CRITICAL: Self = Self(2);
    /// What a creature is immune to if no skill can heal it.
    pub(super) const HEALING: Self = Self(4);

    #[inline]
    pub(super) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub(super) fn holds(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

#[derive(Debug)]
pub(super) struct Profile {
    pub(super) initiative: i32,
    pub(super) armor: i64,
    pub(super) touch_armor: i64,
    /// What it loses of its armor while flat-footed.
    pub(super) dexterity_bonus: i64,
    /// By [`SaveKind`].
    pub(super) saves: [i64; 3],
    pub(super) spell_resistance: i64,
    pub(super) reductions: Vec<Protection>,
    pub(super) resistances: Vec<(Words, i64)>,
    pub(super) immune: Words,
    pub(super) vulnerable: Words,
    pub(super) fast_healing: i64,
    pub(super) regeneration: Option<Protection>,
    pub(super) constitution: i64,
    pub(super) has_ferocity: bool,
    pub(super) has_evasion: bool,
    pub(super) traits: Words,
    pub(super) favored: Vec<(Words, i64)>,
    /// The faster of walking and flying.
    pub(super) speed: i64,
    pub(super) fly_speed: i64,
    /// The height that it keeps when it fights from the air. 0 for one that never does.
    pub(super) altitude: i64,
    /// How far above itself it can do harm.
    pub(super) ceiling: i64,
    pub(super) reach: i64,
    /// How many can strike it in a round.
    pub(super) room: u16,
    pub(super) prefers_range: bool,
    pub(super) has_pounce: bool,
    /// Those of a full attack. A single attack is the first one's first.
    pub(super) melee: Vec<Weapon>,
    pub(super) ranged: Option<Weapon>,
    pub(super) heals: Vec<Heal>,
    pub(super) blasts: Vec<Blast>,
    /// Each counter at the start.
    pub(super) uses: Vec<u16>,
    pub(super) timer_count: usize,
}

/// Damage reduction or regeneration.
#[derive(Debug)]
pub(super) struct Protection {
    pub(super) amount: i64,
    /// Damage overcomes it if it has all the kinds of any one of these.
    pub(super) unless: Vec<Words>,
}

impl Protection {
    #[inline]
    pub(super) fn yields_to(&self, kinds: Words) -> bool {
        self.unless.iter().any(|&needed| kinds.holds(needed))
    }
}

#[derive(Debug)]
pub(super) struct Weapon {
    pub(super) name: String,
    pub(super) bonuses: Vec<i64>,
    pub(super) damage: Formula,
    pub(super) kinds: Words,
    /// Further kinds that it has against damage reduction alone.
    pub(super) overcomes: Words,
    pub(super) threat: u32,
    pub(super) multiplier: u32,
    pub(super) is_touch: bool,
    pub(super) increment: i64,
    pub(super) range: i64,
    pub(super) extras: Vec<Harm>,
}

/// Damage of some kinds, perhaps only to creatures with some traits.
#[derive(Debug)]
pub(super) struct Harm {
    pub(super) damage: Formula,
    pub(super) kinds: Words,
    pub(super) only: Words,
}

/// What every skill has.
#[derive(Debug)]
pub(super) struct Power {
    pub(super) name: String,
    pub(super) range: i64,
    /// Its place in the creature's `uses`.
    pub(super) counter: Option<u8>,
    /// Its place in the creature's `ready`, and the rounds that it takes.
    pub(super) timer: Option<(u8, Formula)>,
}

#[derive(Debug)]
pub(super) struct Heal {
    pub(super) power: Power,
    pub(super) amount: Formula,
    pub(super) targets: usize,
    pub(super) below: u32,
}

/// A skill that does damage.
#[derive(Debug)]
pub(super) struct Blast {
    pub(super) power: Power,
    pub(super) harm: Harm,
    pub(super) shape: Shape,
    pub(super) touch: Option<i64>,
    pub(super) caster_level: Option<i64>,
    pub(super) save: Option<Save>,
    /// The [`species_bit`] of each species that it can hurt.
    pub(super) victims: u16,
}

impl Blast {
    #[inline]
    pub(super) fn can_hurt(&self, defender: &Profile) -> bool {
        defender.traits.holds(self.harm.only)
            && self.caster_level.is_none_or(|level| level + 20 >= defender.spell_resistance)
            && defender.soak(mean(self.harm.damage), self.harm.kinds, Words::NONE).0 > 0
    }
}

/// Species share bits, so a set of them tells for certain only who is not in it.
#[inline(always)]
pub(super) fn species_bit(species: u32) -> u16 {
    1 << (species % u16::BITS)
}

/// The length of a cone or a line is its skill's range.
#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    Single,
    /// Of this radius, around its target.
    Burst(i64),
    /// A burst around its user.
    Aura,
    Cone,
    Line,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Save {
    pub(super) kind: SaveKind,
    pub(super) dc: i64,
    pub(super) negates: bool,
}

impl Profile {
    /// What is left of some damage, and the defence that changed it.
    #[inline]
    pub(super) fn soak(&self, damage: i64, kinds: Words, overcomes: Words) -> (i64, &'static str) {
        if kinds.meets(self.immune) {
            return (0, "immunity");
        }
        let (mut stopped, mut defence) = (0, "vulnerability");
        if kinds.meets(Words::WEAPON) {
            let kinds = Words(kinds.0 | overcomes.0);
            for reduction in &self.reductions {
                if reduction.amount > stopped && !reduction.yields_to(kinds) {
                    (stopped, defence) = (reduction.amount, "damage reduction");
                }
            }
        }
        for &(kind, amount) in &self.resistances {
            if amount > stopped && kinds.meets(kind) {
                (stopped, defence) = (amount, "resistance");
            }
        }
        let added = if kinds.meets(self.vulnerable) { damage / 2 } else { 0 };
        ((damage + added - stopped).max(0), defence)
    }

    /// What is left of some damage after a successful save.
    pub(super) fn after_save(&self, save: Save, damage: i64) -> i64 {
        let evades = self.has_evasion && matches!(save.kind, SaveKind::Reflex);
        if save.negates || evades { 0 } else { damage / 2 }
    }

    /// What it adds to attack and damage against a creature with these traits.
    #[inline]
    pub(super) fn favor(&self, traits: Words) -> i64 {
        let fitting = self.favored.iter().filter(|(wanted, _)| traits.holds(*wanted));
        fitting.map(|(_, bonus)| *bonus).max().unwrap_or(0)
    }
}

/// The mean of a formula, rounded down.
pub(super) fn mean(formula: Formula) -> i64 {
    (i64::from(formula.count) * (i64::from(formula.sides) + 1) / 2 + i64::from(formula.bonus))
        .max(1)
}

/// Whether a d20 reaches `goal`. A 1 never does, and a 20 always.
#[inline]
pub(super) fn succeeds(d20: u32, bonus: i64, goal: i64) -> bool {
    i64::from(d20) >= (goal - bonus).clamp(2, 20)
}

/// On how many of a d20's faces it [`succeeds`].
pub(super) fn chances(bonus: i64, goal: i64) -> i64 {
    21 - (goal - bonus).clamp(2, 20)
}
