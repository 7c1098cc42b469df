//! Grids, and tokens that fill their squares.

use std::ops::Range;

use ratatui::style::{Color, Modifier, Style};
use tickwright_core::frame::{Cell, Colour, Grid, Point, Region, Shape, Token};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Canvas, bold};
use crate::{
    Camera, Scene,
    widgets::{printable, rgb},
};

/// The most squares across and down that are looked at for one spot of colour.
const SAMPLES_MAX: u32 = 4;

pub(super) fn paint_grid(canvas: &mut Canvas, grid: &Grid, camera: &Camera) {
    if camera.square_size().1 < 1.0 {
        return paint_small_grid(canvas, grid, camera);
    }
    for square in grid.region.intersection(camera.region()).points() {
        let Some(cell) = grid.get(square) else { continue };
        let patch = Patch::of(square, camera);
        let blank = if canvas.has_colour || cell.glyph != ' ' { ' ' } else { shade(cell.fill) };
        let style = Style::new().fg(rgb(cell.ink)).bg(rgb(cell.fill));
        patch.fill(canvas, blank, style);
        let (column, row) = patch.middle();
        match cell.glyph.width() {
            _ if cell.glyph == ' ' => {}
            Some(1) => canvas.put(column, row, cell.glyph, style),
            Some(2) if patch.width() >= 2 => canvas.put(column, row, cell.glyph, style),
            _ => canvas.put(column, row, '?', style),
        }
    }
}

/// Two spots of colour a character, each for all the squares under it.
fn paint_small_grid(canvas: &mut Canvas, grid: &Grid, camera: &Camera) {
    for position in canvas.area().positions() {
        let (x, y) = (f64::from(position.x), f64::from(position.y));
        let [upper, lower] = [y, y + 0.5].map(|y| {
            // Each square counts for the one spot that its middle is in.
            let [first, end] = [camera.to_scene(x, y), camera.to_scene(x + 1.0, y + 0.5)]
                .map(|(x, y)| Point::new((x - 0.5).ceil() as i32, (y - 0.5).ceil() as i32));
            let [width, height] = [end.x.abs_diff(first.x), end.y.abs_diff(first.y)];
            lightest(grid, Region::new(first.x, first.y, width.max(1), height.max(1)))
        });
        let target = &mut canvas.buffer[position];
        let colours = [upper, lower].map(|cell| cell.map_or(Colour::GROUND, spot));
        if canvas.has_colour {
            target.set_char('▀').set_fg(rgb(colours[0])).set_bg(rgb(colours[1]));
        } else if let Some(cell) = lighter(upper, lower) {
            let is_narrow = cell.glyph != ' ' && cell.glyph.width() == Some(1);
            target.set_char(if is_narrow { cell.glyph } else { shade(cell.fill) });
        }
    }
}

/// The cell that stands out most, so that a small thing on dark ground is not lost.
fn lightest(grid: &Grid, region: Region) -> Option<&Cell> {
    let samples = |start: i32, length: u32| {
        let stride = length.div_ceil(SAMPLES_MAX) as usize;
        (0..length).step_by(stride).map(move |by| start.saturating_add_unsigned(by))
    };
    let squares = samples(region.y, region.height)
        .flat_map(|y| samples(region.x, region.width).map(move |x| Point::new(x, y)));
    squares.map(|square| grid.get(square)).fold(None, lighter)
}

fn lighter<'a>(a: Option<&'a Cell>, b: Option<&'a Cell>) -> Option<&'a Cell> {
    a.into_iter().chain(b).max_by_key(|cell| spot(cell).lightness())
}

/// A cell's colour from too far away to read its glyph.
fn spot(cell: &Cell) -> Colour {
    if cell.glyph == ' ' { cell.fill } else { cell.fill.mix(cell.ink, 40) }
}

fn shade(colour: Colour) -> char {
    match colour.lightness() {
        ..70 => ' ',
        70..140 => '░',
        140..210 => '▒',
        210.. => '▓',
    }
}

pub(super) fn paint_tokens(canvas: &mut Canvas, scene: &Scene) {
    let seen = scene.camera.region();
    for token in scene.frame.tokens.iter().filter(|token| seen.contains(token.at)) {
        paint_token(canvas, token, &Patch::of(token.at, &scene.camera));
    }
    if let Some(square) = scene.highlight.filter(|&square| seen.contains(square)) {
        highlight(canvas, &Patch::of(square, &scene.camera));
    }
}

fn paint_token(canvas: &mut Canvas, token: &Token, patch: &Patch) {
    let mut text = printable(&token.text).into_owned();
    let mut style = bold(token.colour);
    // One character is in the middle only of an odd number, and the column left over parts neighbours.
    let is_trimmed =
        canvas.has_colour && patch.width() >= 4 && text.width() == 1 && token.shape != Shape::Bare;
    let columns = patch.columns.start..patch.columns.end - i64::from(is_trimmed);
    let patch = &Patch { columns, ..patch.clone() };
    if token.shape != Shape::Bare {
        style = bold(token.colour.ink()).bg(rgb(token.colour));
        paint_body(canvas, token.colour, patch);
        let (open, close) = match token.shape {
            Shape::Square => ('[', ']'),
            Shape::Triangle => ('/', '\\'),
            Shape::Diamond => ('<', '>'),
            _ => ('(', ')'),
        };
        if is_trimmed {
            text = format!("{open}{text}{close}");
        } else if patch.width() >= 4 {
            text = format!("{open}{text:>2}{close}");
        } else if !canvas.has_colour && token.shape == Shape::Square {
            style = style.add_modifier(Modifier::REVERSED);
        }
        if text.is_empty() && !canvas.has_colour {
            text.push(token.shape.glyph());
        }
    }
    while text.width() as i64 > patch.width() {
        text.pop();
    }
    let start = patch.columns.start + (patch.width() - text.width() as i64) / 2;
    canvas.write(start, patch.middle().1, &text, style);
}

/// A block of colour, with a margin of ground where the square is large enough.
fn paint_body(canvas: &mut Canvas, colour: Colour, patch: &Patch) {
    let Patch { mut columns, mut rows } = patch.clone();
    if patch.width() >= 6 {
        columns = columns.start + 1..columns.end - 1;
    }
    if rows.end - rows.start >= 2 && canvas.has_colour {
        let mut edge = |row: i64, glyph| {
            let edge = Patch { columns: columns.clone(), rows: row..row + 1 };
            edge.fill(canvas, glyph, Style::new().fg(rgb(colour)));
        };
        edge(rows.end - 1, '▀');
        rows.end -= 1;
        if rows.end - rows.start >= 2 {
            edge(rows.start, '▄');
            rows.start += 1;
        }
    }
    Patch { columns, rows }.fill(canvas, ' ', Style::new().bg(rgb(colour)));
}

fn highlight(canvas: &mut Canvas, patch: &Patch) {
    let (left, right) = (patch.columns.start, patch.columns.end - 1);
    let (top, bottom) = (patch.rows.start, patch.rows.end - 1);
    if patch.width() >= 6 && top < bottom {
        for (column, row, corner) in
            [(left, top, '┏'), (right, top, '┓'), (left, bottom, '┗'), (right, bottom, '┛')]
        {
            canvas.put(column, row, corner, bold(Colour::ACCENT));
        }
        return;
    }
    let has_colour = canvas.has_colour;
    for (column, row) in patch.places() {
        let Some(cell) = canvas.cell(column, row) else { continue };
        if !has_colour {
            cell.modifier.toggle(Modifier::REVERSED);
            cell.modifier.insert(Modifier::UNDERLINED);
        } else if cell.symbol() == "▀" {
            cell.set_char(' ').set_bg(rgb(Colour::ACCENT));
        } else {
            cell.set_fg(Color::Rgb(0, 0, 0)).set_bg(rgb(Colour::ACCENT));
        }
    }
}

/// The characters of one square: at least one.
#[derive(Clone)]
struct Patch {
    columns: Range<i64>,
    rows: Range<i64>,
}

impl Patch {
    fn of(square: Point, camera: &Camera) -> Self {
        let (corner, size) =
            (camera.to_screen(square.x.into(), square.y.into()), camera.square_size());
        let span = |start: f64, size: f64| {
            let first = (if size < 1.0 { start + size / 2.0 } else { start }).floor() as i64;
            first..((start + size).floor() as i64).max(first + 1)
        };
        Self { columns: span(corner.0, size.0), rows: span(corner.1, size.1) }
    }

    fn width(&self) -> i64 {
        self.columns.end - self.columns.start
    }

    fn middle(&self) -> (i64, i64) {
        let middle = |span: &Range<i64>| span.start + (span.end - span.start - 1) / 2;
        (middle(&self.columns), middle(&self.rows))
    }

    fn places(&self) -> impl Iterator<Item = (i64, i64)> {
        self.rows.clone().flat_map(|row| self.columns.clone().map(move |column| (column, row)))
    }

    fn fill(&self, canvas: &mut Canvas, glyph: char, style: Style) {
        self.places().for_each(|(column, row)| canvas.put(column, row, glyph, style));
    }
}
