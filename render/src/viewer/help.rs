//! The list of keys. A click on one presses it, so the mouse reaches every control.

use ratatui::{buffer::Buffer, layout::Rect};
use tickwright_core::frame::{Colour, Row};
use unicode_width::UnicodeWidthStr;

use super::Target;
use crate::{Key, widgets};

const KEY_COLUMNS: u16 = 10;
const COLUMN_WIDTH: u16 = 42;

/// Keys, and what they do; or no keys, and a heading.
type Line = (&'static str, &'static str);

const LINES: [Line; 27] = [
    ("", "Time"),
    ("Space r", "play or pause; play back"),
    ("→ ←", "one step on, back"),
    ("> <", "one whole tick on, back"),
    ("PgDn PgUp", "ten steps or more"),
    ("] [", "next, previous mark"),
    ("Home End", "the start, the end"),
    ("g", "go to a tick"),
    ("+ -", "faster, slower"),
    ("Tab ⇧Tab", "next, previous stage"),
    ("", "Breakpoints"),
    ("b", "break on a condition"),
    ("x", "break when this changes"),
    ("c C", "run on, back to a break"),
    ("u", "remove the newest break"),
    ("", "Looking"),
    ("e E", "next, previous entity"),
    ("/", "find an entity or a field"),
    ("↓ ↑", "choose one of its fields"),
    ("w", "why it changed"),
    ("Enter", "the whole log or stage"),
    ("z Z 0", "zoom in, out; fit"),
    ("h j k l", "pan; or drag the scene"),
    ("v", "another side's view"),
    ("t", "hide or show the panels"),
    ("Esc", "deselect; leave the stages"),
    ("q", "quit"),
];

fn key(name: &str) -> Option<Key> {
    Some(match name {
        "Space" => Key::Char(' '),
        "→" => Key::Right,
        "←" => Key::Left,
        "↓" => Key::Down,
        "↑" => Key::Up,
        "PgDn" => Key::PageDown,
        "PgUp" => Key::PageUp,
        "Home" => Key::Home,
        "End" => Key::End,
        "Tab" => Key::Tab,
        "⇧Tab" => Key::BackTab,
        "Enter" => Key::Enter,
        "Esc" => Key::Escape,
        _ if name.starts_with(':') => Key::Char(':'),
        _ => Key::Char(name.parse().ok()?),
    })
}

/// `own` are the game's keys, which take the place of the viewer's. `scroll` is kept in range.
pub(super) fn draw(buffer: &mut Buffer, own: &[Line], scroll: &mut usize) -> Vec<(Rect, Target)> {
    let is_taken = |line: &&Line| own.iter().any(|(keys, _)| *keys == line.0);
    let heading = own.first().map(|_| ("", "This game"));
    let lines: Vec<Line> =
        LINES.iter().filter(|line| !is_taken(line)).chain(&heading).chain(own).copied().collect();
    let (screen, room) = (buffer.area, usize::from(buffer.area.height.saturating_sub(2)));
    let columns = if screen.width >= 76 && (lines.len() > room || !own.is_empty()) { 2 } else { 1 };
    let length = lines.len().div_ceil(columns.into());
    // A column starts with a heading, if that fits.
    let starts_well = |&length: &usize| lines.get(length).is_some_and(|line| line.0.is_empty());
    let length = (length..=room).find(starts_well).unwrap_or(length);
    let hidden = length.saturating_sub(room);
    *scroll = (*scroll).min(hidden);
    let title = if hidden > *scroll { "Keys (↓ for more)" } else { "Keys (or click one)" };
    let inside = widgets::dialog(buffer, screen, title, COLUMN_WIDTH * columns, length as u16);
    let mut targets = vec![(inside, Target::Dialog)];
    let width = inside.width / columns;
    for (column, lines) in (0..).zip(lines.chunks(length)) {
        let area = Rect { x: inside.x + column * width, width, ..inside };
        let lines = lines.iter().skip(*scroll);
        let longest = lines.clone().map(|(keys, _)| keys.width() as u16 + 1).max().unwrap_or(0);
        for (line, (keys, what)) in area.rows().zip(lines) {
            if keys.is_empty() {
                widgets::row(buffer, line, &Row::default().with_bold(*what, Colour::WHITE));
                continue;
            }
            let padded = format!("{keys:<0$}", usize::from(longest.min(KEY_COLUMNS)));
            widgets::row(
                buffer,
                line,
                &Row::default().with_bold(padded, Colour::ACCENT).with(*what, Colour::TEXT),
            );
            // The words count as the first key.
            let mut x = line.x;
            for name in keys.split(' ') {
                let own = Rect { x, width: name.width() as u16, ..line }.intersection(line);
                targets.extend(
                    key(name).map(|key| (if x == line.x { line } else { own }, Target::Key(key))),
                );
                x = own.right().saturating_add(1);
            }
        }
    }
    targets
}
