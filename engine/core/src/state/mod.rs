//! State, seen as entities with named fields, so that tools need no code from the game.

mod catalog;
mod compare;
mod field;
mod list;
mod lookup;
pub(crate) mod patch;
mod schema;
mod snapshot;
mod undo;
mod value;

pub(crate) use catalog::{Catalog, Part};
pub use compare::Difference;
pub(crate) use compare::changed_cells;
pub use field::{Field, State};
pub use list::List;
pub use schema::{FieldInfo, Schema, Slot};
pub(crate) use snapshot::{Cell, Row};
pub use snapshot::{EntityView, Snapshot};
pub(crate) use undo::Undo;
pub use value::{Kind, Scalar, Shown, Value};
