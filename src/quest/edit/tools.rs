//! What the keys and the mouse do on the map.

use tickwright_core::frame::Point;
use tickwright_quest::atlas::{Map, Place, TRANSPARENT};
use tickwright_render::{Button, Flow, Key, Mouse, MouseAction, widgets};

use super::{
    Editor, Overlay,
    screen::Target,
    shapes::{self, Cell, Shape},
    tasks::{self, Task},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Pencil,
    Eraser,
    Fill,
    Shape(Shape),
    Pick,
    Link,
    Place,
}

/// Each with its key, its name and how it is used.
pub(super) const TOOLS: [(Tool, char, &str, &str); 9] = [
    (Tool::Pencil, 'b', "Brush", "Click or drag to paint; or press Space, or Shift with an arrow"),
    (Tool::Eraser, 'e', "Eraser", "Click or drag to make cells transparent"),
    (Tool::Fill, 'f', "Fill", "Click, or press Space, to fill a patch of one colour"),
    (Tool::Shape(Shape::Line), 'l', "Line", "Drag, or press Space at each end"),
    (Tool::Shape(Shape::Outline), 'o', "Outline", "Drag, or press Space at two corners"),
    (Tool::Shape(Shape::Block), 'r', "Rectangle", "Drag, or press Space at two corners"),
    (Tool::Pick, 'i', "Pick", "Click a cell to take its colour; the right button always does"),
    (Tool::Link, 't', "Teleport", "Click, or press Space on, the cell that the hero leaves from"),
    (
        Tool::Place,
        'x',
        "Place",
        "Drag, or press Space at two corners, to name a place for the story",
    ),
];

impl Editor {
    pub(super) fn map(&self) -> &Map {
        &self.document.atlas().maps[self.map]
    }

    pub(super) fn under_cursor(&self) -> i16 {
        self.map().get(self.cursor.0, self.cursor.1).unwrap_or(TRANSPARENT)
    }

    pub(super) fn teleport_under_cursor(&self) -> Option<usize> {
        self.document
            .atlas()
            .teleports
            .iter()
            .position(|teleport| teleport.colour == self.under_cursor())
    }

    pub(super) fn covers(&self, place: &Place, (x, y): Cell) -> bool {
        x.wrapping_sub(place.x) < place.width
            && y.wrapping_sub(place.y) < place.height
            && place.map.eq_ignore_ascii_case(&self.map().name)
    }

    pub(super) fn press(&mut self, key: Key) -> Flow {
        let (map, cursor, maps) = (self.map, self.cursor, self.document.atlas().maps.len());
        let is_painting = std::mem::take(&mut self.is_painting);
        match key {
            Key::Left => self.move_by(-1, 0),
            Key::Right => self.move_by(1, 0),
            Key::Up => self.move_by(0, -1),
            Key::Down => self.move_by(0, 1),
            Key::Home => self.move_by(-10, 0),
            Key::End => self.move_by(10, 0),
            Key::PageUp => self.move_by(0, -10),
            Key::PageDown => self.move_by(0, 10),
            Key::ShiftLeft => self.paint_towards(-1, 0, is_painting),
            Key::ShiftRight => self.paint_towards(1, 0, is_painting),
            Key::ShiftUp => self.paint_towards(0, -1, is_painting),
            Key::ShiftDown => self.paint_towards(0, 1, is_painting),
            Key::Char(' ') | Key::Enter => self.apply(),
            Key::Escape => self.anchor = None,
            Key::Tab => self.show_map((map + 1) % maps),
            Key::BackTab => self.show_map((map + maps - 1) % maps),
            Key::Char('[') => self.step_colour(-1),
            Key::Char(']') => self.step_colour(1),
            Key::Char('+' | '=') => self.scale = (self.scale * 2.0).min(8.0),
            Key::Char('-') => self.scale = (self.scale / 2.0).max(0.25),
            Key::Char('w') => self.shows_meanings ^= true,
            Key::Char('u') | Key::Ctrl('z') => self.travel(true),
            Key::Char('U') | Key::Ctrl('y' | 'r') => self.travel(false),
            Key::Char('n') => self.ask(Task::NewMap),
            Key::Char('m') => self.ask(Task::Map(map)),
            Key::Char('D') => self.change(|atlas| tasks::remove_map(atlas, map)),
            Key::Char('a') => self.ask(Task::NewColour(self.colour)),
            Key::Char('c') if self.colour == TRANSPARENT => {
                self.refuse("an empty cell has no colour to change")
            }
            Key::Char('c') => self.ask(Task::Colour(self.colour)),
            Key::Char('T') => match self.teleport_under_cursor() {
                Some(teleport) => self.ask(Task::Teleport(teleport)),
                None => self.refuse("no teleport leaves from this cell"),
            },
            Key::Char('s') => self.change(|atlas| {
                tasks::name_place(atlas, "start", (map, cursor), cursor)
                    .map(|()| "The hero starts here".to_owned())
            }),
            Key::Delete | Key::Backspace => self.remove(),
            Key::Char('p') => self.play(true),
            Key::Char('P') => self.play(false),
            Key::Char('k') => self.check(),
            Key::Char('?') => self.overlay = Some(Overlay::Help),
            Key::Ctrl('s') => _ = self.save(),
            Key::Char('q') | Key::Ctrl('q') => return self.quit(),
            Key::Char(letter) => {
                if let Some((tool, ..)) = TOOLS.iter().find(|(_, own, ..)| *own == letter) {
                    (self.tool, self.anchor) = (*tool, None);
                }
            }
            _ => {}
        }
        Flow::Continue
    }

    pub(super) fn click(&mut self, mouse: &Mouse) -> Flow {
        let Some(mut camera) = self.camera else { return Flow::Continue };
        let (square, is_on_map) =
            (camera.square_at(mouse.x, mouse.y), camera.area.contains(mouse.position()));
        let (from, cell) = (self.cursor, self.clamped(square));
        let is_on_cell = is_on_map && square == Point::new(cell.0.into(), cell.1.into());
        match mouse.action {
            MouseAction::Press(Button::Left) if !is_on_map => {
                match widgets::hit(&self.targets, mouse.position()) {
                    Some(&Target::Key(key)) => return self.press(key),
                    Some(&Target::Map(map)) => self.show_map(map),
                    Some(&Target::Colour(colour)) if colour == self.colour => {
                        return self.press(Key::Char('c'));
                    }
                    Some(&Target::Colour(colour)) => self.colour = colour,
                    None => {}
                }
            }
            MouseAction::Press(Button::Left) if is_on_cell => {
                (self.cursor, self.is_dragging) = (cell, true);
                self.apply();
            }
            MouseAction::Drag(Button::Left) if self.is_dragging && self.tool != Tool::Link => {
                self.cursor = cell;
                if matches!(self.tool, Tool::Pencil | Tool::Eraser) {
                    self.paint(&Shape::Line.cells(from, cell), true);
                }
            }
            MouseAction::Release(Button::Left) if self.is_dragging => {
                self.is_dragging = false;
                if self.anchor.is_some() && self.tool != Tool::Link {
                    self.cursor = cell;
                    self.apply();
                }
            }
            MouseAction::Press(Button::Right) if is_on_cell => {
                self.cursor = cell;
                self.colour = self.under_cursor();
            }
            MouseAction::Press(Button::Middle) => self.grip = (mouse.x, mouse.y),
            MouseAction::Drag(Button::Middle) => {
                let (x, y) = std::mem::replace(&mut self.grip, (mouse.x, mouse.y));
                camera.pan(x - mouse.x, y - mouse.y);
                self.camera = Some(camera);
            }
            MouseAction::ScrollUp | MouseAction::ScrollDown => {
                let notch = if mouse.action == MouseAction::ScrollUp { -1 } else { 1 };
                if is_on_map {
                    camera.pan(0.0, f64::from(notch) * 3.0);
                    self.camera = Some(camera);
                } else {
                    self.step_colour(notch);
                }
            }
            _ => {}
        }
        Flow::Continue
    }

    pub(super) fn clamped(&self, Point { x, y }: Point) -> Cell {
        let within = |at: i32, length: u16| at.clamp(0, i32::from(length) - 1) as u16;
        (within(x, self.map().width), within(y, self.map().height))
    }

    fn move_by(&mut self, right: i32, down: i32) {
        let (x, y) = self.cursor;
        self.cursor = self.clamped(Point::new(i32::from(x) + right, i32::from(y) + down));
        self.follows_cursor = true;
    }

    fn paint_towards(&mut self, right: i32, down: i32, goes_on: bool) {
        let from = self.cursor;
        self.move_by(right, down);
        self.paint(&[from, self.cursor], goes_on);
        self.is_painting = true;
    }

    fn paint(&mut self, cells: &[Cell], goes_on: bool) {
        let colour = if self.tool == Tool::Eraser { TRANSPARENT } else { self.colour };
        self.document.paint(self.map, cells, colour, goes_on);
    }

    fn apply(&mut self) {
        let (here, cursor) = ((self.map, self.cursor), self.cursor);
        match (self.tool, self.anchor.take()) {
            (Tool::Pencil | Tool::Eraser, _) => self.paint(&[cursor], false),
            (Tool::Fill, _) => self.paint(&shapes::patch(self.map(), cursor), false),
            (Tool::Pick, _) => (self.colour, self.tool) = (self.under_cursor(), Tool::Pencil),
            (_, None) => self.anchor = Some(here),
            (Tool::Shape(shape), Some((_, from))) => self.paint(&shape.cells(from, cursor), false),
            (Tool::Link, Some(from)) => self.ask(Task::Link(from, here)),
            (Tool::Place, Some(from)) => self.ask(Task::Place(from, cursor)),
        }
    }

    fn step_colour(&mut self, by: i32) {
        let colours = &self.document.atlas().colours;
        let position = colours.iter().position(|colour| colour.index == self.colour).unwrap_or(0);
        let next =
            colours.get((position as i32 + by).rem_euclid(colours.len().max(1) as i32) as usize);
        self.colour = next.map_or(TRANSPARENT, |colour| colour.index);
    }

    pub(super) fn show_map(&mut self, map: usize) {
        if map != self.map {
            (self.map, self.camera) = (map, None);
            self.anchor = self.anchor.filter(|_| self.tool == Tool::Link);
        }
    }

    fn travel(&mut self, back: bool) {
        self.anchor = None;
        match if back { self.document.undo() } else { self.document.redo() } {
            Some(map) => self.show_map(map),
            None => self.refuse(if back {
                "there is nothing to undo"
            } else {
                "there is nothing to redo"
            }),
        }
    }

    fn remove(&mut self) {
        let place =
            self.document.atlas().places.iter().rposition(|place| self.covers(place, self.cursor));
        let teleport = self.teleport_under_cursor();
        self.change(|atlas| match (teleport, place) {
            (Some(teleport), _) => {
                Ok(format!("Removed the teleport to `{}`", atlas.teleports.remove(teleport).map))
            }
            (_, Some(place)) => {
                Ok(format!("Removed the place `{}`", atlas.places.remove(place).name))
            }
            _ => Err("this cell has no teleport or place to remove".to_owned()),
        });
    }
}
