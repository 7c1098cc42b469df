//! Shapes to anti-aliased pixels.

use tiny_skia::{FillRule, LineCap, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use super::{
    glyphs::Glyphs,
    shape::{ADVANCE, Area, Pixel, Rgba, Shape},
};

/// A cubic whose handles are this share of the radius is very nearly a quarter circle.
const HANDLE: f32 = 0.552_284_8;

/// An opaque image.
pub(crate) struct Canvas {
    pixmap: Pixmap,
    glyphs: Glyphs,
}

impl Canvas {
    pub fn new(width: u32, height: u32) -> Self {
        let pixmap = Pixmap::new(width.max(1), height.max(1)).expect("callers limit the size");
        Self { pixmap, glyphs: Glyphs::new() }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.pixmap.width(), self.pixmap.height()]
    }

    /// Row by row, from the top.
    pub fn pixels(&self) -> &[Rgba] {
        self.pixmap.data().as_chunks().0
    }

    pub fn clear(&mut self, [red, green, blue, _]: Rgba) {
        self.pixmap.data_mut().as_chunks_mut().0.fill([red, green, blue, u8::MAX]);
    }

    /// Copies `other`, which must fit, with its top left corner at (`x`, `y`).
    pub fn paste(&mut self, other: &Self, [x, y]: [u32; 2]) {
        let (width, other_width) = (self.size()[0] as usize, other.size()[0] as usize);
        let rows = self.pixmap.data_mut().as_chunks_mut().0.chunks_mut(width).skip(y as usize);
        for (row, source) in rows.zip(other.pixels().chunks(other_width)) {
            row[x as usize..][..other_width].copy_from_slice(source);
        }
    }

    pub fn draw(&mut self, shapes: &[Shape]) {
        for shape in shapes {
            match *shape {
                Shape::Rect { area, radius: 0.0, colour } if area == area.snapped() => {
                    self.fill_pixels(area, colour);
                }
                Shape::Rect { area, radius, colour } => self.fill(rounded(area, radius), colour),
                Shape::Outline { area, radius, width, colour } => {
                    self.stroke(rounded(area, radius), width, colour);
                }
                Shape::Circle { centre: [x, y], radius, colour } => {
                    self.fill(PathBuilder::from_circle(x, y, radius), colour);
                }
                Shape::Ring { centre: [x, y], radius, width, colour } => {
                    self.stroke(PathBuilder::from_circle(x, y, radius), width, colour);
                }
                Shape::Line { from, to, width, colour } => {
                    self.stroke(through(&[from, to]).finish(), width, colour);
                }
                Shape::Polygon { ref points, colour } => {
                    self.fill(through(points).finish(), colour);
                }
                Shape::Text { at, size, is_bold, colour, ref text } => {
                    self.write(at, size, is_bold, colour, text);
                }
            }
        }
    }

    /// A grid is thousands of these, which need no path.
    fn fill_pixels(&mut self, area: Area, colour: Rgba) {
        let [width, height] = self.size().map(|length| length as usize);
        let columns = (area.x as usize).min(width)..(area.right() as usize).min(width);
        let pixels = self.pixmap.data_mut().as_chunks_mut().0;
        for y in area.y as usize..(area.bottom() as usize).min(height) {
            let row = pixels[y * width..].get_mut(columns.clone()).unwrap_or_default();
            match colour {
                [.., u8::MAX] => row.fill(colour),
                _ => row.iter_mut().for_each(|pixel| blend(pixel, colour, u8::MAX)),
            }
        }
    }

    fn fill(&mut self, path: Option<Path>, colour: Rgba) {
        let Some(path) = path else { return };
        self.pixmap.fill_path(
            &path,
            &paint(colour),
            FillRule::Winding,
            Transform::identity(),
            None,
        );
    }

    fn stroke(&mut self, path: Option<Path>, width: f32, colour: Rgba) {
        let Some(path) = path else { return };
        let stroke = Stroke { width, line_cap: LineCap::Round, ..Stroke::default() };
        self.pixmap.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
    }

    fn write(&mut self, [x, y]: Pixel, size: f32, is_bold: bool, colour: Rgba, text: &str) {
        let [width, height] = self.size().map(i64::from);
        let pixels = self.pixmap.data_mut().as_chunks_mut().0;
        for (column, character) in text.chars().enumerate() {
            let glyph = self.glyphs.get(character, size, is_bold);
            let left = (x + column as f32 * size * ADVANCE).round() as i32;
            let left = i64::from(left) + i64::from(glyph.left);
            let top = i64::from(y.round() as i32) + i64::from(glyph.top);
            for (y, row) in (top..).zip(glyph.coverage.chunks(glyph.width.max(1))) {
                for (x, &coverage) in (left..).zip(row) {
                    if (0..width).contains(&x) && (0..height).contains(&y) {
                        blend(&mut pixels[(y * width + x) as usize], colour, coverage);
                    }
                }
            }
        }
    }
}

fn blend(pixel: &mut Rgba, colour: Rgba, coverage: u8) {
    let share = u32::from(colour[3]) * u32::from(coverage) / 255;
    for (below, above) in pixel.iter_mut().zip(colour).take(3) {
        *below = ((u32::from(*below) * (255 - share) + u32::from(above) * share + 127) / 255) as u8;
    }
}

fn paint([red, green, blue, alpha]: Rgba) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

fn through(points: &[Pixel]) -> PathBuilder {
    let mut path = PathBuilder::new();
    for &[x, y] in points {
        if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path
}

fn rounded(area: Area, radius: f32) -> Option<Path> {
    let radius = radius.min(area.width / 2.0).min(area.height / 2.0);
    let (left, top, right, bottom) = (area.x, area.y, area.right(), area.bottom());
    let near = radius * (1.0 - HANDLE);
    let mut path = PathBuilder::new();
    path.move_to(left + radius, top);
    path.line_to(right - radius, top);
    path.cubic_to(right - near, top, right, top + near, right, top + radius);
    path.line_to(right, bottom - radius);
    path.cubic_to(right, bottom - near, right - near, bottom, right - radius, bottom);
    path.line_to(left + radius, bottom);
    path.cubic_to(left + near, bottom, left, bottom - near, left, bottom - radius);
    path.line_to(left, top + radius);
    path.cubic_to(left, top + near, left + near, top, left + radius, top);
    path.close();
    path.finish().filter(|_| radius >= 0.0)
}
