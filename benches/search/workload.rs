//! The queries, and the larger data.

use serde_json::{Value, json};

const CLASSES: [&str; 6] = ["wizard", "cleric", "druid", "bard", "witch", "paladin"];
const SCHOOLS: [&str; 4] = ["evocation", "conjuration", "necromancy", "transmutation"];
const COMPONENTS: [&str; 4] = ["V", "M", "DF", "F"];

/// The known requests; each key press of ten names; ten names with a typo; and sixty with filters
/// and one to four keywords, in each combination.
pub(crate) fn queries(spells: &[Value], known: &[Value]) -> Vec<Value> {
    let spread = |count: usize| spells.iter().step_by(spells.len().div_ceil(count));
    let named = |name: &str| json!({ "name": name, "levels": [], "components": [], "classes": [], "schools": [], "misc": "", "limit": 10 });
    let mut queries = Vec::from_iter(known.iter().map(|query| query["request"].clone()));
    for name in spread(10).map(|spell| spell["name"].as_str().unwrap()) {
        queries
            .extend(name.char_indices().map(|(at, letter)| named(&name[..at + letter.len_utf8()])));
        queries.push(named(&String::from_iter(name.chars().take(2).chain(name.chars().skip(3)))));
    }
    for (at, spell) in spread(60).enumerate() {
        let words = spell["description"].as_str().unwrap().split(' ').filter(|word| word.len() > 4);
        let filters = [
            ("misc", json!(Vec::from_iter(words.take(1 + at / 2 % 4)).join(" "))),
            ("classes", json!([CLASSES[at % CLASSES.len()]])),
            ("levels", json!([at % 9, at % 9 + 1])),
            ("schools", json!([SCHOOLS[at % SCHOOLS.len()]])),
            ("components", json!([COMPONENTS[at % COMPONENTS.len()]])),
        ];
        let mut query = named("");
        for (bit, (field, value)) in filters.into_iter().enumerate() {
            if at >> bit & 1 == 1 {
                query[field] = value;
            }
        }
        queries.push(query);
    }
    queries
}

/// Each further copy has one more word on every name, and its monsters cast its own spells. So every
/// query matches as many times more.
pub(crate) fn copied(
    spells: &[Value],
    monsters: &[Value],
    copies: usize,
) -> (Vec<Value>, Vec<Value>) {
    let copy_all = |records: &[Value]| {
        let mut records = records.to_vec();
        records.sort_by_cached_key(|record| record["name"].to_string());
        records.dedup_by(|a, b| a["name"] == b["name"]);
        let mut all = records.clone();
        for copy in 1..copies {
            let rename =
                |name: &mut Value| *name = format!("{} copy{copy}", name.as_str().unwrap()).into();
            for mut record in records.iter().cloned() {
                rename(&mut record["name"]);
                record
                    .get_mut("spells")
                    .and_then(Value::as_array_mut)
                    .into_iter()
                    .flatten()
                    .for_each(rename);
                all.push(record);
            }
        }
        all
    };
    (copy_all(spells), copy_all(monsters))
}
