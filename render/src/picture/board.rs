//! Grids, and tokens that fill their squares.

use tickwright_core::frame::{Frame, Grid, Point};

use super::{
    Lens,
    shape::{Area, Shape, centred_text, opaque},
    tokens::Placed,
};

/// In pixels: smaller squares have no line between them, and then no glyph.
const SEAM_SQUARE_MIN: f64 = 5.0;
const GLYPH_SQUARE_MIN: f64 = 12.0;

pub(super) fn radius(lens: &Lens) -> f32 {
    let side = lens.square[0].min(lens.square[1]) as f32;
    (side * if side >= 16.0 { 0.43 } else { 0.6 }).max(1.5)
}

pub(super) fn place<'a>(frame: &'a Frame, lens: &Lens) -> Vec<Placed<'a>> {
    frame.tokens.iter().map(|token| Placed::at(token, lens.middle_of(token.at))).collect()
}

pub(super) fn paint_grid(shapes: &mut Vec<Shape>, grid: &Grid, lens: &Lens) {
    if lens.square[0] < 1.0 {
        return paint_small_grid(shapes, grid, lens);
    }
    // The items of a list are things to count and click, where a map's pixels are one picture.
    let seam = f32::from(grid.list.is_some() && lens.square[0] >= SEAM_SQUARE_MIN);
    let glyph_size = (lens.square[0] * 1.6).min(lens.square[1] * 0.62).round() as f32;
    let mut glyphs = Vec::new();
    for square in grid.region.intersection(lens.region()).points() {
        let Some(cell) = grid.get(square) else { continue };
        let whole = lens.area_of(square).snapped();
        let area = Area { width: whole.width - seam, height: whole.height - seam, ..whole };
        shapes.push(Shape::Rect { area, radius: 0.0, colour: opaque(cell.fill) });
        if cell.glyph != ' ' && cell.ink != cell.fill && lens.square[1] >= GLYPH_SQUARE_MIN {
            let glyph = cell.glyph.to_string();
            glyphs.push(centred_text(area.centre(), glyph_size, false, opaque(cell.ink), &glyph));
        }
    }
    shapes.append(&mut glyphs);
}

/// Each pixel shows the lightest of its cells, so that a small thing on dark ground is not lost.
fn paint_small_grid(shapes: &mut Vec<Shape>, grid: &Grid, lens: &Lens) {
    let seen = lens.area.snapped();
    let (width, height) = (seen.width as usize, seen.height as usize);
    let mut pixels = vec![None; width * height];
    for square in grid.region.intersection(lens.region()).points() {
        let Point { x, y } = square;
        let [x, y] = lens.place(x.into(), y.into());
        let (column, row) = ((x - seen.x) as usize, (y - seen.y) as usize);
        if let Some(cell) = grid.get(square).filter(|_| column < width && row < height) {
            let pixel = &mut pixels[row * width + column];
            *pixel = Some((cell.fill.lightness(), cell.fill)).max(*pixel);
        }
    }
    for (row, pixels) in pixels.chunks(width.max(1)).enumerate() {
        let mut x = seen.x;
        for run in pixels.chunk_by(PartialEq::eq) {
            let area = Area::new(x, seen.y + row as f32, run.len() as f32, 1.0);
            shapes.extend(run[0].map(|(_, fill)| Shape::Rect {
                area,
                radius: 0.0,
                colour: opaque(fill),
            }));
            x = area.right();
        }
    }
}
