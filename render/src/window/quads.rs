//! Shapes as instances of one quad, which shapes.wgsl draws.

use std::ops::Range;

use super::atlas::{Atlas, Patch};
use crate::{
    picture::shape::{ADVANCE, Area, Pixel, Rgba, Shape},
    stage::Layer,
};

const BOX: u32 = 0;
const GLYPH: u32 = 1;
const TRIANGLE: u32 = 8;

/// Eight floats, a colour and a kind.
pub(super) const QUAD_BYTES: usize = 40;

/// All that the graphics card needs to fill the window once.
pub(super) struct Quads {
    pub size: [u32; 2],
    pub background: Rgba,
    pub bytes: Vec<u8>,
    /// Each layer's clip as x, y, width and height, and its quads.
    pub draws: Vec<([u32; 4], Range<u32>)>,
    pub patches: Vec<Patch>,
}

impl Quads {
    pub fn new(size: [u32; 2], background: Rgba, layers: &[Layer], atlas: &mut Atlas) -> Self {
        let mut quads = Self::of(size, background, layers, atlas);
        if atlas.is_full {
            *atlas = Atlas::new();
            quads = Self::of(size, background, layers, atlas);
        }
        quads.patches = std::mem::take(&mut atlas.patches);
        quads
    }

    fn of(size: [u32; 2], background: Rgba, layers: &[Layer], atlas: &mut Atlas) -> Self {
        let mut quads =
            Self { size, background, bytes: Vec::new(), draws: Vec::new(), patches: Vec::new() };
        for Layer { clip, shapes } in layers {
            let [left, right] = [clip.x, clip.right()].map(|x| (x as u32).min(size[0]));
            let [top, bottom] = [clip.y, clip.bottom()].map(|y| (y as u32).min(size[1]));
            let first = quads.count();
            shapes.iter().for_each(|shape| quads.add(shape, atlas));
            if left < right && top < bottom && first < quads.count() {
                quads.draws.push(([left, top, right - left, bottom - top], first..quads.count()));
            }
        }
        quads
    }

    fn count(&self) -> u32 {
        (self.bytes.len() / QUAD_BYTES) as u32
    }

    fn add(&mut self, shape: &Shape, atlas: &mut Atlas) {
        let disc = |centre, radius: f32| Area::around(centre, 2.0 * radius, 2.0 * radius);
        match *shape {
            Shape::Rect { area, radius, colour } => self.add_box(area, radius, 0.0, colour),
            Shape::Outline { area, radius, width, colour } => {
                self.add_box(area, radius, width, colour);
            }
            Shape::Circle { centre, radius, colour } => {
                self.add_box(disc(centre, radius), radius, 0.0, colour);
            }
            Shape::Ring { centre, radius, width, colour } => {
                self.add_box(disc(centre, radius), radius, width, colour);
            }
            Shape::Line { from, to, width, colour } => {
                let (run, rise, radius) = (to[0] - from[0], to[1] - from[1], width / 2.0);
                let length = run.hypot(rise);
                let [cos, sin] =
                    if length > 0.0 { [run / length, rise / length] } else { [1., 0.] };
                let [x, y] = [from[0] + run / 2.0, from[1] + rise / 2.0];
                self.push(
                    BOX,
                    [x, y, length / 2.0 + radius, radius, cos, sin, radius, 0.0],
                    colour,
                );
            }
            Shape::Polygon { ref points, colour } => self.add_polygon(points, colour),
            Shape::Text { at: [x, y], size, is_bold, colour, ref text } => {
                for (column, character) in text.chars().enumerate() {
                    let Some(slot) = atlas.slot(character, size, is_bold) else { continue };
                    let left = (x + column as f32 * size * ADVANCE).round() + slot.offset[0];
                    let top = y.round() + slot.offset[1];
                    let [[width, height], [u, v]] =
                        [slot.size, slot.at].map(|p| p.map(|n| n as f32));
                    self.push(GLYPH, [left, top, width, height, u, v, 0.0, 0.0], colour);
                }
            }
        }
    }

    fn add_box(&mut self, area: Area, radius: f32, stroke: f32, colour: Rgba) {
        let ([x, y], across, down) = (area.centre(), area.width / 2.0, area.height / 2.0);
        if across >= 0.0 && down >= 0.0 {
            let radius = radius.min(across).min(down);
            self.push(BOX, [x, y, across, down, 1.0, 0.0, radius, stroke], colour);
        }
    }

    /// As a fan of clockwise triangles. The edges between them stay sharp, or they would show.
    fn add_polygon(&mut self, points: &[Pixel], colour: Rgba) {
        let [a, rest @ ..] = points else { return };
        for (number, pair) in rest.windows(2).enumerate() {
            let [mut b, mut c] = [pair[0], pair[1]];
            let mut seams = [number > 0, number + 2 < rest.len()];
            let turn = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
            if turn < 0.0 {
                (b, c, seams) = (c, b, [seams[1], seams[0]]);
            }
            if turn != 0.0 {
                let kind = TRIANGLE + u32::from(seams[0]) + 2 * u32::from(seams[1]);
                self.push(kind, [a[0], a[1], b[0], b[1], c[0], c[1], 0.0, 0.0], colour);
            }
        }
    }

    fn push(&mut self, kind: u32, numbers: [f32; 8], colour: Rgba) {
        self.bytes.extend_from_slice(numbers.map(f32::to_ne_bytes).as_flattened());
        self.bytes.extend_from_slice([colour, kind.to_ne_bytes()].as_flattened());
    }
}
