//! The pieces that apps build their screens from, so that they all look alike.

use ratatui::{
    buffer::Buffer,
    layout::{Margin, Position, Rect},
    style::{Color, Modifier, Style},
    widgets::{Block, BorderType, Widget},
};
use tickwright_core::frame::{Bar, Colour, Panel, Pick, Row, Span};
pub(crate) use tickwright_core::text::{is_command, printable};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::Key;

/// The background of panels and dialogs.
pub const SURFACE: Colour = Colour(0x171c26);
/// The background of bars, buttons and the current row.
pub const RAISED: Colour = Colour(0x262e3d);
/// Borders and rules.
pub(crate) const LINE: Colour = Colour(0x414c61);

/// A frame's colour as ratatui's.
pub const fn rgb(colour: Colour) -> Color {
    let [red, green, blue] = colour.channels();
    Color::Rgb(red, green, blue)
}

/// Blanks a rectangle with a colour, which hides the scene there.
pub fn fill(buffer: &mut Buffer, area: Rect, colour: Colour) {
    for position in area.intersection(buffer.area).positions() {
        buffer[position].reset();
        buffer[position].set_bg(rgb(colour));
    }
}

/// Writes a row on the first line of `area`, cut short with `…` if need be. Gives the columns used.
pub fn row(buffer: &mut Buffer, area: Rect, row: &Row) -> u16 {
    let area = Rect { height: area.height.min(1), ..area }.intersection(buffer.area);
    if area.is_empty() {
        return 0;
    }
    if row.is_current {
        // Reversed, it stands out without colour too.
        let current = Style::new().fg(rgb(RAISED)).add_modifier(Modifier::REVERSED);
        buffer.set_style(area, current);
    }
    let mut column = area.x;
    for span in &row.spans {
        let colour = rgb(span.colour);
        let style = if row.is_current { Style::new().bg(colour) } else { Style::new().fg(colour) };
        let style = if span.is_bold { style.add_modifier(Modifier::BOLD) } else { style };
        let (text, room) = (printable(&span.text), usize::from(area.right() - column));
        column = buffer.set_stringn(column, area.y, &text, room, style).0;
        if text.width() > room {
            buffer[(area.right() - 1, area.y)].set_char('…');
            return area.width;
        }
    }
    if let Some(bar) = row.bar {
        let start = column + u16::from(column > area.x);
        gauge(buffer, Rect { x: start, width: area.right().saturating_sub(start), ..area }, bar);
    }
    column - area.x
}

/// A row that stands out, with colour or without, if it `is_lit`.
pub(crate) fn chip(buffer: &mut Buffer, area: Rect, text: &Row, is_lit: bool) {
    row(buffer, area, text);
    if is_lit {
        buffer.set_style(area, Modifier::REVERSED);
    }
}

/// A character that is sure to take one column.
pub(crate) fn narrow(glyph: char) -> char {
    if glyph.width() == Some(1) { glyph } else { '?' }
}

/// A row broken at spaces into rows of so many columns. The later ones are indented.
pub(crate) fn wrapped(row: &Row, columns: u16) -> Vec<Row> {
    let columns = usize::from(columns.max(2));
    if printable(&row.text()).width() <= columns {
        return vec![row.clone()];
    }
    let indent = (row.text().chars().take_while(|&c| c == ' ').count() + 2).min(columns / 4);
    let (mut rows, mut line, mut used) = (Vec::new(), Row::default(), 0);
    for span in &row.spans {
        for word in printable(&span.text).split_inclusive(' ') {
            // A word that no line could hold is broken anywhere.
            let is_huge = word.width() > columns - indent;
            for piece in word.split_inclusive(|_| is_huge) {
                if used + piece.trim_end().width() > columns {
                    rows.push(std::mem::replace(&mut line, Row::plain(" ".repeat(indent))));
                    used = indent;
                }
                let text = if used + piece.width() > columns { piece.trim_end() } else { piece };
                line.spans.push(Span { text: text.to_owned(), ..*span });
                used += piece.width();
            }
        }
    }
    rows.push(line);
    rows
}

fn gauge(buffer: &mut Buffer, area: Rect, bar: Bar) {
    let full = (u32::from(area.width) * u32::from(bar.percent)).div_ceil(100);
    // Only what is whole looks whole.
    let full = full - u32::from(bar.percent < 100 && full > 1 && full == u32::from(area.width));
    for (count, position) in (0..).zip(area.positions()) {
        let (glyph, colour) = if count < full { ('━', bar.colour) } else { ('─', LINE) };
        let style =
            Style::new().fg(rgb(colour)).bg(rgb(SURFACE)).remove_modifier(Modifier::REVERSED);
        buffer[position].set_char(glyph).set_style(style);
    }
}

/// Stacks panels in `area`, sharing its height fairly if they do not all fit. Gives the rows that
/// can be clicked.
pub fn panels<'a>(
    buffer: &mut Buffer,
    area: Rect,
    panels: impl IntoIterator<Item = &'a Panel>,
) -> Vec<(Rect, Pick)> {
    fill(buffer, area, SURFACE);
    let panels: Vec<&Panel> = panels.into_iter().collect();
    let mut heights = vec![0; panels.len()];
    let mut spare = area.height;
    for depth in 0..usize::from(area.height) {
        for (panel, height) in panels.iter().zip(&mut heights) {
            if spare > 0 && depth <= panel.rows.len() {
                (*height, spare) = (*height + 1, spare - 1);
            }
        }
    }
    let gap = u16::from(usize::from(spare) + 1 >= panels.len());
    let (mut picks, mut rest) = (Vec::new(), area.inner(Margin::new(1, 0)));
    for (panel, height) in panels.into_iter().zip(heights) {
        let mut lines = Rect { height, ..rest }.rows();
        let Some(line) = lines.next() else { break };
        let hidden = (panel.rows.len() + 1).saturating_sub(height.into());
        let more = if hidden > 0 { format!("+{hidden} more ") } else { String::new() };
        let heading = Row::default().with_bold(format!("{} ", panel.title), Colour::TEXT);
        let used = row(buffer, line, &heading.with(more, Colour::MUTED));
        let rule = Rect { x: line.x + used, width: line.width - used, ..line };
        row(buffer, rule, &Row::default().with("─".repeat(rule.width.into()), LINE));
        for (line, shown) in lines.zip(&panel.rows) {
            row(buffer, line, shown);
            picks.extend(shown.pick.clone().map(|pick| (line, pick)));
        }
        rest.y += height + gap;
    }
    picks
}

/// What is under a position, among things that were drawn in rectangles.
pub fn hit<T>(targets: &[(Rect, T)], position: Position) -> Option<&T> {
    targets.iter().rev().find(|(area, _)| area.contains(position)).map(|(_, target)| target)
}

/// A box in the middle of `area`, with room inside for so many columns and rows if they fit.
/// Gives its inside.
pub fn dialog(buffer: &mut Buffer, area: Rect, title: &str, columns: u16, rows: u16) -> Rect {
    let area = area.intersection(buffer.area);
    let width = columns.saturating_add(4).min(area.width);
    let height = rows.saturating_add(2).min(area.height);
    let outside = Rect::new(
        area.x + (area.width - width) / 2,
        area.y + (area.height - height) / 2,
        width,
        height,
    );
    fill(buffer, outside, SURFACE);
    let block = Block::bordered().border_type(BorderType::Rounded);
    block.border_style(Style::new().fg(rgb(Colour::MUTED))).render(outside, buffer);
    let heading = Row::default().with_bold(format!(" {title} "), Colour::ACCENT);
    row(buffer, outside.inner(Margin::new(1, 0)), &heading);
    outside.inner(Margin::new(2, 1))
}

/// A dialog that lists keys and what they do, in two columns if one is too long.
pub fn help(buffer: &mut Buffer, area: Rect, keys: &[(&str, &str)]) {
    let key_width = keys.iter().map(|(key, _)| key.width()).max().unwrap_or(0);
    let width = keys.iter().map(|(_, what)| key_width + 2 + what.width()).max().unwrap_or(0) as u16;
    let columns = if keys.len() + 2 > usize::from(area.height) { 2 } else { 1 };
    let height = keys.len().div_ceil(columns.into()).max(1);
    let inside = dialog(buffer, area, "Keys", (width + 2) * columns - 2, height as u16);
    let stride = (inside.width + 2) / columns;
    for (column, keys) in (0..).zip(keys.chunks(height)) {
        let part =
            Rect { x: inside.x + column * stride, width: stride.saturating_sub(2), ..inside };
        for (line, (key, what)) in part.rows().zip(keys) {
            let key = Row::default().with_bold(format!("{key:>key_width$}  "), Colour::ACCENT);
            row(buffer, line, &key.with(*what, Colour::TEXT));
        }
    }
}

/// A line of buttons, each a key's name, what it does and the key. Those that do not fit are left
/// out. Gives where each is, so that a click can press its key.
pub fn buttons(buffer: &mut Buffer, area: Rect, keys: &[(&str, &str, Key)]) -> Vec<(Rect, Key)> {
    fill(buffer, area, RAISED);
    let (mut placed, mut x) = (Vec::new(), area.x);
    for (name, what, key) in keys {
        let label = Row::default().with_bold(format!(" {name} "), Colour::ACCENT);
        let label = label.with(format!("{what} "), Colour::TEXT);
        let width = label.text().width() as u16;
        if width <= area.right() - x {
            row(buffer, Rect { x, width, ..area }, &label);
            placed.push((Rect { x, width, ..area }, *key));
            x += width;
        }
    }
    placed
}
