//! What a compendium holds. These types are also its stored format: a field may be added, with a
//! default, but none may be renamed or given another meaning.

mod attack;
mod magic;
mod spell;
mod stat_block;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub(crate) use self::{attack::*, magic::*, spell::*, stat_block::*};
use crate::names;

/// All spells and monsters, each once.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Compendium {
    /// In byte order of `name`.
    pub spells: Vec<Spell>,
    /// In order of [`names::key`] of `name`. No two have the same key.
    pub monsters: Vec<Monster>,
}

impl Compendium {
    /// The monster that goes by this name, in any letter case. Its own name counts first, then its
    /// aliases, then the same words in another order (`dire badger` for `Badger, Dire`).
    pub(crate) fn monster(&self, name: &str) -> Option<&Monster> {
        let (key, words) = (names::key(name), names::words(name));
        let find = |fits: &dyn Fn(&Monster) -> bool| {
            let fitting = self.monsters.iter().filter(|monster| fits(monster));
            fitting.min_by_key(|monster| monster.stats.is_none())
        };
        let own = self.monsters.binary_search_by_key(&key, |monster| names::key(&monster.name));
        (own.ok().map(|position| &self.monsters[position]))
            .or_else(|| find(&|monster| monster.aliases.iter().any(|a| names::key(a) == key)))
            .or_else(|| find(&|monster| monster.all_names().any(|n| names::words(n) == words)))
    }

    /// The names in monsters' lists that are no spell's, in order.
    pub(crate) fn unlinked(&self) -> BTreeSet<&String> {
        let cast = self.monsters.iter().flat_map(|monster| &monster.spells);
        cast.filter(|name| self.spells.binary_search_by(|spell| spell.name.cmp(name)).is_err())
            .collect()
    }
}

/// A creature, from a stat block or from a record of monsters.json.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Monster {
    /// The stat block's title without its challenge rating.
    pub name: String,
    /// Its other names: the page's heading (`Angel, Solar`), or `Barbazu` of `Bearded Devil (Barbazu)`.
    pub aliases: Vec<String>,
    /// Its page: http or https, or none.
    pub url: Option<String>,
    /// Its spells and spell-like abilities, each once. In a [`Compendium`], one that is among the
    /// spells is given as exactly that [`Spell::name`].
    pub spells: Vec<String>,
    /// None for a record of monsters.json.
    pub stats: Option<Box<StatBlock>>,
}

impl Monster {
    pub(crate) fn all_names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.aliases)
    }

    /// The last folder and the file of its address, which a mirror of the site has too.
    pub(crate) fn page(&self) -> Option<String> {
        let url = url::Url::parse(self.url.as_ref()?).ok()?;
        let start = url.path().rmatch_indices('/').nth(1).map_or(0, |(at, _)| at);
        Some(format!("{}?{}", &url.path()[start..], url.query().unwrap_or_default()))
    }

    pub(crate) fn add_alias(&mut self, alias: &str) {
        let is_new = self.all_names().all(|name| names::key(name) != names::key(alias));
        if is_new && names::check(alias).is_ok() {
            self.aliases.push(alias.to_owned());
        }
    }
}

/// The address if it is fit for a link, which only http and https are.
pub(crate) fn web_address(text: &str) -> Option<String> {
    let url = url::Url::parse(text).ok()?;
    matches!(url.scheme(), "http" | "https").then(|| url.into())
}
