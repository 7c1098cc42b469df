//! One token: its body, text and bar, as far as its size allows.

use tickwright_core::frame::{self, Bar, Colour, Token};

use super::shape::{ADVANCE, Area, Pixel, Rgba, Shape, centred_text, faded, opaque};

/// In pixels: the least radius for a shape, a bar, and text.
const SHAPE_RADIUS_MIN: f32 = 1.5;
const BAR_RADIUS_MIN: f32 = 4.0;
const TEXT_RADIUS_MIN: f32 = 6.0;

#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub token: &'a Token,
    pub centre: Pixel,
    /// Under it, if it flies.
    pub ground: Pixel,
    pub opacity: f32,
    /// Whether a link to its square goes to its centre.
    pub holds_links: bool,
}

impl<'a> Placed<'a> {
    pub fn at(token: &'a Token, centre: Pixel) -> Self {
        Self { token, centre, ground: centre, opacity: 1.0, holds_links: false }
    }
}

pub(super) fn paint(shapes: &mut Vec<Shape>, placed: &Placed, radius: f32, has_rim: bool) {
    let Placed { token, centre, opacity, .. } = *placed;
    let tint = |colour| faded(opaque(colour), opacity);
    if radius < BAR_RADIUS_MIN {
        // With no room for a bar, the hurt are darker.
        let lack = token.bar.map_or(0, |bar| 100 - u32::from(bar.percent.min(100)));
        let colour = tint(token.colour.mix(Colour::GROUND, lack / 25 * 15));
        return shapes.push(body(token.shape, centre, radius, colour));
    }
    let is_bare = token.shape == frame::Shape::Bare;
    if !is_bare {
        if has_rim {
            shapes.push(body(token.shape, centre, radius + 1.5, tint(Colour::GROUND)));
        }
        shapes.push(body(token.shape, centre, radius, tint(token.colour)));
    }
    if !token.text.is_empty() && (is_bare || radius >= TEXT_RADIUS_MIN) {
        let columns = token.text.chars().count() as f32;
        let room = radius * if is_bare { 1.6 } else { 1.15 };
        let size = room.min(room * 1.25 / columns / ADVANCE).round();
        let ink = if is_bare { token.colour } else { token.colour.ink() };
        let sunk = if token.shape == frame::Shape::Triangle { radius * 0.2 } else { 0.0 };
        shapes.push(centred_text(
            [centre[0], centre[1] + sunk],
            size,
            true,
            tint(ink),
            &token.text,
        ));
    }
    if let Some(bar) = token.bar {
        let height = (radius / 3.5).round().clamp(2.0, 8.0);
        let middle = [centre[0], centre[1] + radius + if has_rim { height + 1.0 } else { 0.0 }];
        paint_bar(shapes, Area::around(middle, radius * 2.0, height).snapped(), bar, opacity);
    }
}

pub(crate) fn paint_bar(shapes: &mut Vec<Shape>, area: Area, bar: Bar, opacity: f32) {
    let full =
        Area { width: (area.width * f32::from(bar.percent.min(100)) / 100.0).ceil(), ..area };
    for (area, colour) in [(area, bar.colour.mix(Colour::GROUND, 78)), (full, bar.colour)] {
        shapes.push(Shape::Rect { area, radius: 0.0, colour: faded(opaque(colour), opacity) });
    }
}

/// Each outline is sized to look as heavy as the disc.
fn body(shape: frame::Shape, centre: Pixel, radius: f32, colour: Rgba) -> Shape {
    let polygon = |corners: &[Pixel]| Shape::Polygon {
        points: corners
            .iter()
            .map(|[x, y]| [centre[0] + x * radius, centre[1] + y * radius])
            .collect(),
        colour,
    };
    match shape {
        _ if radius < SHAPE_RADIUS_MIN => {
            let side = (radius * 2.0).round().max(1.0);
            Shape::Rect { area: Area::around(centre, side, side).snapped(), radius: 0.0, colour }
        }
        frame::Shape::Square => {
            let area = Area::around(centre, radius * 1.84, radius * 1.84);
            Shape::Rect { area, radius: radius * 0.26, colour }
        }
        frame::Shape::Triangle => polygon(&[[0.0, -1.15], [1.15, 0.9], [-1.15, 0.9]]),
        frame::Shape::Diamond => polygon(&[[0.0, -1.2], [1.2, 0.0], [0.0, 1.2], [-1.2, 0.0]]),
        _ => Shape::Circle { centre, radius, colour },
    }
}
