//! Monsters that a scenario takes from a compendium's folder, and what the rules leave out of them.
//!
//! The folder has a small file for each monster, so a replay holds only those that fight.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_core::{Loader, Problem, text};

use crate::scenario::{BattleFile, GroupEntry, MonsterEntry, RuleSet, Tactics};

/// The part of a compendium's folder that battles read.
pub const FOLDER: &str = "compendium-fighters";

/// Lists the monsters, one a line. After a tab comes the reason why that one cannot fight, if there
/// is one. It is read only to help with a name that has no file.
pub const INDEX: &str = "compendium-fighters/index.txt";

const INCLUDED_MAX: usize = 200;
/// File systems allow 255.
const STEM_BYTES_MAX: usize = 200;

/// Where a compendium's folder may keep the monster of this name, as an entry of a scenario's
/// `monsters`: under its words as they come, or else sorted, so that `Badger, Dire` is `Dire Badger`.
/// It is RON, but `test` would take a `.ron` file for a scenario.
pub fn files(name: &str) -> [String; 2] {
    let file = |words: &[&str]| {
        let stem = words.join("-");
        if stem.len() <= STEM_BYTES_MAX {
            return format!("{FOLDER}/{stem}.monster");
        }
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        format!("{FOLDER}/{:016x}.monster", stem.bytes().fold(0, mix))
    };
    let name = name.to_lowercase();
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut words = Vec::from_iter(words);
    let in_order = file(&words);
    words.sort_unstable();
    [in_order, file(&words)]
}

fn groups(file: &BattleFile) -> impl Iterator<Item = (String, &GroupEntry)> {
    file.teams.iter().enumerate().flat_map(|(team, entry)| {
        let groups = entry.units.iter().enumerate();
        groups.map(move |(number, group)| (format!("teams.{team}.units.{number}.monster"), group))
    })
}

/// The scenario with the compendium's entry for each monster that it names and does not define.
pub(crate) fn complete(file: BattleFile, loader: &mut Loader) -> Option<BattleFile> {
    let Some(folder) = &file.compendium else { return Some(file) };
    let inside = |path: &str| match folder.as_str() {
        "" => path.to_owned(),
        folder => format!("{}/{path}", folder.trim_end_matches(['/', '\\'])),
    };
    let mut seen = BTreeSet::from_iter(file.monsters.keys().map(|name| name.to_lowercase()));
    let (mut found, mut missing) = (Vec::new(), Vec::new());
    for (path, group) in
        groups(&file).filter(|(_, group)| seen.insert(group.monster.to_lowercase()))
    {
        if found.len() + missing.len() == INCLUDED_MAX {
            let message =
                format!("a battle may take {INCLUDED_MAX} kinds of monster from a compendium");
            loader.report(&path, Problem::new(message));
            return None;
        }
        let [in_order, sorted] = files(&group.monster).map(|file| inside(&file));
        let mut read = |file: String| loader.try_read(&file).map(|_| file);
        match read(in_order).or_else(|_| read(sorted)) {
            Ok(source) => found.push((group.monster.clone(), source)),
            Err(error) => missing.push((path, &group.monster, error)),
        }
    }
    if missing.is_empty() {
        return if found.is_empty() { Some(file) } else { loader.include("monsters", &found) };
    }
    let index = loader.try_read(&inside(INDEX)).and_then(|bytes| text::decode(&bytes));
    let index = match index {
        Ok(index) => index,
        Err(error) if found.is_empty() && loader.folder().is_some() => {
            let help =
                format!("make one with `tickwright compendium crawl SOURCE --data {folder}`");
            loader.report(
                "compendium",
                Problem::new(format!("this is no compendium: {error}")).with_help(help),
            );
            return None;
        }
        Err(_) => String::new(),
    };
    let listed =
        Vec::from_iter(index.lines().map(|line| line.split_once('\t').unwrap_or((line, ""))));
    for (path, name, error) in missing {
        if loader.is_saturated() {
            break;
        }
        let [_, wanted] = files(name);
        let problem = match listed.iter().find(|(known, _)| files(known)[1] == wanted) {
            Some((_, "")) => Problem::new(error.to_string()),
            Some((known, why)) => Problem::new(format!("`{known}` cannot fight: {why}")),
            None if listed.is_empty() => Problem::new(format!("unknown monster `{name}`: {error}")),
            None => {
                let known = file
                    .monsters
                    .keys()
                    .map(String::as_str)
                    .chain(listed.iter().map(|(known, _)| *known));
                Problem::new(format!("unknown monster `{name}`")).with_help(suggest(name, known))
            }
        };
        loader.report(&path, problem);
    }
    None
}

/// The names that have every word of this one, or else the nearest in spelling.
fn suggest<'a>(name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Option<String> {
    const LISTED_MAX: usize = 6;
    let words = |name: &str| -> BTreeSet<String> {
        let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.map(str::to_lowercase).collect()
    };
    let wanted = words(name);
    let fuller =
        known.clone().filter(|known| !wanted.is_empty() && words(known).is_superset(&wanted));
    let fuller = Vec::from_iter(fuller.take(LISTED_MAX + 1).map(|known| format!("`{known}`")));
    match fuller.len() {
        0 => text::suggest(name, known),
        1..=LISTED_MAX => Some(format!("did you mean {}?", fuller.join(" or "))),
        _ => Some(format!("did you mean one of {}, ...?", fuller[..LISTED_MAX].join(", "))),
    }
}

/// Warns of all that the battle's monsters and teams have, and its rules do not play.
pub(crate) fn warn_of_ignored(file: &BattleFile, loader: &mut Loader) {
    let is_graph = file.rules == RuleSet::Graph;
    let mut unseen = BTreeMap::from_iter(
        file.monsters.iter().map(|(name, entry)| (name.to_lowercase(), (name, entry))),
    );
    for (path, group) in groups(file).filter(|(_, group)| group.count > 0) {
        let Some((name, entry)) = unseen.remove(&group.monster.to_lowercase()) else { continue };
        let unplayed = if is_graph { tabletop_parts(entry) } else { Vec::new() };
        if !unplayed.is_empty() {
            let message = format!("the graph rules ignore this of {name}: {}", unplayed.join("; "));
            loader.warn(
                &path,
                Problem::new(message).with_help("`rules: Tabletop` plays it".to_owned()),
            );
        }
        if !entry.ignored.is_empty() {
            let message =
                format!("the simulation ignores this of {name}: {}", entry.ignored.join("; "));
            loader.warn(&path, Problem::new(message));
        }
    }
    for (number, team) in file.teams.iter().enumerate().filter(|_| is_graph) {
        if team.tactics.is_some_and(|tactics| tactics != Tactics::Weakest) {
            let problem =
                Problem::new("the graph rules ignore tactics: everybody attacks the weakest");
            loader.warn(
                &format!("teams.{number}.tactics"),
                problem.with_help("`rules: Tabletop` plays them".to_owned()),
            );
        }
    }
}

/// The abilities of a monster that only the tabletop rules play.
fn tabletop_parts(entry: &MonsterEntry) -> Vec<String> {
    let any_weapon = |has: fn(&crate::scenario::WeaponEntry) -> bool| {
        entry.weapons().any(|(_, weapon)| has(weapon))
    };
    let parts = [
        ("initiative", entry.initiative.is_some()),
        ("flight", entry.fly.is_some()),
        ("reach", entry.reach.is_some()),
        ("saves", entry.saves.is_some()),
        ("spell resistance", entry.spell_resistance.is_some()),
        ("damage reduction", !entry.reduction.is_empty()),
        ("resistances", !entry.resist.is_empty()),
        ("immunities", !entry.immune.is_empty()),
        ("vulnerabilities", !entry.vulnerable.is_empty()),
        ("that regeneration bars death", entry.regeneration.is_some()),
        ("ferocity", entry.ferocity),
        ("evasion", entry.evasion),
        ("pounce", entry.pounce),
        ("favored enemies", !entry.favored.is_empty()),
        ("critical hits", any_weapon(|weapon| weapon.threat.or(weapon.multiplier).is_some())),
        ("touch attacks", any_weapon(|weapon| weapon.touch)),
        ("extra damage dice", any_weapon(|weapon| !weapon.extra.is_empty())),
        ("range increments", any_weapon(|weapon| weapon.increment.is_some())),
    ];
    let present =
        parts.into_iter().filter(|(_, is_there)| *is_there).map(|(part, _)| part.to_owned());
    let named = entry
        .skills
        .iter()
        .map(|skill| &skill.name)
        .chain(entry.secondary.iter().map(|weapon| &weapon.name));
    named.cloned().chain(present).collect()
}
