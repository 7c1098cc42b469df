//! From a scene's squares to pixels.

use tickwright_core::frame::{Point, Region};

use super::shape::{Area, Pixel};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lens {
    /// Where the scene's (0, 0) is.
    pub origin: [f64; 2],
    /// The width and height of a square.
    pub square: [f64; 2],
    /// What is in view. Shapes outside it may be left out, and others may reach past it.
    pub area: Area,
    /// The size of ordinary text, which all that keeps its size at any zoom follows.
    pub text_size: f32,
}

impl Lens {
    pub fn place(&self, x: f64, y: f64) -> Pixel {
        [(self.origin[0] + x * self.square[0]) as f32, (self.origin[1] + y * self.square[1]) as f32]
    }

    pub fn middle_of(&self, square: Point) -> Pixel {
        self.place(f64::from(square.x) + 0.5, f64::from(square.y) + 0.5)
    }

    pub fn area_of(&self, square: Point) -> Area {
        let (x, y) = (f64::from(square.x), f64::from(square.y));
        let ([left, top], [right, bottom]) = (self.place(x, y), self.place(x + 1.0, y + 1.0));
        Area::new(left, top, right - left, bottom - top)
    }

    pub fn square_at(&self, pixel: Pixel) -> Point {
        let along = |axis: usize| (f64::from(pixel[axis]) - self.origin[axis]) / self.square[axis];
        Point::new(along(0).floor() as i32, along(1).floor() as i32)
    }

    /// The squares that are in view, even in part.
    pub fn region(&self) -> Region {
        let corners = [[self.area.x, self.area.y], [self.area.right(), self.area.bottom()]];
        Region::around(corners.map(|corner| self.square_at(corner)))
    }
}
