//! Which part of a scene is seen, and how large. A character is taken as twice as tall as wide.

use ratatui::layout::Rect;
use tickwright_core::frame::{Frame, Layout, Point, Region};

const SCALE_MIN: f64 = 1e-9;
const SCALE_MAX: f64 = 64.0;

/// Columns and rows that are kept free around a field, for the captions and bars at its edge.
const FIELD_MARGIN: (f64, f64) = (12.0, 3.0);

/// A view of a scene, through a rectangle of the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The rectangle, in characters.
    pub area: Rect,
    /// The frame's layout.
    pub layout: Layout,
    /// The place in the middle, in squares: (0.5, 0.5) is the middle of the square (0, 0).
    pub centre: (f64, f64),
    /// How many columns wide a square is.
    pub scale: f64,
}

impl Camera {
    /// The closest view that shows all of a frame's bounds.
    pub fn fit(frame: &Frame, area: Rect) -> Self {
        let camera = Self::fit_exactly(frame, area);
        Self { scale: camera.whole_scale(camera.scale), ..camera }
    }

    /// Like [`fit`](Self::fit); but squares that must share characters anyway use all the room.
    pub(crate) fn fill(frame: &Frame, area: Rect) -> Self {
        let camera = Self::fit_exactly(frame, area);
        if camera.scale < 1.0 { camera } else { Self::fit(frame, area) }
    }

    fn fit_exactly(frame: &Frame, area: Rect) -> Self {
        let Region { x, y, width, height } = frame.bounds;
        let (width, height) = (f64::from(width.max(1)), f64::from(height.max(1)));
        let centre = (f64::from(x) + width / 2.0, f64::from(y) + height / 2.0);
        let camera = Self { area, layout: frame.layout, centre, scale: 1.0 };
        let is_field = frame.layout == Layout::Field;
        let margin = if is_field { FIELD_MARGIN } else { (0.0, 0.0) };
        let room =
            |length: u16, margin: f64| (f64::from(length) - margin).max(f64::from(length) / 2.0);
        let across = room(area.width, margin.0) / width;
        let down = room(area.height, margin.1) / height / camera.square_size().1;
        let scale = across.min(down).clamp(SCALE_MIN, if is_field { 6.0 } else { SCALE_MAX });
        Self { scale, ..camera }
    }

    /// The largest scale up to `scale` at which a board's squares all look alike.
    fn whole_scale(&self, scale: f64) -> f64 {
        match self.layout {
            Layout::Field => scale,
            Layout::Board if scale >= 2.0 => (scale / 2.0).floor() * 2.0,
            _ if scale >= 1.0 => scale.floor(),
            _ => 1.0 / (1.0 / scale - 1e-6).ceil(),
        }
    }

    /// How many columns and rows a square takes.
    pub fn square_size(&self) -> (f64, f64) {
        (self.scale, if self.layout == Layout::Text { self.scale } else { self.scale / 2.0 })
    }

    /// Where the scene's (0, 0) is on the screen. Squares start at whole characters.
    fn origin(&self) -> (f64, f64) {
        let (Rect { x, y, width, height }, size) = (self.area, self.square_size());
        let middle = |start: u16, length: u16| f64::from(start) + f64::from(length) / 2.0;
        let snap = |place: f64| (place + 0.25).floor();
        (
            snap(middle(x, width) - self.centre.0 * size.0),
            snap(middle(y, height) - self.centre.1 * size.1),
        )
    }

    /// Where a place of the scene is on the screen, in columns and rows.
    pub(crate) fn to_screen(self, x: f64, y: f64) -> (f64, f64) {
        let (origin, size) = (self.origin(), self.square_size());
        (origin.0 + x * size.0, origin.1 + y * size.1)
    }

    /// The reverse of [`to_screen`](Self::to_screen).
    pub(crate) fn to_scene(self, column: f64, row: f64) -> (f64, f64) {
        let (origin, size) = (self.origin(), self.square_size());
        ((column - origin.0) / size.0, (row - origin.1) / size.1)
    }

    /// Where the middle of a square is on the screen.
    pub fn middle_of(&self, square: Point) -> (f64, f64) {
        self.to_screen(f64::from(square.x) + 0.5, f64::from(square.y) + 0.5)
    }

    /// The square at a place on the screen.
    pub fn square_at(&self, column: f64, row: f64) -> Point {
        let (x, y) = self.to_scene(column, row);
        Point::new(x.floor() as i32, y.floor() as i32)
    }

    /// The squares that are in view, even in part.
    pub fn region(&self) -> Region {
        let area = self.area;
        let corners = [(area.left(), area.top()), (area.right(), area.bottom())];
        Region::around(corners.map(|(column, row)| self.square_at(column.into(), row.into())))
    }

    /// Moves the view by columns and rows.
    pub fn pan(&mut self, columns: f64, rows: f64) {
        let size = self.square_size();
        self.centre = (self.centre.0 + columns / size.0, self.centre.1 + rows / size.1);
    }

    /// Puts a square in the middle.
    pub fn centre_on(&mut self, square: Point) {
        self.centre = (f64::from(square.x) + 0.5, f64::from(square.y) + 0.5);
    }

    /// Moves as little as it takes to have a square in the middle half of the view.
    pub fn follow(&mut self, square: Point) {
        let size = self.square_size();
        let near = |centre: f64, to: i32, length: u16, size: f64| {
            let (to, slack) = (f64::from(to) + 0.5, f64::from(length) / size / 4.0);
            centre.clamp(to - slack, to + slack)
        };
        self.centre = (
            near(self.centre.0, square.x, self.area.width, size.0),
            near(self.centre.1, square.y, self.area.height, size.1),
        );
    }

    /// Moves as little as it takes to show nothing outside `bounds`; or centres them, if they fit.
    pub fn confine(&mut self, bounds: Region) {
        let size = self.square_size();
        let within = |centre: f64, start: i32, length: u32, seen: f64| {
            let half = f64::from(length) / 2.0;
            let (middle, slack) = (f64::from(start) + half, (half - seen / 2.0).max(0.0));
            centre.clamp(middle - slack, middle + slack)
        };
        self.centre = (
            within(self.centre.0, bounds.x, bounds.width, f64::from(self.area.width) / size.0),
            within(self.centre.1, bounds.y, bounds.height, f64::from(self.area.height) / size.1),
        );
    }

    /// Zooms a notch in or out, keeping still what is at a place on the screen, or else the middle.
    pub fn zoom(&mut self, closer: bool, around: Option<(f64, f64)>) {
        let wanted = match (self.layout, closer) {
            (Layout::Field, true) => self.scale * 1.5,
            (Layout::Field, false) => self.scale / 1.5,
            (_, true) => self.scale * 2.0,
            (_, false) => self.scale / 2.0,
        };
        let held = around.map_or(self.centre, |(column, row)| self.to_scene(column, row));
        let scale = self.whole_scale(wanted.clamp(SCALE_MIN, SCALE_MAX));
        let toward = |centre: f64, held: f64| held + (centre - held) * self.scale / scale;
        self.centre = (toward(self.centre.0, held.0), toward(self.centre.1, held.1));
        self.scale = scale;
    }
}
