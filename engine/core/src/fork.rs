//! A change made to a run from outside, between two ticks.

use serde::{Deserialize, Serialize};

use crate::{Id, Kind, Problem, Result, Scenario, Snapshot, Value, text::suggest};

/// The skill in the cause of a poked field.
pub(crate) const POKE: &str = "poke";
/// The skill of the cause whose note is a fork's new seed. No game's skill has brackets.
pub(crate) const RESEED: &str = "(reseed)";

/// Where a run leaves the replay that it was forked from. Its changes are the last thing that
/// happens in its tick. The order of the fields is part of the replay format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fork {
    /// The parent's file name.
    pub parent: String,
    /// The last tick that it shares with the parent.
    pub tick: u64,
    /// The parent's state hash at that tick.
    pub parent_hash: u64,
    /// The seed of the later ticks, if it changes.
    pub seed: Option<u64>,
    pub(crate) pokes: Vec<Poke>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Poke {
    pub(crate) entity: u32,
    pub(crate) path: String,
    pub(crate) value: Value<'static>,
    written: String,
}

impl Fork {
    /// A fork that changes nothing yet, of the replay called `parent` at the tick of `state`.
    pub fn new(parent: &str, state: &Snapshot) -> Self {
        let (tick, parent_hash) = (state.tick(), state.hash());
        Self { parent: parent.to_owned(), tick, parent_hash, seed: None, pokes: Vec::new() }
    }

    /// Adds a change to `state`, written as `ID.FIELD=VALUE` with the value as tools show it.
    pub fn poke(&mut self, scenario: &Scenario, state: &Snapshot, written: &str) -> Result<()> {
        self.pokes.push(Poke::read(scenario, state, written).map_err(|mut problem| {
            problem.message = format!("--poke {written}: {}", problem.message);
            problem
        })?);
        Ok(())
    }

    /// Its changes of fields, as they were written.
    pub fn pokes(&self) -> impl Iterator<Item = &str> {
        self.pokes.iter().map(|poke| poke.written.as_str())
    }
}

impl Poke {
    fn read(scenario: &Scenario, state: &Snapshot, written: &str) -> Result<Self, Problem> {
        let parts = written.split_once('=').and_then(|(address, value)| {
            let (entity, path) = address.trim().split_once('.')?;
            Some((entity.parse::<Id>().ok()?, path, value.trim()))
        });
        let (id, path, text) = parts.ok_or_else(|| {
            Problem::new("expected ID.FIELD=VALUE").with_help("as in `--poke 0.hp=1`".to_owned())
        })?;
        let slot = state.require_field(id, path)?;
        let field = state.schema().field(slot);
        if field.is_list && slot.index.is_none() {
            let help = format!("name one of its items, as in `{path}.0`");
            return Err(Problem::new(format!("`{path}` is a list")).with_help(help));
        }
        let number = || text.replace('_', "").parse::<i64>().ok();
        let unquoted = ron::from_str::<String>(text).unwrap_or_else(|_| text.to_owned());
        let label = |same: fn(&str, &str) -> bool| {
            field.labels.iter().position(|label| same(label, &unquoted)).map(|code| code as i64)
        };
        let (code, expected) = match field.kind {
            Kind::Text => (None, ""),
            Kind::Number => (number(), "a whole number"),
            Kind::Flag => {
                (text.to_lowercase().parse::<bool>().ok().map(i64::from), "true or false")
            }
            Kind::Entity => {
                (text.parse::<Id>().ok().map(|id| id.number().into()), "an entity's id")
            }
            Kind::Code => {
                let labelled =
                    label(|one, other| one == other).or(label(str::eq_ignore_ascii_case));
                let read = || scenario.any_game().read_code(&field.name, &unquoted);
                (labelled.or_else(number).or_else(read), "one of its values")
            }
        };
        let value = match code {
            Some(code) => Value::Int(code),
            None if text.eq_ignore_ascii_case("none") => Value::None,
            None if field.kind == Kind::Text => Value::Text(unquoted.into()),
            None => {
                let help = suggest(&unquoted, field.labels.iter().map(String::as_str));
                let message = format!("`{path}` takes {expected}, not `{text}`");
                return Err(Problem::new(message).with_help(help));
            }
        };
        let path = state.schema().path(slot);
        Ok(Self { entity: id.number(), path, value, written: written.to_owned() })
    }
}
