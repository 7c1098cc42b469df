//! A dialog of text and a menu, which scrolls if it is too long.

use tickwright_core::frame::{Colour, Row};
use tickwright_render::{
    Key,
    ratatui::{buffer::Buffer, layout::Rect},
    widgets,
};
use unicode_width::UnicodeWidthStr;

/// The width that text is wrapped to, which fits the smallest screen that is played on.
pub(super) const COLUMNS: usize = 56;

/// `C` is what choosing an entry means.
pub(super) struct Sheet<C> {
    title: String,
    text: Vec<Row>,
    entries: Vec<(Row, C)>,
    pub(super) cursor: usize,
    /// The first row of the text that is shown.
    top: usize,
    /// As last drawn: how many rows of text had room, and where each entry was.
    room: usize,
    targets: Vec<(Rect, usize)>,
}

pub(super) fn wrapped(text: &str, columns: usize, colour: Colour) -> Vec<Row> {
    let lines = text.split('\n').flat_map(|line| textwrap::wrap(line, columns.max(1)));
    lines.map(|line| Row::default().with(line, colour)).collect()
}

/// Marks the chosen row of a menu, in its first column.
pub(super) fn point_at(buffer: &mut Buffer, line: Rect) {
    let marker = Row::default().with_bold("▸", Colour::ACCENT);
    widgets::row(buffer, line, &Row { is_current: true, ..marker });
}

impl<C: Clone> Sheet<C> {
    pub(super) fn new(title: impl Into<String>) -> Self {
        let (text, entries, targets) = Default::default();
        Self { title: title.into(), text, entries, cursor: 0, top: 0, room: 0, targets }
    }

    pub(super) fn row(&mut self, row: Row) {
        self.text.push(row);
    }

    pub(super) fn say(&mut self, text: &str, colour: Colour) {
        self.text.extend(wrapped(text, COLUMNS, colour));
    }

    pub(super) fn heading(&mut self, text: &str) {
        self.text.extend((!self.text.is_empty()).then(Row::default));
        self.text.push(Row::default().with_bold(text, Colour::ACCENT));
    }

    pub(super) fn entry(&mut self, label: impl Into<String>, command: C) {
        self.entry_with(label, "", Colour::MUTED, command);
    }

    pub(super) fn entry_with(
        &mut self,
        label: impl Into<String>,
        note: &str,
        colour: Colour,
        command: C,
    ) {
        let row = Row::plain(format!("  {} ", label.into()));
        self.entries.push((
            if note.is_empty() { row } else { row.with(format!("{note} "), colour) },
            command,
        ));
    }

    /// With a single entry, the arrows scroll the text.
    pub(super) fn press(&mut self, key: Key) -> Option<C> {
        let count = self.entries.len();
        match key {
            Key::Up | Key::BackTab if count > 1 => self.cursor = (self.cursor + count - 1) % count,
            Key::Down | Key::Tab if count > 1 => self.cursor = (self.cursor + 1) % count,
            Key::Up => self.top = self.top.saturating_sub(1),
            Key::Down => self.top += 1,
            Key::PageUp => self.top = self.top.saturating_sub(self.room),
            Key::PageDown => self.top += self.room,
            Key::Enter | Key::Char(' ') => return Some(self.entries.get(self.cursor)?.1.clone()),
            _ => {}
        }
        None
    }

    pub(super) fn click(&mut self, mouse: &tickwright_render::Mouse) -> Option<C> {
        use tickwright_render::{Button, MouseAction};
        match mouse.action {
            MouseAction::ScrollUp => self.press(Key::Up),
            MouseAction::ScrollDown => self.press(Key::Down),
            MouseAction::Press(Button::Left) => {
                self.cursor = *widgets::hit(&self.targets, mouse.position())?;
                self.press(Key::Enter)
            }
            _ => None,
        }
    }

    pub(super) fn draw(&mut self, buffer: &mut Buffer, area: Rect) {
        let rows = self.text.iter().chain(self.entries.iter().map(|(row, _)| row));
        let widest = rows.map(|row| row.text().width()).fold(self.title.width() + 2, usize::max);
        let gap = usize::from(!self.text.is_empty());
        let height = self.text.len() + gap + self.entries.len();
        let [columns, height] = [widest.max(24), height].map(|size| size.min(1000) as u16);
        let inside = widgets::dialog(buffer, area, &self.title, columns, height);
        let listed = self.entries.len().min(usize::from(inside.height).saturating_sub(gap * 2));
        self.room = usize::from(inside.height).saturating_sub(listed + gap);
        self.top = self.top.min(self.text.len().saturating_sub(self.room));
        let mut lines = inside.rows();
        for (row, line) in self.text[self.top..].iter().take(self.room).zip(&mut lines) {
            widgets::row(buffer, line, row);
        }
        if let Some(line) = lines.by_ref().take(gap).next().filter(|_| self.text.len() > self.room)
        {
            let (first, last, all) = (self.top + 1, self.top + self.room, self.text.len());
            let place = format!("lines {first}-{last} of {all} · PgUp PgDn");
            widgets::row(buffer, line, &Row::default().with(place, Colour::MUTED));
        }
        self.targets.clear();
        let entries =
            self.entries.iter().enumerate().skip((self.cursor + 1).saturating_sub(listed));
        for ((position, (row, _)), line) in entries.zip(lines) {
            widgets::row(buffer, line, &Row { is_current: position == self.cursor, ..row.clone() });
            if position == self.cursor {
                point_at(buffer, line);
            }
            self.targets.push((line, position));
        }
    }
}
