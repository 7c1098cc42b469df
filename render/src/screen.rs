//! What an app draws on.

use std::{sync::Arc, time::Duration};

use ratatui::{
    buffer::{Buffer, Cell},
    layout::Rect,
    style::Color,
};
use tickwright_core::frame::{Frame, Layout, Pick, Point, Token};

use crate::{
    Camera, paint,
    picture::{
        Lens, picking,
        shape::{ADVANCE, Area},
    },
};

/// Text in a grid of characters, over a scene. Use `Color::Rgb`: the host reduces it if it must.
#[derive(Clone, Debug, PartialEq)]
pub struct Screen {
    /// The text. The scene shows where this is [clear](Self::is_clear), so a dialog can cover it.
    pub buffer: Buffer,
    /// The picture. The host shows its scene; its panels are for the app to put in `buffer`.
    pub scene: Option<Scene>,
}

impl Screen {
    /// A blank screen.
    pub fn new(columns: u16, rows: u16) -> Self {
        Self { buffer: Buffer::empty(Rect::new(0, 0, columns, rows)), scene: None }
    }

    /// All of it.
    pub fn area(&self) -> Rect {
        self.buffer.area
    }

    /// Whether a character lets the scene through: a space with no background.
    pub fn is_clear(cell: &Cell) -> bool {
        cell.bg == Color::Reset && cell.symbol() == " "
    }

    /// The screen as a terminal shows it, with the scene painted in characters. Without colour,
    /// the characters are chosen to tell as much as they can alone.
    pub fn flatten(self, has_colour: bool) -> Buffer {
        paint::flatten(self, has_colour)
    }
}

/// A frame, seen through a camera.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// What there is. A host need not look at it again while this is the same `Arc`.
    pub frame: Arc<Frame>,
    /// What is seen of it, and where on the screen.
    pub camera: Camera,
    /// A square to outline: the selected thing, or a cursor.
    pub highlight: Option<Point>,
    /// How long a window takes to move a token from where the last frame had it.
    pub glide: Duration,
}

impl Scene {
    /// With no highlight and no gliding.
    pub fn new(frame: impl Into<Arc<Frame>>, camera: Camera) -> Self {
        Self { frame: frame.into(), camera, highlight: None, glide: Duration::ZERO }
    }

    /// What a click at a place on the screen selects. On a field, that is the nearest token where
    /// it is drawn, which may be aside from where it stands.
    pub fn pick_at(&self, column: f64, row: f64) -> Option<Pick> {
        if self.frame.layout != Layout::Field {
            return self.frame.pick_at(self.camera.square_at(column, row));
        }
        // Only a terminal points at the very middle of a character, and it sets tokens out its own way.
        let is_terminal = column.fract() == 0.5 && row.fract() == 0.5;
        let token = match is_terminal {
            true => paint::token_near(self, column, row),
            false => self.token_in_window(column, row),
        };
        token?.pick.clone()
    }

    fn token_in_window(&self, column: f64, row: f64) -> Option<&Token> {
        // Everything in a window scales with its text, so any size will do.
        const COLUMN_PIXELS: f32 = 10.0;
        let pixel = [column, 2.0 * row].map(|columns| columns as f32 * COLUMN_PIXELS);
        let lens = self.lens(COLUMN_PIXELS);
        picking::token_near(&self.frame, pixel, 2.0 * COLUMN_PIXELS, &lens)
    }

    /// The camera in a window whose characters are so many pixels wide.
    pub(crate) fn lens(&self, column: f32) -> Lens {
        let pixels = |(x, y): (f64, f64)| [x, y * 2.0].map(|by| by * f64::from(column));
        let Rect { x, y, width, height } = self.camera.area;
        let [x, y, width, height] = [x, y, width, height].map(|by| f32::from(by) * column);
        Lens {
            origin: pixels(self.camera.to_screen(0.0, 0.0)),
            square: pixels(self.camera.square_size()),
            area: Area::new(x, 2.0 * y, width, 2.0 * height),
            text_size: column / ADVANCE,
        }
    }
}
