//! What a picture is made of, in pixels. Images and the window draw the same list.

use tickwright_core::frame::Colour;

use crate::widgets::printable;

/// sRGB, and an alpha that is not premultiplied.
pub(crate) type Rgba = [u8; 4];

/// x to the right, y downwards.
pub(crate) type Pixel = [f32; 2];

/// The width of a character, for a text size of 1.
pub(crate) const ADVANCE: f32 = 0.602;

/// The height of a line of text, for a text size of 1.
pub(crate) const LINE_HEIGHT: f32 = 1.164;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Area {
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    pub fn around([x, y]: Pixel, width: f32, height: f32) -> Self {
        Self::new(x - width / 2.0, y - height / 2.0, width, height)
    }

    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub fn centre(self) -> Pixel {
        [self.x + self.width / 2.0, self.y + self.height / 2.0]
    }

    /// Smaller by `margin` on every side.
    pub fn inset(self, margin: f32) -> Self {
        Self::around(self.centre(), self.width - 2.0 * margin, self.height - 2.0 * margin)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    /// With its edges on whole pixels, so that it is sharp and meets its neighbours exactly.
    pub fn snapped(self) -> Self {
        let (x, y) = (self.x.round(), self.y.round());
        Self::new(x, y, self.right().round() - x, self.bottom().round() - y)
    }
}

/// Later shapes cover earlier ones. A stroke is centred on its path.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Rect {
        area: Area,
        radius: f32,
        colour: Rgba,
    },
    Outline {
        area: Area,
        radius: f32,
        width: f32,
        colour: Rgba,
    },
    Circle {
        centre: Pixel,
        radius: f32,
        colour: Rgba,
    },
    Ring {
        centre: Pixel,
        radius: f32,
        width: f32,
        colour: Rgba,
    },
    Line {
        from: Pixel,
        to: Pixel,
        width: f32,
        colour: Rgba,
    },
    /// Always convex.
    Polygon {
        points: Vec<Pixel>,
        colour: Rgba,
    },
    /// One line, from its top left corner. `size` is the em, in pixels.
    Text {
        at: Pixel,
        size: f32,
        is_bold: bool,
        colour: Rgba,
        text: String,
    },
}

pub(crate) fn text_width(text: &str, size: f32) -> f32 {
    text.chars().count() as f32 * size * ADVANCE
}

pub(crate) fn faded([red, green, blue, alpha]: Rgba, opacity: f32) -> Rgba {
    [red, green, blue, (f32::from(alpha) * opacity).round() as u8]
}

pub(crate) fn opaque(colour: Colour) -> Rgba {
    let [red, green, blue] = colour.channels();
    [red, green, blue, u8::MAX]
}

pub(crate) fn between(from: Pixel, to: Pixel, share: f32) -> Pixel {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

/// Text whose middle is at `centre`.
pub(crate) fn centred_text(
    centre: Pixel,
    size: f32,
    is_bold: bool,
    colour: Rgba,
    text: &str,
) -> Shape {
    let text = printable(text).into_owned();
    let Area { x, y, .. } = Area::around(centre, text_width(&text, size), size * LINE_HEIGHT);
    Shape::Text { at: [x, y], size, is_bold, colour, text }
}
