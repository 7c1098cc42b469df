//! From a file's entries to [`Profile`]s, with every fault reported.

mod skills;
mod vocabulary;

use std::ops::RangeInclusive;

use self::vocabulary::Vocabulary;
use super::{
    Tabletop,
    geometry::{EVERYWHERE, FEET_MAX},
    profile::{Harm, Profile, Protection, Weapon, Words, mean, species_bit},
};
use crate::{
    Battle,
    checking::Checker,
    formula::Formula,
    scenario::{BattleFile, MonsterEntry, ProtectionEntry, Style, WeaponEntry},
};

/// Ids must also fit in [`ID_BITS`](super::index::ID_BITS).
const UNITS_MAX: i64 = 100_000;
const TEAMS_MAX: usize = 64;
/// Of weapons, extra dice and reductions.
const LISTED_MAX: usize = 32;
/// With more species, skills are not matched against each: that takes their number squared.
const MATCHED_MAX: usize = 256;
const BONUS: RangeInclusive<i32> = -1000..=1000;
const AMOUNT: RangeInclusive<i32> = 0..=1_000_000;
const FEET: RangeInclusive<i32> = 0..=100_000;

/// `battle` is the file as the graph rules read it, which has checked what the two have in common.
pub(crate) fn check(file: &BattleFile, battle: &Battle, checker: &mut Checker) -> Tabletop {
    check_teams(file, checker);
    let mut reader = Reader { checker, vocabulary: Vocabulary::default() };
    let monsters = || file.monsters.iter().map(|(name, entry)| (format!("monsters.{name}"), entry));
    monsters().for_each(|(path, entry)| reader.learn_words(&path, entry));
    let mut profiles: std::collections::BTreeMap<_, _> =
        monsters().map(|(path, entry)| (path.clone(), reader.profile(&path, entry))).collect();
    let used = battle
        .species
        .iter()
        .filter_map(|kind| profiles.remove(&format!("monsters.{}", kind.name)));
    let mut profiles = Vec::from_iter(used);
    if profiles.len() <= MATCHED_MAX {
        find_victims(&mut profiles);
    }
    let heights = battle
        .groups
        .iter()
        .flat_map(|group| group.formation.corners().map(|corner| group.formation.place(corner)[2]));
    Tabletop {
        profiles,
        floor: heights.min().unwrap_or(0),
        tactics: file.teams.iter().map(|team| team.tactics.unwrap_or_default()).collect(),
    }
}

fn find_victims(profiles: &mut [Profile]) {
    for user in 0..profiles.len() {
        for number in 0..profiles[user].blasts.len() {
            let blast = &profiles[user].blasts[number];
            let hurt = profiles.iter().zip(0..).filter(|(other, _)| blast.can_hurt(other));
            let victims = hurt.fold(0, |all, (_, species)| all | species_bit(species));
            profiles[user].blasts[number].victims = victims;
        }
    }
}

fn ceiling(profile: &Profile) -> i64 {
    let blows = (!profile.melee.is_empty()).then_some(profile.reach);
    let shots = profile.ranged.as_ref().map(|weapon| weapon.range);
    let blasts = profile.blasts.iter().map(|blast| blast.power.range);
    let longest = blasts.chain(blows).chain(shots).max();
    longest.map_or(0, |feet| if profile.fly_speed > 0 { EVERYWHERE } else { feet })
}

fn check_teams(file: &BattleFile, checker: &mut Checker) {
    if file.teams.len() > TEAMS_MAX {
        let message =
            format!("the tabletop rules allow {TEAMS_MAX} teams, not {}", file.teams.len());
        checker.fault("teams", message, None);
    }
    let mut units = 0_i64;
    for (number, team) in file.teams.iter().enumerate() {
        if team.named_player().is_some() {
            let help = "give the team `tactics` instead, or use `rules: Graph`".to_owned();
            let message = "a team can have no player under the tabletop rules";
            checker.fault(&format!("teams.{number}.player"), message, help);
        }
        for (group_number, group) in team.units.iter().enumerate() {
            let path = format!("teams.{number}.units.{group_number}");
            let before = units;
            units = units.saturating_add(group.count.max(0));
            if units > UNITS_MAX && before <= UNITS_MAX {
                let message = format!(
                    "this brings the battle to {units} units, over the tabletop rules' limit of {UNITS_MAX}"
                );
                checker.fault(&format!("{path}.count"), message, None);
            }
        }
    }
}

/// The furthest from the origin that a unit may start, along any axis.
pub(crate) const START_FEET_MAX: i32 = FEET_MAX;

struct Reader<'a, 'b, 'c> {
    checker: &'a mut Checker<'b, 'c>,
    vocabulary: Vocabulary,
}

impl Reader<'_, '_, '_> {
    fn number(
        &mut self,
        path: &str,
        field: &str,
        value: Option<i64>,
        range: RangeInclusive<i32>,
    ) -> Option<i64> {
        value.map(|value| self.checker.within(path, field, value, range).into())
    }

    fn limit(&mut self, path: &str, field: &str, count: usize, most: usize) {
        if count > most {
            let message = format!("`{field}` may list {most}, not {count}");
            self.checker.fault(&format!("{path}.{field}"), message, None);
        }
    }

    /// Dice, or a plain number.
    fn amount(&mut self, path: &str, text: &str) -> Formula {
        match text.trim().parse() {
            Ok(bonus @ 1..) => Formula { count: 0, sides: 0, bonus },
            _ => self.checker.formula(path, text),
        }
    }

    fn profile(&mut self, path: &str, entry: &MonsterEntry) -> Profile {
        // The fields that the graph rules share have been reported on already.
        let shared = |value: i64| value.clamp(i32::MIN.into(), i32::MAX.into());
        let armor = shared(entry.armor);
        let any = i32::MIN..=i32::MAX;
        let flat_footed = self.number(path, "flat_footed", entry.flat_footed, any.clone());
        let saves = entry.saves.unwrap_or_default();
        let saves =
            [("fortitude", saves.fortitude), ("reflex", saves.reflex), ("will", saves.will)];
        let (melee, ranged) = self.weapons(path, entry);
        let damage = |weapons: &[Weapon]| -> i64 {
            weapons.iter().map(|weapon| mean(weapon.damage) * weapon.bonuses.len() as i64).sum()
        };
        let prefers_range = entry.prefers.map_or_else(
            || damage(ranged.as_slice()) > damage(&melee),
            |style| style == Style::Ranged,
        );
        let fly_speed = self.number(path, "fly", entry.fly, FEET).unwrap_or(0);
        let altitude = self.number(path, "altitude", entry.altitude, FEET).unwrap_or(30);
        let space = self.number(path, "space", entry.space, 0..=1000).unwrap_or(5);
        self.limit(path, "reduction", entry.reduction.len(), LISTED_MAX);
        let mut profile = Profile {
            initiative: self.checker.within(
                path,
                "initiative",
                entry.initiative.unwrap_or(0),
                BONUS,
            ),
            armor,
            touch_armor: self.number(path, "touch", entry.touch, any).unwrap_or(armor),
            dexterity_bonus: armor - flat_footed.unwrap_or(armor),
            saves: saves.map(|(name, bonus)| {
                self.checker.within(&format!("{path}.saves"), name, bonus, BONUS).into()
            }),
            spell_resistance: self
                .number(path, "spell_resistance", entry.spell_resistance, AMOUNT)
                .unwrap_or(0),
            reductions: (entry.reduction.iter().enumerate())
                .map(|(number, entry)| {
                    self.protection(&format!("{path}.reduction.{number}"), entry)
                })
                .collect(),
            resistances: self.amounts(path, "resist", &entry.resist, AMOUNT),
            immune: self.vocabulary.known(&entry.immune),
            vulnerable: self.vocabulary.known(&entry.vulnerable),
            fast_healing: shared(entry.regen),
            regeneration: (entry.regeneration.as_ref())
                .map(|entry| self.protection(&format!("{path}.regeneration"), entry)),
            constitution: self
                .number(path, "constitution", entry.constitution, 0..=1000)
                .unwrap_or(0),
            has_ferocity: entry.ferocity,
            has_evasion: entry.evasion,
            traits: self.vocabulary.known(&entry.traits),
            favored: self.amounts(path, "favored", &entry.favored, 0..=1000),
            speed: entry.speed.clamp(0, EVERYWHERE).max(fly_speed),
            fly_speed,
            altitude: if fly_speed > 0 && entry.prefers != Some(Style::Melee) {
                altitude
            } else {
                0
            },
            ceiling: 0,
            reach: self.number(path, "reach", entry.reach, 5..=1000).unwrap_or(5),
            // The squares around it.
            room: (4 * (space / 5).max(1) + 4) as u16,
            prefers_range,
            has_pounce: entry.pounce,
            melee,
            ranged,
            heals: Vec::new(),
            blasts: Vec::new(),
            uses: Vec::new(),
            timer_count: 0,
        };
        self.add_skills(path, entry, &mut profile);
        profile.ceiling = ceiling(&profile);
        profile
    }

    fn amounts(
        &mut self,
        path: &str,
        field: &str,
        amounts: &std::collections::BTreeMap<String, i64>,
        range: RangeInclusive<i32>,
    ) -> Vec<(Words, i64)> {
        let read = amounts.iter().map(|(word, &amount)| {
            let amount =
                self.checker.within(path, &format!("{field}.{word}"), amount, range.clone());
            (self.vocabulary.known([word]), amount.into())
        });
        read.collect()
    }

    fn protection(&mut self, path: &str, entry: &ProtectionEntry) -> Protection {
        let alternatives = entry.unless.iter().flat_map(|text| vocabulary::alternatives(text));
        Protection {
            amount: self.checker.within(path, "amount", entry.amount, AMOUNT).into(),
            unless: alternatives.map(|words| self.vocabulary.known(&words)).collect(),
        }
    }

    fn weapons(&mut self, path: &str, entry: &MonsterEntry) -> (Vec<Weapon>, Option<Weapon>) {
        self.limit(path, "secondary", entry.secondary.len(), LISTED_MAX);
        if entry.melee.is_none() && !entry.secondary.is_empty() {
            let message = "`secondary` weapons follow a `melee` weapon, and there is none";
            self.checker.fault(&format!("{path}.secondary"), message, None);
        }
        let mut melee = Vec::new();
        melee.extend(
            entry.melee.as_ref().map(|weapon| self.weapon(&format!("{path}.melee"), weapon)),
        );
        for (number, weapon) in entry.secondary.iter().enumerate() {
            let path = format!("{path}.secondary.{number}");
            self.checker.weapon(&path, weapon);
            melee.push(self.weapon(&path, weapon));
        }
        (melee, entry.ranged.as_ref().map(|weapon| self.weapon(&format!("{path}.ranged"), weapon)))
    }

    fn weapon(&mut self, path: &str, entry: &WeaponEntry) -> Weapon {
        let increment = self.number(path, "increment", entry.increment, 1..=100_000).unwrap_or(100);
        let increments = self.number(path, "increments", entry.increments, 1..=10).unwrap_or(10);
        self.limit(path, "extra", entry.extra.len(), LISTED_MAX);
        let extras = entry.extra.iter().enumerate().map(|(number, extra)| Harm {
            damage: self.amount(&format!("{path}.extra.{number}.damage"), &extra.damage),
            kinds: self.vocabulary.known(&extra.kinds),
            only: self.vocabulary.known(&extra.only),
        });
        Weapon {
            extras: extras.collect(),
            name: entry.name.clone(),
            bonuses: entry
                .bonuses
                .iter()
                .map(|&bonus| bonus.clamp(i32::MIN.into(), i32::MAX.into()))
                .collect(),
            damage: Formula::parse(&entry.damage).unwrap_or_default(),
            kinds: self.vocabulary.of_weapon(&entry.kinds),
            overcomes: self.vocabulary.known(&entry.overcomes),
            threat: self.number(path, "threat", entry.threat, 2..=20).unwrap_or(20) as u32,
            multiplier: self.number(path, "multiplier", entry.multiplier, 1..=10).unwrap_or(2)
                as u32,
            is_touch: entry.touch,
            increment,
            range: increment * increments,
        }
    }
}
