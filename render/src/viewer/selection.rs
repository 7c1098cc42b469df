//! Choosing an entity or a field without the mouse.

use std::collections::BTreeSet;

use tickwright_core::{Id, Problem, Result, Slot, Snapshot, frame::Pick, text::suggest};

use super::motion::Way;

/// Reads `3`, `#3.hp`, `world`, a field of `world`, or part of a name. Of several with that name it
/// gives the next after `selected`.
pub(super) fn find(text: &str, state: &Snapshot, selected: Option<&Pick>) -> Result<Pick> {
    let text = text.trim();
    let (first, path) = text.split_once('.').map_or((text, None), |(id, path)| (id, Some(path)));
    let world = state.entity(Id::WORLD);
    if let Ok(id) = first.parse::<Id>() {
        let absent = || Problem::new(format!("there is no entity {id} at tick {}", state.tick()));
        state.entity(id).ok_or_else(absent)?;
        return path.map_or(Ok(Pick::entity(id)), |path| field(state, id, path));
    }
    if world.is_some_and(|world| world.get(first).is_some()) {
        return field(state, Id::WORLD, text);
    }
    let wanted = text.to_lowercase();
    let named = state.entities().filter(|entity| entity.name().to_lowercase().contains(&wanted));
    let named: Vec<Id> = named.map(|entity| entity.id()).collect();
    let next = named.iter().find(|&&id| selected.is_none_or(|pick| id > pick.entity));
    next.or(named.first()).map(|&id| Pick::entity(id)).ok_or_else(|| {
        let names: BTreeSet<String> = state.entities().map(|entity| entity.name()).collect();
        let help =
            suggest(text, names.iter().map(String::as_str).chain(field_names(state, Id::WORLD)));
        Problem::new(format!("nothing is called `{text}`")).with_help(help).into()
    })
}

fn field(state: &Snapshot, id: Id, path: &str) -> Result<Pick> {
    let entity = state.require(id)?;
    if let Some(slot) = state.schema().slot(path).filter(|&slot| entity.value(slot).is_some()) {
        return Ok(Pick::field(id, state.schema().path(slot)));
    }
    let name = path.split('.').next().unwrap_or(path);
    let is_list = state.schema().fields().iter().any(|field| field.name == name && field.is_list);
    let help = match entity.get(name).and_then(|length| length.as_int()).filter(|_| is_list) {
        Some(length) => Some(format!("`{name}` has {length} items, numbered from 0")),
        None => suggest(name, field_names(state, id)),
    };
    Err(Problem::new(format!("{} has no field `{path}`", state.title(id))).with_help(help).into())
}

fn field_names(state: &Snapshot, id: Id) -> impl Iterator<Item = &str> {
    let values = state.entity(id).into_iter().flat_map(|entity| entity.values());
    let heads = values.filter(|(slot, _)| slot.index.is_none());
    heads.map(|(slot, _)| state.schema().fields()[usize::from(slot.field)].name.as_str())
}

/// The next or the last entity that has any field, going round.
pub(super) fn next_entity(state: &Snapshot, selected: Option<&Pick>, way: Way) -> Option<Pick> {
    let entities = state.entities().filter(|entity| entity.values().next().is_some());
    let (ids, now) =
        (Vec::from_iter(entities.map(|one| one.id())), selected.map(|pick| pick.entity));
    let id = match way {
        Way::On => ids.iter().find(|&&id| Some(id) > now).or(ids.first()),
        Way::Back => ids.iter().rfind(|&&id| Some(id) < now).or(ids.last()),
    };
    id.copied().map(Pick::entity)
}

/// The next or the last item of the same list, going round; `None` if `pick` is no item.
pub(super) fn next_item(state: &Snapshot, pick: &Pick, way: Way) -> Option<Pick> {
    let slot = state.schema().slot(pick.field.as_deref()?)?;
    let length = state.entity(pick.entity)?.int(Slot { index: None, ..slot })?;
    let index = i64::from(slot.index?) + if way == Way::On { 1 } else { -1 };
    let index = Some(u32::try_from(index.checked_rem_euclid(length)?).ok()?);
    Some(Pick::field(pick.entity, state.schema().path(Slot { index, ..slot })))
}
