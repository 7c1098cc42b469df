//! A monster as a `Battle(...)` writes it.

use std::collections::BTreeMap;

use ron::{extensions::Extensions, ser::PrettyConfig};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::model::Dice;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A struct whose fields after the `;` are written only if they say something.
macro_rules! sparse {
    ($name:ident { $($always:ident: $its:ty),*; $($field:ident: $kind:ty),* $(,)? }) => {
        #[derive(Default, PartialEq, Serialize)]
        pub(super) struct $name {
            $(pub $always: $its,)*
            $(#[serde(skip_serializing_if = "is_default")] pub $field: $kind,)*
        }
    };
}

sparse!(Entry {
    hp: u32, armor: i32, speed: u32;
    touch: Option<i32>, flat_footed: Option<i32>, initiative: Option<i32>, saves: Option<Saves>,
    fly: Option<u32>, space: Option<u32>, reach: Option<u32>, constitution: Option<u32>,
    traits: Vec<String>, regen: u32, regeneration: Option<Protection>, reduction: Vec<Protection>,
    resist: BTreeMap<&'static str, u32>, immune: Vec<&'static str>, vulnerable: Vec<&'static str>,
    spell_resistance: Option<u32>, ferocity: bool, evasion: bool, pounce: bool,
    melee: Option<Weapon>, secondary: Vec<Weapon>, ranged: Option<Weapon>, skills: Vec<Skill>,
    ignored: Vec<String>,
});

sparse!(Saves { fortitude: i32, reflex: i32, will: i32; });

sparse!(Protection { amount: u32; unless: Option<String> });

sparse!(Weapon {
    name: String, bonuses: Vec<i32>, damage: Dice;
    threat: Option<u32>, multiplier: Option<u32>, touch: bool, kinds: Vec<String>,
    overcomes: Vec<String>, extra: Vec<Extra>, increment: Option<u32>, increments: Option<u32>,
});

sparse!(Extra { damage: Dice; kinds: Vec<&'static str>, only: Option<&'static str> });

sparse!(Skill {
    name: String;
    damage: Option<Dice>, heal: Option<Dice>, kinds: Vec<String>, only: Option<String>,
    range: Option<u32>, area: Option<Area>, touch: Option<i32>, caster_level: Option<u32>,
    save: Option<Save>, targets: Option<u32>, below: Option<u32>,
    pool: Option<String>, uses: Option<u32>, recharge: Option<Dice>,
});

sparse!(Save { kind: SaveKind, dc: u32; negates: bool });

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Area {
    Burst(u32),
    Cone(u32),
    Line(u32),
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum SaveKind {
    Fortitude,
    #[default]
    Reflex,
    Will,
}

impl Entry {
    /// Adds to the list of what is not played, unless it is there.
    pub(super) fn ignore(&mut self, ability: impl Into<String>) {
        let ability = ability.into();
        if !self.ignored.iter().any(|listed| listed.eq_ignore_ascii_case(&ability)) {
            self.ignored.push(ability);
        }
    }

    /// Like [`ignore`](Self::ignore), for many of a kind, which share a line.
    pub(super) fn ignore_all(&mut self, heading: &str, names: impl IntoIterator<Item = String>) {
        let names = crate::names::each_once(names);
        if !names.is_empty() {
            self.ignore(format!("{heading} {}", names.join(", ")));
        }
    }
}

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// As RON, with a line for each value that is at most `depth` deep.
pub(super) fn written(value: &impl Serialize, depth: usize) -> String {
    let style = PrettyConfig::new().depth_limit(depth).new_line("\n");
    options().to_string_pretty(value, style).expect("an entry holds nothing that RON lacks")
}

/// Reads one of the tables that are built in.
pub(super) fn table<T: DeserializeOwned>(text: &str) -> Vec<T> {
    options().from_str(text).expect("the built-in tables are sound")
}
