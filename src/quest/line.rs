//! A line of text being typed, with the editing keys of a shell.

use tickwright_core::frame::{Colour, Row};
use tickwright_quest::shell::MAX_LINE_BYTES;
use tickwright_render::{
    Key,
    ratatui::{
        buffer::Buffer,
        layout::Rect,
        style::{Modifier, Style},
    },
    widgets,
};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

#[derive(Clone, Default)]
pub(super) struct Line {
    text: String,
    /// In bytes.
    cursor: usize,
}

impl Line {
    pub(super) fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { cursor: text.len(), text }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn before_cursor(&self) -> &str {
        &self.text[..self.cursor]
    }

    pub(super) fn take(&mut self) -> String {
        std::mem::take(self).text
    }

    pub(super) fn insert(&mut self, text: &str) {
        if self.text.len() + text.len() <= MAX_LINE_BYTES && !text.contains(char::is_control) {
            self.text.insert_str(self.cursor, text);
            self.cursor += text.len();
        }
    }

    pub(super) fn press(&mut self, key: Key) {
        let (at, end) = (self.cursor, self.text.len());
        let previous = self.text.floor_char_boundary(at.saturating_sub(1));
        let next = self.text.ceil_char_boundary((at + 1).min(end));
        let word = self.before_cursor().trim_end().rfind(' ').map_or(0, |space| space + 1);
        let cut = match key {
            Key::Char(character) => return self.insert(character.encode_utf8(&mut [0; 4])),
            Key::Left | Key::Ctrl('b') => previous..previous,
            Key::Right | Key::Ctrl('f') => next..next,
            Key::Home | Key::Ctrl('a') => 0..0,
            Key::End | Key::Ctrl('e') => end..end,
            Key::Backspace => previous..at,
            Key::Delete | Key::Ctrl('d') => at..next,
            Key::Ctrl('u') => 0..at,
            Key::Ctrl('k') => at..end,
            Key::Ctrl('w') => word..at,
            _ => return,
        };
        self.cursor = cut.start;
        self.text.replace_range(cut, "");
    }

    /// On one row, moved sideways if that is needed to show the cursor.
    pub(super) fn draw(&self, buffer: &mut Buffer, area: Rect) {
        let mut columns = 0;
        let mut backwards = self.before_cursor().char_indices().rev();
        let hidden = backwards.find(|(_, character)| {
            columns += character.width().unwrap_or(0);
            columns >= area.width.into()
        });
        let start = hidden.map_or(0, |(offset, character)| offset + character.len_utf8());
        widgets::row(buffer, area, &Row::plain(&self.text[start..]));
        draw_cursor(buffer, area, self.text[start..self.cursor].width() as u16);
    }
}

pub(super) fn draw_cursor(buffer: &mut Buffer, row: Rect, column: u16) {
    let cell = Rect::new(row.x.saturating_add(column), row.y, 1, 1).intersection(row);
    let style = Style::new().fg(widgets::rgb(Colour::ACCENT)).add_modifier(Modifier::REVERSED);
    buffer.set_style(cell, style);
}
