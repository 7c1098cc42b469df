//! The selected entity's fields, and what the present tick did to them.

use ratatui::{buffer::Buffer, layout::Rect};
use tickwright_core::{
    Id, Kind, Slot, Snapshot, Value,
    frame::{Colour, Panel, Pick, Row},
};
use unicode_width::UnicodeWidthStr;

use super::{Target, playhead::Playhead, stages};
use crate::{Key, widgets};

/// The items of a longer list are shown only when one is picked.
const ITEMS_MAX: i64 = 16;
const NAME_COLUMNS_MAX: usize = 14;

pub(super) struct Inspector {
    title: String,
    rows: Vec<Row>,
    /// Whether it shows one item of a long list, and nothing else.
    pub is_item: bool,
}

impl Inspector {
    pub fn of(pick: &Pick, head: &Playhead) -> Option<Self> {
        let (id, state) = (pick.entity, head.shown_state());
        let before = if head.step > 0 { state } else { head.timeline.before() };
        let Some(entity) = state.entity(id).or_else(|| before.entity(id)) else {
            let row = Row::default()
                .with(format!("does not exist at tick {}", state.tick()), Colour::MUTED);
            return Some(Self { title: state.title(id), rows: vec![row], is_item: false });
        };
        let (schema, is_removed) = (state.schema(), state.entity(id).is_none());
        // What a tick did to one whom it removed is only in its record.
        let last_values = match is_removed {
            true => stages::net_changes(&head.timeline, Some(id)).ok()?,
            false => Default::default(),
        };
        let is_long = |slot: Slot| {
            slot.index.is_some() && entity.int(Slot { index: None, ..slot }) > Some(ITEMS_MAX)
        };
        let picked = pick.field.as_deref().and_then(|path| schema.slot(path));
        let item = picked.filter(|&slot| is_long(slot));
        let values: Vec<(Slot, &Value)> = match item {
            Some(slot) => Vec::from_iter(entity.value(slot).map(|value| (slot, value))),
            None => entity.values().filter(|(slot, _)| !is_long(*slot)).collect(),
        };
        let names = values.iter().map(|(slot, _)| schema.path(*slot).width());
        let width = names.max().unwrap_or(0).min(NAME_COLUMNS_MAX);
        let row = |(slot, value): (Slot, &Value)| {
            let value = last_values.get(&(id, slot)).map_or(value, |(value, _)| value);
            let earlier = before.entity(id).and_then(|entity| entity.value(slot));
            let (path, now) = (schema.path(slot), show(state, slot, value));
            let row = Row::default().with(format!("{path:<width$}  "), Colour::MUTED);
            let row = match earlier.filter(|&earlier| earlier != value) {
                None => row.with(now, Colour::TEXT),
                Some(earlier) => row
                    .with_bold(now, Colour::ACCENT)
                    .with(format!("  was {}", show(before, slot, earlier)), Colour::MUTED),
            };
            Row { is_current: Some(slot) == picked, pick: Some(Pick::field(id, path)), ..row }
        };
        let title = match (is_removed, head.step) {
            (true, _) => format!("{}, removed", before.title(id)),
            (false, 0) => state.title(id),
            (false, _) => format!("{} at tick {}", state.title(id), state.tick()),
        };
        Some(Self { title, rows: values.into_iter().map(row).collect(), is_item: item.is_some() })
    }

    /// The field below or above the picked one. Past the ends lies the entity as a whole.
    pub fn neighbour(&self, id: Id, is_below: bool) -> Pick {
        let current = self.rows.iter().position(|row| row.is_current);
        let next = match (current, is_below) {
            (None, true) => Some(0),
            (None, false) => self.rows.len().checked_sub(1),
            (Some(position), true) => Some(position + 1),
            (Some(position), false) => position.checked_sub(1),
        };
        next.and_then(|next| self.rows.get(next)?.pick.clone()).unwrap_or(Pick::entity(id))
    }

    /// With its heading and its buttons.
    pub fn height(&self) -> u16 {
        u16::try_from(self.rows.len() + 2).unwrap_or(u16::MAX)
    }

    pub fn draw(&self, buffer: &mut Buffer, mut area: Rect) -> Vec<(Rect, Target)> {
        let has_buttons = area.height >= self.height().min(10);
        let buttons = super::regions::cut_bottom(&mut area, has_buttons.into());
        let room = usize::from(area.height.saturating_sub(1));
        let current = self.rows.iter().position(|row| row.is_current).unwrap_or(0);
        let first = current.saturating_sub(room / 2).min(self.rows.len().saturating_sub(room));
        let panel = Panel::beside(&self.title, self.rows[first..].iter().cloned());
        let picks = widgets::panels(buffer, area, [&panel]).into_iter();
        let keys = [
            ("w", "why", Key::Char('w')),
            ("x", "watch", Key::Char('x')),
            ("Esc", "close", Key::Escape),
        ];
        let keys = widgets::buttons(buffer, buttons, &keys).into_iter();
        let picks = picks.map(|(area, pick)| (area, Target::Pick(pick)));
        picks.chain(keys.map(|(area, key)| (area, Target::Key(key)))).collect()
    }
}

/// A value as people read it, with an entity by its name and a list by its length.
pub(super) fn show(state: &Snapshot, slot: Slot, value: &Value) -> String {
    let field = &state.schema().fields()[usize::from(slot.field)];
    match value.as_int() {
        Some(1) if field.is_list && slot.index.is_none() => "1 item".to_owned(),
        Some(length) if field.is_list && slot.index.is_none() => format!("{length} items"),
        Some(number) if field.kind == Kind::Entity => state.title(Id::new(number as u32)),
        _ => state.schema().show(slot, value).to_string(),
    }
}
