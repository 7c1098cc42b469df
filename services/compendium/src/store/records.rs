//! The records as they were read. Crawled and imported ones are kept apart, so that the order of a
//! crawl and an import does not matter.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    model::{Monster, Spell},
    names,
    read::Page,
    report::{Remark, Trouble},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    Crawled,
    Imported,
}

/// By origin and the key of the name.
#[derive(Default)]
pub(super) struct Records {
    pub spells: BTreeMap<(Origin, String), Spell>,
    pub monsters: BTreeMap<(Origin, String), Monster>,
}

impl Records {
    pub(super) fn put_spell(&mut self, origin: Origin, spell: Spell) {
        self.spells.insert((origin, names::key(&spell.name)), spell);
    }

    pub(super) fn put_monster(&mut self, origin: Origin, monster: Monster) {
        self.monsters.insert((origin, names::key(&monster.name)), monster);
    }

    /// Takes the harvest's records. Each replaces the one of its name, unless it is what is left of
    /// a page that was cut short.
    pub(super) fn add(&mut self, harvest: &mut Harvest) {
        let kept =
            Remark::new(Trouble::Skipped, "it lacks lines that the stored one has, which is kept");
        let replaced = Remark::new(Trouble::Replaced, "it differs from the one that was stored");
        let mut say = |remark: &Remark, name: &str, page: &str| {
            harvest.remarks.push(remark.clone().about(name).on(page));
        };
        for (key, (page, spell)) in std::mem::take(&mut harvest.spells) {
            let old = self.spells.get(&(harvest.origin, key));
            if spell.description.is_empty() && old.is_some_and(|old| !old.description.is_empty()) {
                say(&kept, &spell.title, &page);
                continue;
            } else if old.is_some_and(|old| !old.says_the_same(&spell)) {
                say(&replaced, &spell.title, &page);
            }
            self.put_spell(harvest.origin, spell);
        }
        // Ability scores come after all that a fight needs.
        let is_whole = |monster: &Monster| {
            monster.stats.as_ref().is_some_and(|stats| stats.abilities != Default::default())
        };
        for (key, (page, monster)) in std::mem::take(&mut harvest.monsters) {
            let old = self.monsters.get(&(harvest.origin, key));
            if !is_whole(&monster) && old.is_some_and(is_whole) {
                say(&kept, &monster.name, &page);
                continue;
            } else if old
                .is_some_and(|old| old.stats != monster.stats || old.spells != monster.spells)
            {
                say(&replaced, &monster.name, &page);
            }
            self.put_monster(harvest.origin, monster);
        }
    }
}

/// What one crawl or import read, each name once.
pub(crate) struct Harvest {
    origin: Origin,
    /// By the key of the name, with the page that it came from.
    spells: BTreeMap<String, (String, Spell)>,
    monsters: BTreeMap<String, (String, Monster)>,
    pub remarks: Vec<Remark>,
    pub pages: usize,
    /// Repeats count.
    pub spells_read: usize,
    /// Of those, the variants that are printed without a School line.
    pub spells_without_school: usize,
    pub monsters_read: usize,
}

/// How many different creatures may share a name.
const NAMESAKES_MAX: usize = 20;

impl Harvest {
    /// Where a name comes twice, the earlier of the pages counts.
    pub(crate) fn of(origin: Origin, pages: Vec<(String, Page)>) -> Self {
        let mut harvest = Self {
            origin,
            spells: BTreeMap::new(),
            monsters: BTreeMap::new(),
            remarks: Vec::new(),
            pages: pages.len(),
            spells_read: 0,
            spells_without_school: 0,
            monsters_read: 0,
        };
        for (place, page) in pages {
            harvest.remarks.extend(page.remarks.into_iter().map(|remark| remark.on(&place)));
            page.spells.into_iter().for_each(|spell| harvest.add_spell(&place, spell));
            page.monsters.into_iter().for_each(|monster| harvest.add_monster(&place, monster));
        }
        harvest
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.spells_read + self.monsters_read == 0
    }

    fn add_spell(&mut self, page: &str, spell: Spell) {
        self.spells_read += 1;
        self.spells_without_school += usize::from(spell.school.is_empty());
        let key = names::key(&spell.name);
        let Some((first_page, first)) = self.spells.get(&key) else {
            self.spells.insert(key, (page.to_owned(), spell));
            return;
        };
        let is_same = first.says_the_same(&spell);
        let how = if is_same { "the same as" } else { "left out, though it differs from" };
        let remark = Remark::new(Trouble::Duplicate, format!("{how} the one in {first_page}"));
        self.remarks.push(remark.about(&spell.title).on(page));
    }

    fn add_monster(&mut self, page: &str, mut monster: Monster) {
        self.monsters_read += 1;
        let printed = monster.name.clone();
        let mut remark = |message: String| {
            self.remarks.push(Remark::new(Trouble::Duplicate, message).about(&printed).on(page));
        };
        for number in 2..=NAMESAKES_MAX + 1 {
            let key = names::key(&monster.name);
            match self.monsters.get_mut(&key) {
                Some((first_page, first)) if first.stats == monster.stats => {
                    let spells = std::mem::take(&mut first.spells);
                    first.spells = names::each_once(spells.into_iter().chain(monster.spells));
                    return remark(format!("joined with the one in {first_page}"));
                }
                Some(_) => monster.name = format!("{printed} ({number})"),
                None => {
                    if monster.name != printed {
                        remark(format!("another has this name, so it is `{}`", monster.name));
                    }
                    self.monsters.insert(key, (page.to_owned(), monster));
                    return;
                }
            }
        }
        remark(format!("left out: {NAMESAKES_MAX} others have this name"));
    }
}
