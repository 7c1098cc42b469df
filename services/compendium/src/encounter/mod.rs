//! From stat blocks to battles. docs/tabletop.md says what is played and what is left out.

mod attacks;
mod defenses;
mod entry;
mod fighter;
mod folder;
mod leftovers;
mod skills;

use std::collections::BTreeMap;

use serde::Serialize;
pub(crate) use tickwright_battle::Tactics;

use self::entry::Entry;
pub(crate) use self::folder::Fighters;
use crate::model::Monster;

const ROUNDS_MAX: u32 = 100;
const SIDE_MAX: u64 = 1000;
const DISTANCE_MAX: u32 = 5000;
const RANK_MAX: u32 = 20;

/// One team of an encounter.
pub(crate) struct Side<'a> {
    pub name: String,
    /// With how many of each. The first stand in front.
    pub monsters: Vec<(&'a Monster, u32)>,
    pub tactics: Tactics,
}

/// What the odds leave out of one monster.
#[derive(Serialize)]
pub(crate) struct Ignored {
    pub monster: String,
    pub abilities: Vec<String>,
}

pub(crate) struct Encounter {
    /// A `Battle(...)` under the tabletop rules, which needs no other file.
    pub scenario: String,
    pub ignored: Vec<Ignored>,
}

#[derive(Serialize)]
enum Rules {
    Tabletop,
}

#[derive(Serialize)]
struct Battle<'a> {
    name: String,
    rules: Rules,
    max_ticks: u32,
    monsters: BTreeMap<&'a str, Entry>,
    teams: Vec<Team<'a>>,
}

#[derive(Serialize)]
struct Team<'a> {
    name: &'a str,
    tactics: Tactics,
    units: Vec<Group<'a>>,
}

#[derive(Serialize)]
struct Group<'a> {
    monster: &'a str,
    count: u32,
    at: (i64, i64, i64),
    step: (i64, i64, i64),
    per_row: u32,
    row_step: (i64, i64, i64),
}

/// Two teams in ranks, whose fronts are `distance` feet apart.
pub(crate) fn between(sides: &[Side; 2], distance: u32) -> Result<Encounter, String> {
    if distance > DISTANCE_MAX {
        return Err(format!("the teams may start at most {DISTANCE_MAX} ft apart"));
    }
    let (mut monsters, mut teams) = (BTreeMap::new(), Vec::new());
    for (side, (mut front, backward)) in sides.iter().zip([(0, -1), (i64::from(distance), 1)]) {
        match side.monsters.iter().map(|&(_, count)| u64::from(count)).sum() {
            0 => return Err(format!("the team `{:.80}` has no monsters", side.name)),
            1..=SIDE_MAX => {}
            _ => return Err(format!("a team may have at most {SIDE_MAX} monsters")),
        }
        let mut units = Vec::new();
        for &(monster, count) in side.monsters.iter().filter(|(_, count)| *count > 0) {
            let name = monster.name.as_str();
            if !monsters.contains_key(name) {
                let cannot = |why| format!("`{name}` cannot fight: {why}");
                monsters.insert(name, fighter::entry(monster).map_err(cannot)?);
            }
            let space = i64::from(monsters[name].space.unwrap_or(0).max(5));
            let per_row = count.min(RANK_MAX);
            units.push(Group {
                monster: name,
                count,
                at: (front, -space * i64::from(per_row - 1) / 2, 0),
                step: (0, space, 0),
                per_row,
                row_step: (backward * space, 0, 0),
            });
            front += backward * space * i64::from(count.div_ceil(per_row));
        }
        teams.push(Team { name: &side.name, tactics: side.tactics, units });
    }
    let ignored = (monsters.iter().filter(|(_, entry)| !entry.ignored.is_empty()))
        .map(|(&name, entry)| Ignored { monster: name.into(), abilities: entry.ignored.clone() })
        .collect();
    let name = format!("{} against {}", sides[0].name, sides[1].name);
    let battle = Battle { name, rules: Rules::Tabletop, max_ticks: ROUNDS_MAX, monsters, teams };
    Ok(Encounter { scenario: format!("Battle{}\n", entry::written(&battle, 4)), ignored })
}

/// For fuzzing: each monster of a page that can fight, as RON. `None` if the page has no record.
pub fn fighters_of_page(bytes: &[u8]) -> Option<Vec<String>> {
    let (page, _) = crate::read::page(bytes, None, None);
    let entries = page.monsters.iter().filter_map(|monster| fighter::entry(monster).ok());
    page.names().next().map(|_| entries.map(|entry| entry::written(&entry, 2)).collect())
}
