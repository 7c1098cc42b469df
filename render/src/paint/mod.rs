//! A scene in characters.

mod board;
mod field;
mod links;

use ratatui::{
    buffer::{Buffer, Cell},
    layout::Rect,
    style::{Color, Modifier, Style},
};
use tickwright_core::frame::{Colour, Layout, Token};
use unicode_width::UnicodeWidthStr;

use crate::{
    Scene, Screen,
    widgets::{is_command, printable, rgb},
};

pub(crate) fn flatten(screen: Screen, has_colour: bool) -> Buffer {
    let Screen { mut buffer, scene } = screen;
    if let Some(scene) = scene {
        let area = scene.camera.area.intersection(buffer.area);
        let mut canvas = Canvas { buffer: Buffer::empty(area), has_colour };
        canvas.paint(&scene);
        for (position, painted) in area.positions().zip(canvas.buffer.content) {
            if Screen::is_clear(&buffer[position]) {
                buffer[position] = painted;
            }
        }
    }
    for cell in &mut buffer.content {
        // Whatever an app wrote, the terminal is sent nothing that it would obey.
        if cell.symbol().contains(is_command) {
            cell.set_char(char::REPLACEMENT_CHARACTER);
        }
        if cell.fg == Color::Reset {
            cell.fg = rgb(Colour::TEXT);
        }
        if cell.bg == Color::Reset {
            cell.bg = rgb(Colour::GROUND);
        }
    }
    buffer
}

/// The token of a field that is painted nearest to a place, if one that can be picked is near.
pub(crate) fn token_near(scene: &Scene, column: f64, row: f64) -> Option<&Token> {
    const REACH_IN_COLUMNS: f64 = 3.0;
    let mut canvas = Canvas { buffer: Buffer::empty(scene.camera.area), has_colour: true };
    let placed = field::paint(&mut canvas, scene);
    let pickable = placed.iter().rev().filter(|(_, token)| token.pick.is_some());
    let distances = pickable.map(|(place, token)| {
        let across = (place.start as f64 - column).max(column - place.end as f64).max(0.0);
        (across.hypot((place.row as f64 + 0.5 - row) * 2.0), *token)
    });
    let (distance, token) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
    (distance <= REACH_IN_COLUMNS).then_some(token)
}

/// The characters of a scene. Places are on the screen, and may be far outside.
struct Canvas {
    buffer: Buffer,
    has_colour: bool,
}

impl Canvas {
    fn paint(&mut self, scene: &Scene) {
        if self.area().is_empty() {
            return;
        }
        if let Some(grid) = &scene.frame.grid {
            board::paint_grid(self, grid, &scene.camera);
        }
        links::paint(self, &scene.frame.links, &scene.camera);
        match scene.frame.layout {
            Layout::Field => drop(field::paint(self, scene)),
            _ => {
                board::paint_tokens(self, scene);
                for label in &scene.frame.labels {
                    let (x, y) = scene.camera.middle_of(label.at);
                    self.write_centred(x, y, &label.text, Style::new().fg(rgb(label.colour)));
                }
            }
        }
    }

    fn area(&self) -> Rect {
        self.buffer.area
    }

    /// The number of the character at a place, if that is in view.
    fn index(&self, column: i64, row: i64) -> Option<usize> {
        let area = self.area();
        let (x, y) = (column - i64::from(area.x), row - i64::from(area.y));
        ((0..area.width.into()).contains(&x) && (0..area.height.into()).contains(&y))
            .then(|| (y * i64::from(area.width) + x) as usize)
    }

    fn cell(&mut self, column: i64, row: i64) -> Option<&mut Cell> {
        self.index(column, row).map(|index| &mut self.buffer.content[index])
    }

    fn put(&mut self, column: i64, row: i64, glyph: char, style: Style) {
        if let Some(cell) = self.cell(column, row) {
            cell.set_char(glyph).set_style(style);
        }
    }

    /// Writes text that starts in view.
    fn write(&mut self, column: i64, row: i64, text: &str, style: Style) {
        if self.index(column, row).is_some() {
            self.buffer.set_string(column as u16, row as u16, printable(text), style);
        }
    }

    fn write_centred(&mut self, x: f64, y: f64, text: &str, style: Style) {
        let start = x - printable(text).width() as f64 / 2.0;
        self.write((start + 0.25).floor() as i64, (y - 0.25).floor() as i64, text, style);
    }
}

fn bold(colour: Colour) -> Style {
    Style::new().fg(rgb(colour)).add_modifier(Modifier::BOLD)
}
