//! From a file to a [`Battle`], with every fault reported.
//!
//! The limits are what keeps all later arithmetic inside 64 bits: at worst, every unit strikes one
//! target with every attack at full damage, which is 10⁷ × 100 × (10⁹ + 2³¹) < 2⁶³.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

use tickwright_core::{Loader, Problem, SpawnKey, text::suggest};

use crate::{
    Battle, Group,
    formula::Formula,
    monster::{Species, Weapon},
    orders::Player,
    scenario::{BattleFile, Formation, GroupEntry, MonsterEntry, RuleSet, WeaponEntry},
    sites::Arms,
    skills::heal::{self, Heal},
    tabletop,
};

/// Ids must also fit in the low bits of a [`Rank`](crate::reach::Rank).
const UNITS_MAX: i32 = 10_000_000;
const ATTACKS_MAX: usize = 100;
const ANY: RangeInclusive<i32> = i32::MIN..=i32::MAX;

/// After a fault the result holds stand-in values; the loader then discards it.
pub(crate) fn check(file: &BattleFile, loader: &mut Loader) -> Battle {
    let mut checker = Checker(loader);
    let is_tabletop = file.rules == RuleSet::Tabletop;
    let feet_max = if is_tabletop { tabletop::checking::START_FEET_MAX } else { i32::MAX };
    let mut unused: BTreeMap<&str, Species> = file
        .monsters
        .iter()
        .map(|(name, entry)| (name.as_str(), checker.species(name, entry)))
        .collect();
    let spellings = Spellings::of(file);
    let (mut species, mut numbers, mut groups) = (Vec::new(), BTreeMap::new(), Vec::new());
    let (mut team_names, mut units) = (BTreeSet::new(), 0i64);

    for (team, team_number) in file.teams.iter().zip(0u32..) {
        let path = format!("teams.{team_number}");
        if team.name.trim().is_empty() {
            checker.fault(&format!("{path}.name"), "a team needs a name", None);
        } else if !team_names.insert(&team.name) {
            checker.fault(
                &format!("{path}.name"),
                format!("another team is also named `{}`", team.name),
                None,
            );
        }
        for (entry, group_number) in team.units.iter().zip(0..) {
            let path = format!("{path}.units.{group_number}");
            let formation = checker.formation(&path, entry, feet_max);
            let units_before = units;
            units += i64::from(formation.count);
            if units > UNITS_MAX.into() && units_before <= UNITS_MAX.into() {
                let message = format!(
                    "this brings the battle to {units} units, over the limit of {UNITS_MAX}"
                );
                checker.fault(&format!("{path}.count"), message, None);
            }
            let Some(name) = spellings.resolve(&entry.monster) else {
                checker.unknown_monster(&path, &entry.monster, file);
                continue;
            };
            if formation.count == 0 {
                continue;
            }
            let number = *numbers.entry(name).or_insert(species.len() as u32);
            species.extend(unused.remove(name));
            let key = SpawnKey::new(&[team_number.into(), group_number]);
            groups.push(Group { team: team_number, species: number, key, formation });
        }
    }
    if file.teams.is_empty() {
        let help = r#"add one, as in `(name: "Orcs", units: [(monster: "Orc", count: 3, at: (0, 0, 0))])`"#;
        checker.fault("teams", "the battle has no teams", help.to_owned());
    } else if file.teams.iter().flat_map(|team| &team.units).all(|group| group.count == 0) {
        checker.fault("teams", "no team has any units", None);
    }
    let players = (0..).zip(&file.teams).filter_map(|(number, team)| {
        let spec = team.named_player().filter(|_| !is_tabletop)?;
        Some(Player::find(number, spec, checker.0))
    });
    let mut battle = Battle {
        tabletop: None,
        players: players.collect(),
        species: species.into(),
        teams: file.teams.iter().map(|team| team.name.clone()).collect(),
        groups,
    };
    if is_tabletop {
        battle.tabletop = Some(tabletop::checking::check(file, &battle, &mut checker).into());
    }
    battle
}

/// Finds a monster whatever the letter case, unless that would be a guess.
struct Spellings<'a>(BTreeMap<String, Vec<&'a str>>);

impl<'a> Spellings<'a> {
    fn of(file: &'a BattleFile) -> Self {
        let mut spellings = BTreeMap::<_, Vec<_>>::new();
        file.monsters
            .keys()
            .for_each(|name| spellings.entry(name.to_lowercase()).or_default().push(name.as_str()));
        Self(spellings)
    }

    fn resolve(&self, written: &str) -> Option<&'a str> {
        match self.0.get(&written.to_lowercase())?.as_slice() {
            [only] => Some(only),
            several => several.iter().find(|&&name| name == written).copied(),
        }
    }
}

pub(crate) struct Checker<'a, 'b>(&'a mut Loader<'b>);

impl Checker<'_, '_> {
    pub(crate) fn fault(
        &mut self,
        path: &str,
        message: impl Into<String>,
        help: impl Into<Option<String>>,
    ) {
        self.0.report(path, Problem::new(message).with_help(help));
    }

    fn unknown_monster(&mut self, group_path: &str, name: &str, file: &BattleFile) {
        if !self.0.is_saturated() {
            let help = suggest(name, file.monsters.keys().map(String::as_str));
            self.fault(&format!("{group_path}.monster"), format!("unknown monster `{name}`"), help);
        }
    }

    pub(crate) fn within(
        &mut self,
        parent: &str,
        field: &str,
        value: i64,
        range: RangeInclusive<i32>,
    ) -> i32 {
        let (least, most) = range.into_inner();
        if let Some(value) =
            i32::try_from(value).ok().filter(|value| (least..=most).contains(value))
        {
            return value;
        }
        let bound = if value < least.into() {
            format!("at least {least}")
        } else {
            format!("at most {most}")
        };
        let name = field.split('.').next().unwrap_or(field);
        self.fault(
            &format!("{parent}.{field}"),
            format!("`{name}` must be {bound}, but is {value}"),
            None,
        );
        least.max(0)
    }

    pub(crate) fn formula(&mut self, path: &str, text: &str) -> Formula {
        Formula::parse(text).unwrap_or_else(|cause| {
            let help = "dice are written `NdS`, `NdS+K` or `NdS-K`, as in `2d6+3`".to_owned();
            self.fault(path, format!("bad dice `{text}`: {cause}"), help);
            Formula::default()
        })
    }

    fn species(&mut self, name: &str, entry: &MonsterEntry) -> Species {
        let path = &format!("monsters.{name}");
        // The graph rules know one way to mend, so both kinds count as that.
        let regeneration = entry
            .regeneration
            .as_ref()
            .map_or(0, |rule| rule.amount.clamp(0, i32::MAX.into()) as i32);
        Species {
            name: name.to_owned(),
            hp: self.within(path, "hp", entry.hp, 1..=i32::MAX),
            armor: self.within(path, "armor", entry.armor, ANY),
            regen: self
                .within(path, "regen", entry.regen, 0..=i32::MAX)
                .saturating_add(regeneration),
            speed: self.within(path, "speed", entry.speed, 0..=i32::MAX),
            melee: entry.melee.as_ref().map(|weapon| self.weapon(&format!("{path}.melee"), weapon)),
            ranged: entry
                .ranged
                .as_ref()
                .map(|weapon| self.weapon(&format!("{path}.ranged"), weapon)),
            arms: Arms::of(entry.melee.is_some(), entry.ranged.is_some()),
            heal: entry.heal.as_ref().map(|entry| Heal {
                name: entry.name.clone(),
                amount: self.formula(&format!("{path}.heal.amount"), &entry.amount),
                range: self.within(
                    &format!("{path}.heal"),
                    "range",
                    entry.range.unwrap_or(heal::RANGE_DEFAULT),
                    1..=i32::MAX,
                ),
                below: self.within(
                    &format!("{path}.heal"),
                    "below",
                    entry.below.unwrap_or(heal::BELOW_DEFAULT),
                    1..=100,
                ),
            }),
        }
    }

    pub(crate) fn weapon(&mut self, path: &str, entry: &WeaponEntry) -> Weapon {
        if !(1..=ATTACKS_MAX).contains(&entry.bonuses.len()) {
            let message = format!(
                "a weapon has 1 to {ATTACKS_MAX} bonuses, one for each attack, not {}",
                entry.bonuses.len()
            );
            self.fault(&format!("{path}.bonuses"), message, None);
        }
        let bonuses = entry.bonuses.iter().enumerate();
        Weapon {
            name: entry.name.clone(),
            bonuses: bonuses
                .map(|(index, &bonus)| self.within(path, &format!("bonuses.{index}"), bonus, ANY))
                .collect(),
            damage: self.formula(&format!("{path}.damage"), &entry.damage),
        }
    }

    fn point(&mut self, path: &str, field: &str, point: [i64; 3]) -> [i32; 3] {
        [0, 1, 2].map(|axis| self.within(path, &format!("{field}.{axis}"), point[axis], ANY))
    }

    fn formation(&mut self, path: &str, entry: &GroupEntry, feet_max: i32) -> Formation {
        if entry.per_row.is_some() != entry.row_step.is_some() {
            let given = if entry.per_row.is_some() { "per_row" } else { "row_step" };
            self.fault(
                &format!("{path}.{given}"),
                "`per_row` and `row_step` must be given together",
                None,
            );
        }
        let formation = Formation {
            count: self.within(path, "count", entry.count, 0..=UNITS_MAX) as u32,
            at: self.point(path, "at", entry.at),
            step: self.point(path, "step", entry.step),
            per_row: self.within(
                path,
                "per_row",
                entry.per_row.unwrap_or(UNITS_MAX.into()),
                1..=UNITS_MAX,
            ) as u32,
            row_step: self.point(path, "row_step", entry.row_step.unwrap_or_default()),
        };
        let field =
            if feet_max == i32::MAX { i32::MIN } else { -feet_max }.into()..=i64::from(feet_max);
        let is_outside =
            |&index: &u32| formation.place(index).iter().any(|feet| !field.contains(feet));
        if let Some(index) = formation.corners().find(is_outside) {
            let [x, y, z] = formation.place(index);
            let message = format!(
                "unit {index} would start at ({x}, {y}, {z}), past the limit of ±{feet_max} ft"
            );
            let step = match index {
                0 => "at",
                _ if index < formation.per_row => "step",
                _ => "row_step",
            };
            self.fault(&format!("{path}.{step}"), message, None);
        }
        formation
    }
}
