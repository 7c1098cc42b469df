//! Finds what a person asked for in a state, or says what there is instead.

use super::{Slot, Snapshot};
use crate::{EntityView, Id, Kind, Problem, Value, text::suggest};

impl Snapshot {
    /// An entity, or a problem that lists the living ones.
    pub fn require(&self, id: Id) -> Result<EntityView<'_>, Problem> {
        const LISTED_MAX: usize = 12;
        self.entity(id).ok_or_else(|| {
            let ids = self.rows.keys().take(LISTED_MAX + 1);
            let mut living: Vec<String> = ids.map(Id::to_string).collect();
            if self.rows.len() > LISTED_MAX + 1 {
                living[LISTED_MAX] = format!("... ({} in all)", self.rows.len() - 1);
            }
            let help = format!(
                "the entities then are {}; `--tick` chooses another time",
                living.join(", ")
            );
            Problem::new(format!("there is no entity {id} at tick {}", self.tick)).with_help(help)
        })
    }

    /// The slot of a field that an entity has, or a problem that names the nearest.
    pub(crate) fn require_field(&self, id: Id, path: &str) -> Result<Slot, Problem> {
        let entity = self.require(id)?;
        let slot = self.schema.slot(path).filter(|_| entity.get(path).is_some());
        slot.ok_or_else(|| self.no_such_field(id, path))
    }

    pub(crate) fn no_such_field(&self, id: Id, path: &str) -> Problem {
        let name = path.split('.').next().unwrap_or(path);
        let cells = self.rows.get(&id).map_or(&[][..], |row| &row.cells);
        let fields = || {
            let heads = cells.iter().filter(|(slot, _)| slot.index.is_none());
            heads.map(|(slot, value)| (self.schema.field(*slot), value))
        };
        let help = match fields().find(|(field, _)| field.name == name) {
            Some((field, Value::Int(length))) if field.is_list => {
                Some(format!("`{name}` has {length} items, numbered from 0"))
            }
            _ => suggest(name, fields().map(|(field, _)| field.name.as_str())),
        };
        Problem::new(format!("{} has no field `{path}`", self.title(id))).with_help(help)
    }

    /// An entity as messages name it: `Solar #0`, or `world`.
    pub fn title(&self, id: Id) -> String {
        match self.entity(id) {
            _ if id == Id::WORLD => id.to_string(),
            Some(entity) => format!("{} #{id}", entity.name()),
            None => format!("#{id}"),
        }
    }

    /// Its title, and whom it belongs to if it has no name of its own: `Process #7 (owner Imp #0)`.
    pub(crate) fn full_title(&self, id: Id) -> String {
        let cells =
            self.rows.get(&id).filter(|_| id != Id::WORLD).map_or(&[][..], |row| &row.cells);
        let is_named = cells.iter().any(|(slot, _)| self.schema.field(*slot).is_name);
        let relative = cells.iter().find_map(|(slot, value)| {
            let is_link = self.schema.kind(*slot) == Kind::Entity && slot.index.is_none();
            let other = Id::new(value.as_int().filter(|_| is_link && !is_named)? as u32);
            Some(format!(" ({} {})", self.schema.path(*slot), self.title(other)))
        });
        self.title(id) + &relative.unwrap_or_default()
    }
}
