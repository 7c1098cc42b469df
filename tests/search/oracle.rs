//! The rules of a search, applied to one spell after another, against the index.

use std::{cmp::Reverse, collections::BTreeSet};

use rand_pcg::{Pcg32, rand_core::Rng};
use serde_json::{Value, json};
use tickwright_compendium::search::keywords;

use crate::support::{Server, import, names};

const COMPONENTS: [&str; 8] = ["V", "S", "M", "F", "DF", "M_DF", "F_DF", "AF"];

struct Spell {
    name: String,
    key: String,
    pairs: Vec<(String, u64)>,
    school: String,
    components: Vec<Value>,
    stems: BTreeSet<String>,
}

fn key(name: &str) -> String {
    Vec::from_iter(name.to_lowercase().replace(['\'', '/', ','], " ").split_whitespace()).join(" ")
}

fn pairs(line: &str) -> Vec<(String, u64)> {
    let mut pairs = Vec::new();
    for piece in line.to_lowercase().split(',').map(str::trim) {
        let Some((_, Ok(last))) =
            piece.rsplit_once(' ').map(|(rest, end)| (rest, end.parse::<u64>()))
        else {
            continue;
        };
        for part in piece.split('/') {
            let class = part.trim_end_matches(|it: char| it.is_ascii_digit());
            pairs.push((class.trim().to_owned(), part[class.len()..].parse().unwrap_or(last)));
        }
    }
    pairs
}

impl Spell {
    fn new(record: &Value) -> Self {
        let text = |field: &str| record[field].as_str().unwrap();
        Self {
            name: text("name").into(),
            key: key(text("name")),
            pairs: pairs(text("Level")),
            school: text("School").split(' ').next().unwrap().to_lowercase(),
            components: record["components"].as_array().unwrap().clone(),
            stems: keywords(text("description")).into_iter().collect(),
        }
    }
}

/// Every match, in order.
fn search<'a>(spells: &'a [Spell], request: &Value) -> Vec<&'a str> {
    let [levels, classes, schools, components] = ["levels", "classes", "schools", "components"]
        .map(|field| request[field].as_array().unwrap());
    let (prefix, stems) =
        (key(request["name"].as_str().unwrap()), keywords(request["misc"].as_str().unwrap()));
    let score = |spell: &Spell| stems.iter().filter(|stem| spell.stems.contains(*stem)).count();
    let fits = |(class, level): &(String, u64)| {
        (classes.is_empty() || classes.iter().any(|it| it == class))
            && (levels.is_empty() || levels.iter().any(|it| it == level))
    };
    let mut found = Vec::from_iter(spells.iter().filter(|spell| {
        spell.key.starts_with(&prefix)
            && (classes.is_empty() && levels.is_empty() || spell.pairs.iter().any(fits))
            && (schools.is_empty() || schools.iter().any(|it| *it == spell.school))
            && (components.is_empty() || components.iter().any(|it| spell.components.contains(it)))
            && (stems.is_empty() || score(spell) > 0)
    }));
    found.sort_by_cached_key(|spell| (Reverse(score(spell)), &spell.name));
    found.into_iter().map(|spell| spell.name.as_str()).collect()
}

pub struct Chance(Pcg32);

impl Chance {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 1))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// None half of the time, and otherwise up to `most`.
    fn some<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(2) * (1 + self.below(most))).map(|_| make(self)).collect()
    }
}

/// Asks `count` requests that are made of the records' own values, and of a few that none has.
pub fn compare(server: &Server, records: &[Value], count: usize) {
    let spells = Vec::from_iter(records.iter().map(Spell::new));
    let (mut chance, mut socket, mut with_matches) = (Chance::new(7), server.socket(), 0);
    for _ in 0..count {
        let name = chance.pick(&spells).name.clone();
        let name = &name[..name.len().min(*chance.pick(&[0, 0, 0, 0, 1, 1, 2, 4, 40]))];
        let word = |chance: &mut Chance| {
            let words =
                Vec::from_iter(chance.pick(records)["description"].as_str().unwrap().split(' '));
            (*chance.pick(&words)).to_owned()
        };
        let class = |chance: &mut Chance| {
            let pairs = &chance.pick(&spells).pairs;
            pairs
                .get(chance.below(pairs.len() + 1))
                .map_or("necromancer".to_owned(), |pair| pair.0.clone())
        };
        let (limit, offset) = (*chance.pick(&[0, 1, 10, 10, 30]), *chance.pick(&[0, 0, 0, 7]));
        let request = json!({
            "name": if chance.below(3) == 0 { name.to_uppercase().replace(' ', "', ") } else { name.into() },
            "advanced": chance.below(2) == 0,
            "levels": chance.some(4, |chance| chance.below(11)),
            "classes": chance.some(3, class),
            "schools": chance.some(3, |chance| chance.pick(&spells).school.clone()),
            "components": chance.some(4, |chance| *chance.pick(&COMPONENTS)),
            "misc": chance.some(12, word).join(" "),
            "limit": limit,
            "offset": offset,
        });
        let (answer, expected) = (socket.ask(&request), search(&spells, &request));
        assert_eq!(answer["total"], expected.len(), "{request}");
        let page = Vec::from_iter(expected.iter().copied().skip(offset).take(limit));
        assert_eq!(names(&answer["results"]), page, "{request}");
        with_matches += usize::from(!expected.is_empty());
    }
    assert!(
        with_matches > count / 3 || records.len() == 1,
        "only {with_matches} requests matched anything"
    );
}

fn invented_spell(chance: &mut Chance, name: String) -> Value {
    let levels = [
        "bard 1",
        "Sorcerer/Wizard 2",
        "cleric 1/oracle 3",
        "druid 0",
        "wizard 9",
        "bard 2",
        "magus",
        "s",
    ];
    let common = [
        "burns",
        "burning",
        "The",
        "healed",
        "dragon's",
        "ox",
        "feet.Small",
        "of",
        "wounds",
        "2d6",
    ];
    let mut level = Vec::from_iter((0..=chance.below(3)).map(|_| *chance.pick(&levels)));
    level.extend((chance.below(200) == 0).then_some("red mantis assassin 4"));
    let mut words = Vec::from_iter((0..4).map(|_| (*chance.pick(&common)).to_owned()));
    words.push(letters(chance, "bcdgk", 4));
    json!({
        "name": name,
        "Level": level.join(", "),
        "School": chance.pick(&["evocation [fire]", "Illusion (figment)", "illusion", "necromancy"]),
        "components": BTreeSet::from_iter(chance.some(4, |chance| *chance.pick(&COMPONENTS))),
        "description": words.join(" "),
    })
}

pub fn letters(chance: &mut Chance, alphabet: &str, count: usize) -> String {
    (0..count).map(|_| char::from(*chance.pick(alphabet.as_bytes()))).collect()
}

#[test]
fn random_requests_get_the_oracles_answers() {
    let mut chance = Chance::new(1);
    // 640 fills its last block of 64 exactly.
    for count in [1, 640, 701] {
        let mut all = BTreeSet::new();
        while all.len() < count {
            all.insert(format!(
                "{} {}",
                letters(&mut chance, "abc", 3),
                letters(&mut chance, "defgh", 4)
            ));
        }
        let spells = Vec::from_iter(all.into_iter().map(|name| invented_spell(&mut chance, name)));
        let data = import(&spells, &[]);
        compare(&Server::start(Some(data.path()), &[]), &spells, count.clamp(20, 400));
    }
}
