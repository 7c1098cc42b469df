//! The timeline: one line, with the run's marks and the playhead on it.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Modifier, Style},
};
use tickwright_core::{
    Timeline,
    frame::{Colour, Mark},
};

use super::playhead::Playhead;
use crate::widgets::{self, LINE, SURFACE, rgb};

/// A stretch of ticks, laid along a line of the screen.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Track {
    area: Rect,
    first: u64,
    /// At least 1.
    length: u64,
}

impl Track {
    pub fn new(area: Rect, head: &Playhead) -> Self {
        let (timeline, first) = (&head.timeline, head.timeline.first_tick());
        let mut length = timeline.last_tick() - first;
        if timeline.is_growing() {
            // Nobody knows how long a live run will be, so the line doubles as it fills.
            let least = if head.step_name.is_some() { 1 } else { 16 };
            let most =
                timeline.scenario().map_or(u64::MAX, |game| game.max_ticks().saturating_sub(first));
            length = (length + 1).next_power_of_two().max(least).min(most);
        }
        Self { area, first, length: length.max(1) }
    }

    fn span(&self) -> f64 {
        f64::from(self.area.width.saturating_sub(1).max(1))
    }

    fn column_of(&self, time: f64) -> u16 {
        ((time - self.first as f64) / self.length as f64 * self.span()).round() as u16
    }

    /// The time under the mouse, in ticks.
    pub fn time_at(&self, x: f64) -> f64 {
        let share = (x - f64::from(self.area.x) - 0.5) / self.span();
        self.first as f64 + share.clamp(0.0, 1.0) * self.length as f64
    }

    /// The tick of the mark that is shown under the mouse.
    pub fn mark_at(&self, x: f64, timeline: &Timeline) -> Option<u64> {
        let column = (x as u16).checked_sub(self.area.x)?;
        self.mark_in(column, timeline).map(|(tick, _)| *tick)
    }

    /// The first of the marks that fall in a column.
    fn mark_in<'a>(&self, column: u16, timeline: &'a Timeline) -> Option<&'a (u64, Mark)> {
        let marks = timeline.marks();
        let first = marks.partition_point(|(tick, _)| self.column_of(*tick as f64) < column);
        marks.get(first).filter(|(tick, _)| self.column_of(*tick as f64) == column)
    }

    pub fn draw(&self, buffer: &mut Buffer, head: &Playhead) {
        let timeline = &head.timeline;
        let (now, known) =
            (self.column_of(head.time()), self.column_of(timeline.last_tick() as f64));
        for (column, position) in (0..).zip(self.area.positions()) {
            let mark = self.mark_in(column, timeline).map(|(_, mark)| mark);
            let (glyph, colour) = match mark {
                Some(mark) => (widgets::narrow(mark.glyph), mark.colour),
                None if column == now => ('█', Colour::ACCENT),
                None if column < now => ('━', Colour::MUTED),
                None if column <= known => ('─', LINE),
                None => ('·', LINE),
            };
            let mut style = Style::new().fg(rgb(colour)).bg(rgb(SURFACE));
            if mark.is_some() && column == now {
                style = style.fg(rgb(Colour::ACCENT)).add_modifier(Modifier::REVERSED);
            }
            buffer[position].set_char(glyph).set_style(style);
        }
    }
}
