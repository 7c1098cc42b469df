//! compendium.jsonl: a header, and then a record a line.

use std::{borrow::Cow, collections::BTreeMap};

use serde::{Deserialize, Serialize};
use tickwright_core::Problem;

use super::records::{Origin, Records};
use crate::model::{Monster, Spell, web_address};

const FORMAT: &str = "tickwright compendium";
const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Header {
    format: String,
    version: u32,
    /// How many lines follow.
    records: usize,
    /// The program that wrote the derived files, and the hash of the lines that it made them from.
    derived_from: String,
    derived: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Record<'a> {
    Spell(Origin, Cow<'a, Spell>),
    Monster(Origin, Cow<'a, Monster>),
}

pub(super) fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}

fn provenance(body: &[u8]) -> String {
    format!("{} {}", env!("CARGO_PKG_VERSION"), hash(body))
}

fn push_line(bytes: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(&mut *bytes, value).expect("records have only strings as keys");
    bytes.push(b'\n');
}

pub(super) fn body(records: &Records) -> Vec<u8> {
    let mut body = Vec::new();
    for ((origin, _), spell) in &records.spells {
        push_line(&mut body, &Record::Spell(*origin, Cow::Borrowed(spell)));
    }
    for ((origin, _), monster) in &records.monsters {
        push_line(&mut body, &Record::Monster(*origin, Cow::Borrowed(monster)));
    }
    body
}

pub(super) fn with_header(body: &[u8], derived: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let header = Header {
        format: FORMAT.into(),
        version: VERSION,
        records: String::from_utf8_lossy(body).lines().count(),
        derived_from: provenance(body),
        derived: derived.iter().map(|(file, bytes)| ((*file).to_owned(), hash(bytes))).collect(),
    };
    let mut whole = Vec::new();
    push_line(&mut whole, &header);
    whole.extend_from_slice(body);
    whole
}

/// The records, and the hashes of the derived files that belong to them.
pub(super) fn read(bytes: &[u8]) -> Result<(Records, BTreeMap<String, String>), Problem> {
    let damaged = |what: String| {
        Problem::new(what).with_help("mend it, or delete it and crawl or import again".to_owned())
    };
    let text = str::from_utf8(bytes).map_err(|_| damaged("it is not UTF-8".into()))?;
    let (first, body) = text.split_once('\n').unwrap_or((text, ""));
    let header = serde_json::from_str::<Header>(first.trim_start_matches('\u{feff}')).ok();
    let header = header.filter(|header| header.format == FORMAT);
    let header = header.ok_or_else(|| damaged("it is not a compendium".into()))?;
    if header.version > VERSION {
        return Err(Problem::new(format!(
            "it has format {}, and this tickwright reads formats up to {VERSION}",
            header.version
        )));
    }
    let (mut records, mut count) = (Records::default(), 0);
    for (line, number) in body.lines().zip(2..).filter(|(line, _)| !line.trim().is_empty()) {
        let record = serde_json::from_str(line).map_err(|cause| {
            let at = cause.column().saturating_sub(1);
            damaged(crate::report::without_place(&cause)).on_line(number, line, at..at + 1)
        })?;
        // The file may have been edited, and its addresses become links.
        match record {
            Record::Spell(origin, mut spell) => {
                spell.to_mut().url = spell.url.as_deref().and_then(web_address);
                records.put_spell(origin, spell.into_owned());
            }
            Record::Monster(origin, mut monster) => {
                monster.to_mut().url = monster.url.as_deref().and_then(web_address);
                records.put_monster(origin, monster.into_owned());
            }
        }
        count += 1;
    }
    if count < header.records {
        return Err(damaged(format!("it is cut short: {count} of {} records", header.records)));
    }
    let is_current = header.derived_from == provenance(body.as_bytes());
    Ok((records, if is_current { header.derived } else { BTreeMap::new() }))
}
