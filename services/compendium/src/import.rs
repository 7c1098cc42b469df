//! The formats of spells.json and monsters.json: each a list of objects.

use std::{fs::File, io::Read, path::Path};

use serde_json::{Map, Value};
use tickwright_core::{Problem, Result};

use crate::{
    model::{Monster, Spell, web_address},
    names,
    read::{self, Page},
    report::{Remark, Trouble, excerpt, without_place},
    search::unread_levels,
    store,
};

const BYTES_MAX: u64 = 256 << 20;

/// Reads a whole file, or refuses it.
pub(crate) fn file(path: &Path) -> Result<Page> {
    let refuse = |problem: Problem| problem.in_file(path.display());
    let mut bytes = Vec::new();
    (File::open(path).and_then(|file| file.take(BYTES_MAX + 1).read_to_end(&mut bytes)))
        .map_err(|cause| store::cannot("read", path, &cause))?;
    if bytes.len() as u64 > BYTES_MAX {
        return Err(refuse(Problem::new(format!("it is over {} MiB", BYTES_MAX >> 20))).into());
    }
    let (text, assumed) = read::decode(&bytes, None).map_err(|why| refuse(Problem::new(why)))?;
    let mut page = records(&text).map_err(refuse)?;
    page.remarks.extend(assumed.map(|how| Remark::new(Trouble::Assumed, how)));
    Ok(page)
}

fn records(text: &str) -> Result<Page, Problem> {
    let mut values = Vec::new();
    // Besides one list, an object a line will do.
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        match value {
            Ok(Value::Array(list)) => values.extend(list),
            Ok(value) => values.push(value),
            Err(cause) => {
                let line = text.lines().nth(cause.line().saturating_sub(1)).unwrap_or_default();
                let at = cause.column().saturating_sub(1);
                let problem = Problem::new(format!("it is not JSON: {}", without_place(&cause)));
                return Err(problem.on_line(cause.line(), line, at..at + 1));
            }
        }
    }
    let mut page = Page::default();
    for (value, number) in values.into_iter().zip(1..) {
        if let Err(why) = add(value, &mut page) {
            page.remarks.push(Remark::new(Trouble::Skipped, format!("record {number}: {why}")));
        }
    }
    if page.spells.is_empty() && page.monsters.is_empty() {
        let first = page.remarks.first().map(|remark| remark.message.clone());
        return Err(Problem::new("it holds no spell and no monster").with_help(first));
    }
    Ok(page)
}

fn add(value: Value, page: &mut Page) -> Result<(), String> {
    let Value::Object(fields) = value else { return Err("it is not an object".into()) };
    let mut record = Record { fields, unread: Vec::new() };
    let name = record.text("name").replace(|it: char| it.is_whitespace() || it.is_control(), " ");
    let name = name.trim().to_owned();
    names::check(&name)?;
    let is_spell = ["school", "level", "description"].iter().any(|key| record.has(key));
    if !is_spell && !record.has("spells") {
        let name = excerpt(&name);
        return Err(format!("`{name}` has neither a spell's `School` nor a monster's `spells`"));
    }
    let address = record.text("url");
    let url = web_address(&address);
    if url.is_none() && !address.is_empty() {
        record.unread.push(("url".into(), format!("`{}` is not http or https", excerpt(&address))));
    }
    if is_spell {
        page.spells.push(Spell { url, ..spell(&name, &mut record) });
    } else {
        let spells = record.list("spells");
        let spells = names::each_once(spells.iter().map(|spell| names::spell(spell)));
        page.monsters.push(Monster { name: name.clone(), url, spells, ..Monster::default() });
    }
    page.remarks.extend(
        record.unread.into_iter().map(|(key, message)| {
            Remark::new(Trouble::Unread, message).about(&name).in_field(&key)
        }),
    );
    Ok(())
}

fn spell(name: &str, record: &mut Record) -> Spell {
    // A name that is already in the format's own form stays exactly so, double blank and all.
    let is_reduced = !name.contains(|it: char| it.is_uppercase() || "'’/,".contains(it));
    let mut spell = Spell {
        name: if is_reduced { name.to_owned() } else { names::spell(name) },
        title: if is_reduced { names::title_of_spell(name) } else { name.to_owned() },
        school: record.text("school"),
        level: record.text("level"),
        description: record.text("description"),
        ..Spell::default()
    };
    for (key, text) in [("School", &spell.school), ("Level", &spell.level)] {
        if text.is_empty() && !record.unread.iter().any(|(seen, _)| key.eq_ignore_ascii_case(seen))
        {
            record.unread.push((key.into(), "the record gives none".into()));
        }
    }
    for piece in unread_levels(&spell.level) {
        record.unread.push(("Level".into(), format!("cannot read `{}`", excerpt(piece))));
    }
    for printed in record.list("components") {
        match Spell::component(&printed) {
            Some(component) => spell.components.push(component.to_owned()),
            None => {
                let message = format!("cannot read `{}`", excerpt(&printed));
                record.unread.push(("components".into(), message));
            }
        }
    }
    // The index works out its own.
    record.take("keywords");
    for (key, value) in std::mem::take(&mut record.fields) {
        let text = record.as_text(&key, value);
        // A stray key such as `Augmented (6th):` repeats a part of the description.
        let is_repeat = key.ends_with(':') && spell.description.contains(&text);
        if !text.is_empty() && !is_repeat {
            spell.details.push((key.trim_end_matches(':').to_owned(), text));
        }
    }
    spell
}

/// An object whose keys, in any letter case, are taken one by one.
struct Record {
    fields: Map<String, Value>,
    /// Each key whose value is of no use, and why.
    unread: Vec<(String, String)>,
}

impl Record {
    fn has(&self, wanted: &str) -> bool {
        self.fields.keys().any(|key| key.eq_ignore_ascii_case(wanted))
    }

    fn take(&mut self, wanted: &str) -> Value {
        let key = self.fields.keys().find(|key| key.eq_ignore_ascii_case(wanted)).cloned();
        key.and_then(|key| self.fields.shift_remove(&key)).unwrap_or_default()
    }

    fn as_text(&mut self, key: &str, value: Value) -> String {
        match value {
            Value::String(text) => return text.trim().to_owned(),
            Value::Null => {}
            other => {
                let message = format!("`{}` is not text", excerpt(&other.to_string()));
                self.unread.push((key.to_owned(), message));
            }
        }
        String::new()
    }

    fn text(&mut self, key: &str) -> String {
        let value = self.take(key);
        self.as_text(key, value)
    }

    /// A list, or one text with commas.
    fn list(&mut self, key: &str) -> Vec<String> {
        let mut list: Vec<String> = match self.take(key) {
            Value::Array(values) => values.into_iter().map(|it| self.as_text(key, it)).collect(),
            other => self.as_text(key, other).split(',').map(|it| it.trim().to_owned()).collect(),
        };
        list.retain(|item| !item.is_empty());
        list
    }
}
