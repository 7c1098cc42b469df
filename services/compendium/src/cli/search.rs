//! `compendium search`.

use std::io::{self, Read, Write};

use clap::Args;
use serde_json::{Value, json};
use tickwright_core::{Problem, Result};

use super::Data;
use crate::{
    console::{note, say},
    search::{Answer, Offer, Request, Results, Searcher, parse_json},
};

const REQUEST_BYTES_MAX: u64 = 1 << 20;

/// Search the spells or the monsters
#[derive(Args)]
#[command(after_help = "Examples:
  tickwright compendium search cure --class cleric --level 1,2
  tickwright compendium search --monsters --cr 1/2-3 --type undead
  tickwright compendium search --request '{\"misc\": \"fire damage\", \"limit\": 5}' --json")]
pub(super) struct Search {
    /// The start of a name
    #[arg(value_name = "NAME")]
    name: Vec<String>,

    /// Spells of any of these levels
    #[arg(long, value_name = "N", value_delimiter = ',')]
    level: Vec<i64>,

    /// Spells of any of these classes
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    class: Vec<String>,

    /// Spells of any of these schools
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    school: Vec<String>,

    /// Spells with any of these components: V, S, M, F, DF, M_DF, F_DF, AF
    #[arg(long, value_name = "LETTERS", value_delimiter = ',')]
    component: Vec<String>,

    /// Spells whose descriptions have any of these words, those with the most first
    #[arg(long, value_name = "TEXT")]
    keywords: Option<String>,

    /// Search the monsters, as --cr, --type and --subtype also do
    #[arg(long, conflicts_with_all = SPELL_OPTIONS)]
    monsters: bool,

    /// Monsters of this challenge rating, or of a range with both its ends: 5, 1/2-3, 15-
    #[arg(long, value_name = "CR", allow_hyphen_values = true, conflicts_with_all = SPELL_OPTIONS)]
    cr: Option<String>,

    /// Monsters of any of these types
    #[arg(long = "type", value_name = "NAME", value_delimiter = ',', conflicts_with_all = SPELL_OPTIONS)]
    kind: Vec<String>,

    /// Monsters of any of these subtypes
    #[arg(long, value_name = "NAME", value_delimiter = ',', conflicts_with_all = SPELL_OPTIONS)]
    subtype: Vec<String>,

    /// The most results to show
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: u32,

    /// The whole search as the server takes it; `-` reads it from standard input
    #[arg(long, value_name = "JSON", conflicts_with_all = SPELL_OPTIONS)]
    #[arg(conflicts_with_all = ["name", "monsters", "cr", "kind", "subtype", "limit"])]
    request: Option<String>,

    #[command(flatten)]
    data: Data,
}

const SPELL_OPTIONS: [&str; 5] = ["level", "class", "school", "component", "keywords"];

impl Search {
    pub(super) fn execute(self, json: bool) -> Result<()> {
        let request = self.to_json().and_then(|json| Request::new(&json)).map_err(Problem::new)?;
        let searcher = open(&self.data)?;
        let answer = searcher.answer(&request);
        if json {
            let _ = writeln!(io::stdout(), "{}", answer.to_json());
        } else {
            show(&answer);
        }
        Ok(())
    }

    fn to_json(&self) -> Result<Value, String> {
        let (name, limit) = (self.name.join(" "), self.limit);
        let is_for_monsters =
            self.monsters || self.cr.is_some() || !self.kind.is_empty() || !self.subtype.is_empty();
        match self.request.as_deref() {
            Some("-") => parse_json(&read_input()?),
            Some(text) => parse_json(text.as_bytes()),
            None if is_for_monsters => {
                let cr = self.cr.as_deref().unwrap_or_default();
                let (least, most) = cr.split_once('-').unwrap_or((cr, cr));
                Ok(json!({
                    "kind": "monsters", "name": name, "limit": limit,
                    "cr_min": least, "cr_max": most, "types": self.kind, "subtypes": self.subtype,
                }))
            }
            None => {
                let components =
                    self.component.iter().map(|it| it.to_uppercase().replace('/', "_"));
                Ok(json!({
                    "name": name, "limit": limit, "levels": self.level, "classes": self.class,
                    "schools": self.school, "components": Vec::from_iter(components), "misc": self.keywords,
                }))
            }
        }
    }
}

pub(super) fn open(data: &Data) -> Result<Searcher> {
    let searcher = Searcher::open(data.folder.as_deref())?;
    if searcher.is_rebuilt {
        note(
            "note: the stored index is missing or out of date, so it was built in memory; \
              the next `crawl` or `import` stores it",
        );
    }
    Ok(searcher)
}

fn read_input() -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match io::stdin().take(REQUEST_BYTES_MAX + 1).read_to_end(&mut bytes) {
        Err(cause) => Err(format!("cannot read the request: {cause}")),
        Ok(length) if length as u64 > REQUEST_BYTES_MAX => {
            Err("the request is over the limit of 1 MiB".into())
        }
        Ok(_) => Ok(bytes),
    }
}

fn show(answer: &Answer) {
    let (kind, rows): (_, Vec<[String; 3]>) = match &answer.results {
        Results::Spells(spells) => {
            let rows = spells.iter().map(|spell| {
                let school = spell.school.split_whitespace().next().unwrap_or_default();
                let casters = match &spell.monsters[..] {
                    [] => String::new(),
                    [only] => format!("  (cast by {})", only.name),
                    [first, rest @ ..] => {
                        format!("  (cast by {} and {} more)", first.name, rest.len())
                    }
                };
                [spell.title.to_owned(), school.to_owned(), format!("{}{casters}", spell.level)]
            });
            ("spells", rows.collect())
        }
        Results::Monsters(monsters) => {
            let rows = monsters.iter().map(|monster| {
                let cr = monster.brief.cr.map(|cr| format!("CR {cr}")).unwrap_or_default();
                let about = monster.stats.map_or("no stat block".to_owned(), |stats| {
                    let words = stats.size.iter().chain(&stats.creature_type).map(String::as_str);
                    format!("{}, {} hp", Vec::from_iter(words).join(" "), stats.hp)
                });
                [monster.brief.name.to_owned(), cr, about]
            });
            ("monsters", rows.collect())
        }
    };
    let [first, second] = [0, 1].map(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60)
    });
    for [name, middle, rest] in &rows {
        say(format!("{name:first$}  {middle:second$}  {rest}").trim_end());
    }

    note(format_args!("{} of {} {kind}", rows.len(), answer.total));
    let titles =
        |offers: &[Offer]| Vec::from_iter(offers.iter().map(|offer| offer.title)).join("; ");
    if !answer.containing.is_empty() {
        let unlisted = answer.containing_total - answer.containing.len();
        let rest = if unlisted > 0 { format!("; and {unlisted} more") } else { String::new() };
        note(format_args!("with these words in the name: {}{rest}", titles(&answer.containing)));
    }
    if !answer.near.is_empty() {
        note(format_args!("did you mean: {}", titles(&answer.near)));
    }
}
