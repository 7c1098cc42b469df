//! A monster's skills.

use super::{BONUS, FEET, Reader};
use crate::{
    formula::Formula,
    scenario::{AreaEntry, MonsterEntry, SkillEntry},
    skills::heal::{BELOW_DEFAULT, RANGE_DEFAULT},
    tabletop::{
        geometry::EVERYWHERE,
        profile::{Blast, Harm, Heal, Power, Profile, Save, Shape},
    },
};

const SKILLS_MAX: usize = 100;
const TOUCH_FEET: i64 = 5;

/// A pool's name, and what its first skill set up.
type Pool<'a> = (&'a str, Option<u8>, Option<(u8, Formula)>);

impl Reader<'_, '_, '_> {
    pub(super) fn add_skills(&mut self, path: &str, entry: &MonsterEntry, profile: &mut Profile) {
        self.limit(path, "skills", entry.skills.len(), SKILLS_MAX);
        let mut pools = Vec::new();
        for (number, skill) in entry.skills.iter().enumerate().take(SKILLS_MAX) {
            let path = &format!("{path}.skills.{number}");
            let power = self.power(path, skill, &mut pools, profile);
            match (&skill.damage, &skill.heal) {
                (Some(damage), None) => profile.blasts.push(self.blast(path, skill, power, damage)),
                (None, Some(amount)) => profile.heals.push(self.heal(path, skill, power, amount)),
                (None, None) => self.checker.fault(path, "a skill needs `damage` or `heal`", None),
                (Some(_), Some(_)) => {
                    let message = "a skill has `damage` or `heal`, not both";
                    self.checker.fault(&format!("{path}.heal"), message, None);
                }
            }
        }
        // The graph rules' own skill, which they have checked.
        profile.heals.extend(entry.heal.as_ref().map(|heal| Heal {
            power: Power {
                name: heal.name.clone(),
                range: heal.range.unwrap_or(RANGE_DEFAULT).clamp(0, EVERYWHERE),
                counter: None,
                timer: None,
            },
            amount: Formula::parse(&heal.amount).unwrap_or_default(),
            targets: 1,
            below: heal.below.unwrap_or(BELOW_DEFAULT) as u32,
        }));
    }

    fn power<'a>(
        &mut self,
        path: &str,
        skill: &'a SkillEntry,
        pools: &mut Vec<Pool<'a>>,
        profile: &mut Profile,
    ) -> Power {
        let range = self.number(path, "range", skill.range, FEET).unwrap_or(TOUCH_FEET);
        let name = skill.name.clone();
        if let Some(&(pool, counter, timer)) =
            pools.iter().find(|pool| Some(pool.0) == skill.pool.as_deref())
        {
            let given = [("uses", skill.uses.is_some()), ("recharge", skill.recharge.is_some())];
            self.refuse(
                path,
                &given,
                &format!("a later skill of the pool `{pool}`, as the first sets it for all"),
            );
            return Power { name, range, counter, timer };
        }
        let counter = self.number(path, "uses", skill.uses, 0..=10_000).map(|uses| {
            profile.uses.push(uses as u16);
            (profile.uses.len() - 1) as u8
        });
        let timer = skill.recharge.as_ref().map(|rounds| {
            profile.timer_count += 1;
            ((profile.timer_count - 1) as u8, self.amount(&format!("{path}.recharge"), rounds))
        });
        if let Some(pool) = &skill.pool {
            pools.push((pool, counter, timer));
            if counter.is_none() && timer.is_none() {
                let message =
                    format!("the first skill of the pool `{pool}` needs `uses` or `recharge`");
                self.checker.fault(&format!("{path}.pool"), message, None);
            }
        }
        Power { name, range, counter, timer }
    }

    /// Reports each of these fields that is given.
    fn refuse(&mut self, path: &str, fields: &[(&str, bool)], to_what: &str) {
        for (field, _) in fields.iter().filter(|(_, is_given)| *is_given) {
            self.checker.fault(
                &format!("{path}.{field}"),
                format!("`{field}` does not apply to {to_what}"),
                None,
            );
        }
    }

    fn heal(&mut self, path: &str, skill: &SkillEntry, power: Power, amount: &str) -> Heal {
        let given = [
            ("area", skill.area.is_some()),
            ("kinds", !skill.kinds.is_empty()),
            ("only", skill.only.is_some()),
            ("touch", skill.touch.is_some()),
            ("caster_level", skill.caster_level.is_some()),
            ("save", skill.save.is_some()),
        ];
        self.refuse(path, &given, "a skill that heals");
        Heal {
            power,
            amount: self.amount(&format!("{path}.heal"), amount),
            targets: self.number(path, "targets", skill.targets, 1..=1000).unwrap_or(1) as usize,
            below: self.number(path, "below", skill.below, 1..=100).unwrap_or(BELOW_DEFAULT) as u32,
        }
    }

    fn blast(&mut self, path: &str, skill: &SkillEntry, mut power: Power, damage: &str) -> Blast {
        let given = [("targets", skill.targets.is_some()), ("below", skill.below.is_some())];
        self.refuse(path, &given, "a skill that does damage");
        let shape = skill.area.map_or(Shape::Single, |area| {
            let (AreaEntry::Burst(feet) | AreaEntry::Cone(feet) | AreaEntry::Line(feet)) = area;
            let feet = self.checker.within(path, "area", feet, 1..=*FEET.end()).into();
            self.refuse(path, &[("touch", skill.touch.is_some())], "a skill with an area");
            let shape = match area {
                AreaEntry::Burst(_) if skill.range.unwrap_or(0) > 0 => return Shape::Burst(feet),
                AreaEntry::Burst(_) => Shape::Aura,
                AreaEntry::Cone(_) => Shape::Cone,
                AreaEntry::Line(_) => Shape::Line,
            };
            let given = [("range", skill.range.unwrap_or(0) > 0)];
            self.refuse(path, &given, "a cone or a line, which starts at its user");
            power.range = feet;
            shape
        });
        Blast {
            power,
            harm: Harm {
                damage: self.amount(&format!("{path}.damage"), damage),
                kinds: self.vocabulary.known(&skill.kinds),
                only: self.vocabulary.known(&skill.only),
            },
            shape,
            touch: self.number(path, "touch", skill.touch, BONUS),
            caster_level: self.number(path, "caster_level", skill.caster_level, 1..=1000),
            save: skill.save.as_ref().map(|save| Save {
                kind: save.kind,
                dc: self.checker.within(&format!("{path}.save"), "dc", save.dc, 0..=1000).into(),
                negates: save.negates,
            }),
            victims: u16::MAX,
        }
    }
}
