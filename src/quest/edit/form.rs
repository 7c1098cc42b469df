//! A dialog of fields to fill in.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

use tickwright_core::frame::{Colour, Row};
use tickwright_quest::atlas;
use tickwright_render::{
    Key,
    ratatui::{
        buffer::Buffer,
        layout::{Position, Rect},
    },
    widgets,
};

use crate::quest_commands::{line::Line, sheet::wrapped};

const LABEL_COLUMNS: u16 = 12;
const COLUMNS: u16 = 56;

enum Value {
    Text(Line),
    Choice(Vec<&'static str>, usize),
}

struct Field {
    label: &'static str,
    advice: &'static str,
    value: Value,
}

pub(super) struct Form {
    title: String,
    fields: Vec<Field>,
    focus: usize,
    /// Whether typing replaces the field's text, as it does until the text is edited.
    is_fresh: bool,
    pub(super) refusal: String,
    /// As last drawn. A key stands for a button, and a position for a field.
    targets: Vec<(Rect, Result<usize, Key>)>,
}

impl Form {
    pub(super) fn new(title: impl Into<String>) -> Self {
        let (fields, refusal, targets) = Default::default();
        Self { title: title.into(), fields, focus: 0, is_fresh: true, refusal, targets }
    }

    pub(super) fn text(
        mut self,
        label: &'static str,
        text: impl Display,
        advice: &'static str,
    ) -> Self {
        self.fields.push(Field { label, advice, value: Value::Text(Line::new(text.to_string())) });
        self
    }

    pub(super) fn choice(
        mut self,
        label: &'static str,
        options: &[&'static str],
        chosen: usize,
        advice: &'static str,
    ) -> Self {
        self.fields.push(Field { label, advice, value: Value::Choice(options.to_vec(), chosen) });
        self
    }

    fn value(&self, label: &str) -> Option<&Value> {
        self.fields.iter().find(|field| field.label == label).map(|field| &field.value)
    }

    /// Empty if there is no such field.
    pub(super) fn text_of(&self, label: &str) -> String {
        let Some(Value::Text(line)) = self.value(label) else { return String::new() };
        line.text().trim().to_owned()
    }

    pub(super) fn choice_of(&self, label: &str) -> usize {
        if let Some(Value::Choice(_, chosen)) = self.value(label) { *chosen } else { 0 }
    }

    pub(super) fn number_of<N: FromStr + PartialOrd + Display>(
        &self,
        label: &str,
        range: RangeInclusive<N>,
    ) -> Result<N, String> {
        let number = self.text_of(label).parse().ok().filter(|number| range.contains(number));
        number
            .ok_or_else(|| format!("{label} is a number from {} to {}", range.start(), range.end()))
    }

    pub(super) fn press(&mut self, key: Key) {
        let (count, was_fresh) = (self.fields.len(), std::mem::take(&mut self.is_fresh));
        match (key, &mut self.fields[self.focus].value) {
            (Key::Down | Key::Tab, _) => self.focus_on((self.focus + 1) % count),
            (Key::Up | Key::BackTab, _) => self.focus_on((self.focus + count - 1) % count),
            (_, Value::Text(line)) => {
                if was_fresh && matches!(key, Key::Char(_)) {
                    line.take();
                }
                line.press(key);
            }
            (Key::Left, Value::Choice(options, chosen)) => {
                *chosen = (*chosen + options.len() - 1) % options.len()
            }
            (Key::Right | Key::Char(' '), Value::Choice(options, chosen)) => {
                *chosen = (*chosen + 1) % options.len()
            }
            (Key::Char(initial), Value::Choice(options, chosen)) => {
                *chosen = options
                    .iter()
                    .position(|option| option.starts_with(initial))
                    .unwrap_or(*chosen);
            }
            _ => {}
        }
    }

    fn focus_on(&mut self, field: usize) {
        (self.focus, self.is_fresh) = (field, true);
    }

    /// Gives the key that the click stands for, if any.
    pub(super) fn click(&mut self, position: Position) -> Option<Key> {
        match *widgets::hit(&self.targets, position)? {
            Ok(field) => {
                self.focus_on(field);
                matches!(self.fields[field].value, Value::Choice(..)).then_some(Key::Right)
            }
            Err(key) => Some(key),
        }
    }

    pub(super) fn draw(&mut self, buffer: &mut Buffer, area: Rect) {
        let inside =
            widgets::dialog(buffer, area, &self.title, COLUMNS, self.fields.len() as u16 + 4);
        let mut lines = inside.rows();
        self.targets.clear();
        for ((position, field), line) in self.fields.iter().enumerate().zip(&mut lines) {
            let has_focus = position == self.focus;
            let colour = if has_focus { Colour::ACCENT } else { Colour::MUTED };
            widgets::row(buffer, line, &Row::default().with_bold(field.label, colour));
            let slot = Rect { x: line.x + LABEL_COLUMNS, ..line }.intersection(line);
            widgets::fill(buffer, slot, widgets::RAISED);
            match &field.value {
                Value::Text(text) if has_focus => text.draw(buffer, slot),
                Value::Text(text) => _ = widgets::row(buffer, slot, &Row::plain(text.text())),
                Value::Choice(options, chosen) => {
                    let row =
                        Row::default().with("◂ ", colour).with(options[*chosen], Colour::TEXT);
                    widgets::row(buffer, slot, &row.with(" ▸", colour));
                }
            }
            if let Value::Text(text) = &field.value
                && let Some(Ok([red, green, blue])) =
                    text.text().starts_with('#').then(|| atlas::Colour::parse_rgb(text.text()))
            {
                widgets::fill(
                    buffer,
                    Rect { x: slot.x + 10, ..slot }.intersection(slot),
                    Colour::rgb(red, green, blue),
                );
            }
            self.targets.push((line, Ok(position)));
        }
        let note = match self.refusal.as_str() {
            "" => wrapped(self.fields[self.focus].advice, COLUMNS.into(), Colour::MUTED),
            refusal => wrapped(refusal, COLUMNS.into(), Colour::BAD),
        };
        for (row, line) in note.iter().take(2).zip(lines.skip(1)) {
            widgets::row(buffer, line, row);
        }
        if let Some(line) = inside.rows().next_back() {
            let keys = [
                ("Enter", "OK", Key::Enter),
                ("Esc", "Cancel", Key::Escape),
                ("Tab", "Next field", Key::Tab),
            ];
            self.targets.extend(
                widgets::buttons(buffer, line, &keys)
                    .into_iter()
                    .map(|(area, key)| (area, Err(key))),
            );
        }
    }
}
