//! Reads a request. A field that is absent, null or empty does not filter.

use serde_json::{Map, Value};
use tickwright_core::text::{decode, suggest};

const LIMIT_DEFAULT: usize = 10;
const NAME_BYTES_MAX: usize = 1_000;
const MISC_BYTES_MAX: usize = 10_000;
const VALUES_MAX: usize = 1_000;

const COMMON_FIELDS: [&str; 6] = ["kind", "id", "name", "advanced", "limit", "offset"];
const SPELL_FIELDS: [&str; 5] = ["levels", "components", "classes", "schools", "misc"];
const MONSTER_FIELDS: [&str; 4] = ["cr_min", "cr_max", "types", "subtypes"];

/// A search for spells or for monsters.
#[derive(Debug)]
pub struct Request {
    /// Whatever the client likes, to be sent back with the answer.
    pub(super) id: Value,
    pub(super) name: String,
    pub(super) limit: usize,
    pub(super) offset: usize,
    pub(super) filters: Filters,
}

#[derive(Debug)]
pub(super) enum Filters {
    Spells(SpellFilters),
    Monsters(MonsterFilters),
}

#[derive(Debug)]
pub(super) struct SpellFilters {
    pub(super) levels: Vec<i64>,
    pub(super) components: Vec<String>,
    pub(super) classes: Vec<String>,
    pub(super) schools: Vec<String>,
    pub(super) misc: String,
}

#[derive(Debug)]
pub(super) struct MonsterFilters {
    pub(super) cr_min: Option<f64>,
    pub(super) cr_max: Option<f64>,
    pub(super) types: Vec<String>,
    pub(super) subtypes: Vec<String>,
}

impl Request {
    /// Reads a request, or says in a sentence what is wrong with it.
    pub fn new(json: &Value) -> Result<Self, String> {
        let example = r#"a request is an object, such as {"name": "cure", "limit": 10}"#;
        let fields = Fields(json.as_object().ok_or(example)?);
        let filters = match fields.text("kind", NAME_BYTES_MAX)?.as_str() {
            "" | "spells" => {
                fields.allow(&SPELL_FIELDS, "spells")?;
                Filters::Spells(SpellFilters {
                    levels: fields.list("levels", "whole numbers", integer)?,
                    components: fields
                        .list("components", "strings", |it| Some(it.as_str()?.trim().into()))?,
                    classes: fields.words("classes")?,
                    schools: fields.words("schools")?,
                    misc: fields.text("misc", MISC_BYTES_MAX)?,
                })
            }
            "monsters" => {
                fields.allow(&MONSTER_FIELDS, "monsters")?;
                let bound = |name| {
                    let read = |it: &Value| it.as_f64().or_else(|| rating(it.as_str()?));
                    fields.read(name, r#"a challenge rating, such as 5 or "1/2""#, read)
                };
                Filters::Monsters(MonsterFilters {
                    cr_min: bound("cr_min")?,
                    cr_max: bound("cr_max")?,
                    types: fields.words("types")?,
                    subtypes: fields.words("subtypes")?,
                })
            }
            other => return Err(format!("`kind` is `spells` or `monsters`, not `{other:.40}`")),
        };
        let count =
            |name| fields.read(name, "a whole number from 0", |it| integer(it)?.try_into().ok());
        Ok(Self {
            id: json["id"].clone(),
            name: fields.text("name", NAME_BYTES_MAX)?,
            limit: count("limit")?.unwrap_or(LIMIT_DEFAULT),
            offset: count("offset")?.unwrap_or(0),
            filters,
        })
    }
}

/// JSON text as a tree, in whichever encoding an editor or a shell saved it.
pub(crate) fn parse_json(bytes: &[u8]) -> Result<Value, String> {
    let text = decode(bytes).map_err(|_| "the request is not text".to_owned())?;
    serde_json::from_str(&text).map_err(|cause| format!("the request is not JSON: {cause}"))
}

/// `5`, `1/2` or `0.5` as a number.
pub(super) fn rating(text: &str) -> Option<f64> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let rating = above.trim().parse::<f64>().ok()? / below.trim().parse::<f64>().ok()?;
    rating.is_finite().then_some(rating)
}

/// Forms and query strings send their numbers as text.
fn integer(value: &Value) -> Option<i64> {
    let whole =
        || value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64);
    value.as_i64().or_else(whole).or_else(|| value.as_str()?.trim().parse().ok())
}

struct Fields<'a>(&'a Map<String, Value>);

impl Fields<'_> {
    /// A misspelt filter would otherwise widen the answer unseen.
    fn allow(&self, own: &[&str], kind: &str) -> Result<(), String> {
        let known = || COMMON_FIELDS.iter().chain(own).copied();
        let Some(name) = self.0.keys().find(|name| known().all(|known| known != *name)) else {
            return Ok(());
        };
        let help = match MONSTER_FIELDS.contains(&name.as_str()) {
            true => Some(r#"add "kind": "monsters""#.to_owned()),
            false => suggest(name, known()),
        };
        let help = help.unwrap_or_else(|| format!("it has {}", Vec::from_iter(known()).join(", ")));
        Err(format!("a search for {kind} has no field `{name:.40}`: {help}"))
    }

    fn read<T>(
        &self,
        name: &str,
        expected: &str,
        read: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<Option<T>, String> {
        let Some(value) = self.0.get(name).filter(|value| !value.is_null() && *value != "") else {
            return Ok(None);
        };
        let refusal = || format!("`{name}` must be {expected}, not {:.60}", value.to_string());
        read(value).map(Some).ok_or_else(refusal)
    }

    fn text(&self, name: &str, bytes_max: usize) -> Result<String, String> {
        let text =
            self.read(name, "a string", |it| it.as_str().map(str::to_owned))?.unwrap_or_default();
        match text.len() > bytes_max {
            true => Err(format!("`{name}` is over the limit of {bytes_max} bytes")),
            false => Ok(text),
        }
    }

    /// A lone value stands for a list of it.
    fn list<T>(
        &self,
        name: &str,
        of: &str,
        item: fn(&Value) -> Option<T>,
    ) -> Result<Vec<T>, String> {
        let read = |value: &Value| -> Option<Vec<T>> {
            value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice)
                .iter()
                .map(item)
                .collect()
        };
        let items = self.read(name, &format!("a list of {of}"), read)?.unwrap_or_default();
        match items.len() > VALUES_MAX {
            true => Err(format!("`{name}` is over the limit of {VALUES_MAX} values")),
            false => Ok(items),
        }
    }

    fn words(&self, name: &str) -> Result<Vec<String>, String> {
        self.list(name, "strings", |it| Some(it.as_str()?.trim().to_lowercase()))
    }
}
