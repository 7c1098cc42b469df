//! One monster's stat block as an entry of a scenario.

use super::{
    attacks, defenses,
    entry::{Entry, Saves},
    leftovers, skills,
};
use crate::{
    model::{Monster, StatBlock},
    names,
};

/// The error says why it cannot fight.
pub(super) fn entry(monster: &Monster) -> Result<Entry, &'static str> {
    let stats =
        monster.stats.as_deref().ok_or("it has no stat block: its name was only imported")?;
    let speeds = &stats.speeds;
    // There is no terrain, so one that cannot walk is in its element.
    let other_speed = [speeds.swim, speeds.fly, speeds.climb, speeds.burrow].into_iter().flatten();
    let saves = [stats.fortitude, stats.reflex, stats.will];
    let [fortitude, reflex, will] = saves.map(Option::unwrap_or_default);
    let mut entry = Entry {
        hp: stats.hp,
        armor: stats.armor.ok_or("its armor class could not be read")?,
        speed: speeds.land.filter(|&feet| feet > 0).or(other_speed.max()).unwrap_or(0),
        touch: stats.touch_armor,
        flat_footed: stats.flat_footed_armor,
        initiative: stats.initiative,
        saves: saves.iter().any(Option::is_some).then_some(Saves { fortitude, reflex, will }),
        fly: speeds.fly,
        space: stats.space.filter(|&feet| feet > 5),
        reach: stats.reach.filter(|&feet| feet > 5),
        constitution: stats.abilities.constitution,
        traits: traits(stats),
        ..Entry::default()
    };
    // In this order, what is left out is listed with the deadliest first.
    skills::add_breaths(stats, &mut entry);
    leftovers::add_powers(stats, &mut entry);
    attacks::add(stats, &mut entry);
    defenses::add(stats, &mut entry);
    skills::add_spells(monster, stats, &mut entry);
    leftovers::add_rest(stats, &mut entry);
    Ok(entry)
}

/// What a skill's `only` and a `favored` enemy may ask about.
fn traits(stats: &StatBlock) -> Vec<String> {
    let alignment = stats.alignment.as_deref().filter(|letters| letters.len() <= 2).unwrap_or("");
    let aligned = [('G', "good"), ('E', "evil"), ('L', "lawful"), ('C', "chaotic")];
    let aligned = aligned.into_iter().filter(|(letter, _)| alignment.contains(*letter));
    let words = aligned.map(|(_, word)| word).chain(is_living(stats).then_some("living"));
    let printed = stats.creature_type.iter().chain(&stats.subtypes).cloned();
    names::each_once(printed.chain(words.map(str::to_owned)))
}

pub(super) fn is_living(stats: &StatBlock) -> bool {
    !matches!(stats.creature_type.as_deref(), Some("undead" | "construct"))
}

/// Whether `phrase` is in `text` as whole words, in any letter case and perhaps in the plural.
pub(super) fn mentions(text: &str, phrase: &str) -> bool {
    let text = format!(" {} ", names::key(text));
    ["", "s", "es"].iter().any(|plural| text.contains(&format!(" {phrase}{plural} ")))
}

const ENERGIES: [&str; 8] =
    ["acid", "cold", "electricity", "fire", "force", "negative", "positive", "sonic"];

/// The energy that these words name, if they name nothing else: `fire`, `negative energy damage`.
pub(super) fn energy(text: &str) -> Option<&'static str> {
    let text = names::key(text);
    let mut words = text.split(' ').filter(|word| !matches!(*word, "damage" | "energy"));
    let word = words.next().filter(|_| words.next().is_none())?;
    let word = if matches!(word, "electric" | "electrical") { "electricity" } else { word };
    ENERGIES.into_iter().find(|energy| *energy == word)
}
