//! What a search sends back.

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::model::{Monster, Spell, StatBlock};

/// The answer to a request.
#[derive(Serialize)]
pub struct Answer<'a> {
    #[serde(skip_serializing_if = "Value::is_null")]
    pub(crate) id: &'a Value,
    /// How many match, whatever the limit.
    pub(crate) total: usize,
    pub(crate) results: Results<'a>,
    /// How many more would match by name, were it not for the filters.
    pub(crate) filtered_out: usize,
    /// Other names that hold the typed words.
    pub(crate) containing: Vec<Offer<'a>>,
    /// How many of those there are, listed or not.
    pub(crate) containing_total: usize,
    /// Names that a typo may have missed.
    pub(crate) near: Vec<Offer<'a>>,
    /// What `misc` was reduced to.
    pub(crate) stems: Vec<String>,
    /// The words, in lower case, that have one of `stems` in any description.
    pub(crate) highlight: Vec<&'a str>,
    pub(crate) microseconds: u64,
}

impl Answer<'_> {
    /// On one line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every key is a string")
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Results<'a> {
    Spells(Vec<SpellResult<'a>>),
    Monsters(Vec<MonsterResult<'a>>),
}

/// A name that was not asked for exactly.
#[derive(Serialize)]
pub(crate) struct Offer<'a> {
    pub(crate) name: &'a str,
    pub(crate) title: &'a str,
}

#[derive(Serialize)]
pub(crate) struct SpellResult<'a> {
    pub(crate) name: &'a str,
    pub(crate) title: &'a str,
    url: Option<&'a str>,
    pub(crate) school: &'a str,
    pub(crate) level: &'a str,
    components: &'a [String],
    #[serde(serialize_with = "as_object")]
    details: &'a [(String, String)],
    description: &'a str,
    pub(crate) monsters: Vec<Caster<'a>>,
}

impl<'a> SpellResult<'a> {
    pub(super) fn new(spell: &'a Spell, casters: impl Iterator<Item = &'a Monster>) -> Self {
        let Spell { name, title, school, level, components, details, description, .. } = spell;
        let (url, monsters) = (spell.url.as_deref(), casters.map(Caster::new).collect());
        Self { name, title, url, school, level, components, details, description, monsters }
    }
}

fn as_object<S: Serializer>(pairs: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(label, text)| (label, text)))
}

/// A monster as a spell lists it.
#[derive(Serialize)]
pub(crate) struct Caster<'a> {
    pub(crate) name: &'a str,
    url: Option<&'a str>,
    pub(crate) cr: Option<&'a str>,
    xp: Option<u32>,
    /// Whether it has a stat block.
    can_fight: bool,
    spells: &'a [String],
}

impl<'a> Caster<'a> {
    fn new(monster: &'a Monster) -> Self {
        let stats = monster.stats.as_deref();
        Self {
            name: &monster.name,
            url: monster.url.as_deref(),
            cr: stats.and_then(|stats| stats.cr.as_deref()),
            xp: stats.and_then(|stats| stats.xp),
            can_fight: stats.is_some(),
            spells: &monster.spells,
        }
    }
}

#[derive(Serialize)]
pub(crate) struct MonsterResult<'a> {
    #[serde(flatten)]
    pub(crate) brief: Caster<'a>,
    aliases: &'a [String],
    pub(crate) stats: Option<&'a StatBlock>,
}

impl<'a> MonsterResult<'a> {
    pub(super) fn new(monster: &'a Monster) -> Self {
        Self {
            brief: Caster::new(monster),
            aliases: &monster.aliases,
            stats: monster.stats.as_deref(),
        }
    }
}
