//! A whole image: a heading, the scene, its panels, and a timeline.

use tickwright_core::frame::{Colour, Frame, Layout, Panel, Point, Region, Row};

use super::{
    panels::{Type, columns},
    reel::{Reel, Shot},
};
use crate::{
    picture::{
        Lens,
        raster::Canvas,
        scene,
        shape::{Area, Shape, opaque},
    },
    widgets::{LINE, SURFACE},
};

/// The image's width, in text sizes.
const EMS_ACROSS: f32 = 80.0;
const TEXT_SIZE_MIN: f32 = 9.0;
const SIDE_COLUMNS_MAX: usize = 44;
/// The least and the most height of the scene, as shares of the image's width.
const SCENE_HEIGHTS: (f32, f32) = (0.3, 0.56);
/// The most rows of a panel under the scene, or in its place.
const ROWS_BELOW_MAX: usize = 7;
const ROWS_MAX: usize = 40;
/// What is kept free around a field for the names at its edge, in text sizes.
const FIELD_MARGIN: [f64; 2] = [3.5, 3.0];
/// A few tokens close together must not be blown up without end.
const FIELD_SQUARE_MAX: f64 = 3.0;

pub(super) struct Sheet {
    canvas: Canvas,
    /// The scene is drawn apart, which clips it.
    stage: Canvas,
    text: Type,
    scene: Area,
    side: Area,
    below: Area,
    /// The most rows that each panel beside the scene has had; then each under it.
    rows: [Vec<usize>; 2],
    /// What is in view of a field.
    field: Region,
    pub footnote: Option<String>,
}

impl Sheet {
    /// Lays out an image in which each of `shots` fits.
    pub fn new(width: u32, shots: &[Shot]) -> Self {
        let (frames, whole) = (|| shots.iter().map(|shot| &shot.frame), width as f32);
        let text = Type { size: (whole / EMS_ACROSS).round().max(TEXT_SIZE_MIN) };
        let has_scene = frames().any(|frame| !frame.bounds.is_empty());
        let mut rows: [Vec<usize>; 2] = Default::default();
        let mut side_columns = 0;
        for frame in frames() {
            let limits = [ROWS_MAX, if has_scene { ROWS_BELOW_MAX } else { ROWS_MAX }];
            for ((panels, rows), limit) in split(frame, has_scene).iter().zip(&mut rows).zip(limits)
            {
                rows.resize(rows.len().max(panels.len()), 0);
                for (panel, rows) in panels.iter().zip(rows) {
                    *rows = panel.rows.len().clamp(*rows, limit);
                }
            }
            for panel in &split(frame, has_scene)[0] {
                let widest = panel.rows.iter().map(columns).max().unwrap_or(0);
                side_columns = widest.clamp(Panel::COLUMNS, SIDE_COLUMNS_MAX).max(side_columns);
            }
        }

        let (margin, top) = (text.size, 2.0 * text.line() + text.gap());
        let side_width = (side_columns as f32 * text.column()).ceil();
        let scene_width = whole - if side_columns > 0 { side_width + 2.0 * margin } else { 0.0 };
        let fields = frames().filter(|frame| frame.layout == Layout::Field);
        let field = fields.map(|frame| frame.bounds).fold(Region::default(), union);
        let tallest = frames().map(|frame| scene_height(frame, field, scene_width, text));
        let scene_height = (tallest.fold(text.height(&rows[0]) + 2.0 * margin, f32::max))
            .clamp(whole * SCENE_HEIGHTS.0, whole * SCENE_HEIGHTS.1);
        let scene =
            Area::new(0.0, top, scene_width, if has_scene { scene_height.round() } else { 0.0 });
        let side = Area::new(
            scene.right() + margin,
            top + margin,
            side_width,
            scene.height - 2.0 * margin,
        );
        let padding = if rows[1].is_empty() { 0.0 } else { text.gap() };
        let below = Area::new(
            margin,
            scene.bottom() + padding,
            whole - 2.0 * margin,
            text.height(&rows[1]),
        );
        Self {
            canvas: Canvas::new(width, (below.bottom() + 2.0 * text.line()) as u32),
            stage: Canvas::new(scene.width as u32, scene.height as u32),
            footnote: None,
            text,
            scene,
            side,
            below,
            rows,
            field,
        }
    }

    pub fn size(&self) -> [u32; 2] {
        self.canvas.size()
    }

    /// With `motion`, tokens have come that share of the way from an earlier frame.
    pub fn draw(&mut self, reel: &Reel, shot: &Shot, motion: Option<(&Frame, f32)>) -> &Canvas {
        let (frame, has_scene) = (&shot.frame, self.scene.height > 0.0);
        self.canvas.clear(opaque(SURFACE));
        if has_scene {
            self.stage.clear(opaque(Colour::GROUND));
            if !frame.bounds.is_empty() {
                let lens = self.lens(frame);
                self.stage.draw(&scene::shapes(frame, motion, &lens));
            }
            self.canvas.paste(&self.stage, [0, self.scene.y as u32]);
        }
        let mut shapes = Vec::new();
        let [beside, below] = split(frame, has_scene);
        self.text.panels(&mut shapes, self.side, &beside, &self.rows[0]);
        self.text.panels(&mut shapes, self.below, &below, &self.rows[1]);
        self.heading(&mut shapes, reel, shot);
        self.timeline(&mut shapes, reel, shot);
        self.canvas.draw(&shapes);
        &self.canvas
    }

    fn lens(&mut self, frame: &Frame) -> Lens {
        let (area, size) = (Area { y: 0.0, ..self.scene }, f64::from(self.text.size));
        let (bounds, margin) = match frame.layout {
            Layout::Field => {
                self.field = steady(self.field, frame.bounds);
                (self.field, FIELD_MARGIN.map(|ems| ems * size))
            }
            _ => (frame.bounds, [size / 2.0; 2]),
        };
        let (length, room) = (extent(frame, bounds), [area.width, area.height].map(f64::from));
        let fit = |axis: usize| (room[axis] - 2.0 * margin[axis]) / length[axis];
        let side = match fit(0).min(fit(1)) {
            side if frame.layout == Layout::Field => side.min(FIELD_SQUARE_MAX * size),
            // Whole pixels make every square alike.
            side if side >= 2.0 => side.floor(),
            side => side,
        };
        let square = [side, side * length[1] / f64::from(bounds.height)];
        let corner = [bounds.x, bounds.y].map(f64::from);
        let origin = [0, 1].map(|axis| {
            ((room[axis] - length[axis] * side) / 2.0).round() - corner[axis] * square[axis]
        });
        Lens { origin, square, area, text_size: self.text.size }
    }

    fn heading(&self, shapes: &mut Vec<Shape>, reel: &Reel, shot: &Shot) {
        let text = self.text;
        let area = Area { y: ((self.scene.y - text.line()) / 2.0).round(), ..self.below };
        let tick = Row::default()
            .with("tick ", Colour::MUTED)
            .with_bold(shot.tick.to_string(), Colour::TEXT);
        let tick = tick.with(format!(" of {}", reel.timeline.last_tick()), Colour::MUTED);
        let area = self.to_the_right(shapes, area, &tick);
        let title = reel.timeline.title();
        let (game, name) = title.split_once(' ').unwrap_or((title, ""));
        let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let title =
            Row::default().with_bold(game, Colour::WHITE).with(format!("  {name}"), Colour::TEXT);
        let title = title.with(format!("  {}", reel.subtitle), Colour::MUTED);
        let ending = shot.ending.as_ref().map_or(String::new(), |ending| format!("  {ending}"));
        text.row(shapes, area, &title.with_bold(ending, Colour::ACCENT));
    }

    /// Writes a row at the right of `area`, and gives what is left of that.
    fn to_the_right(&self, shapes: &mut Vec<Shape>, area: Area, row: &Row) -> Area {
        let width = columns(row) as f32 * self.text.column();
        self.text.row(shapes, Area { x: area.right() - width, width, ..area }, row);
        Area { width: area.width - width - 2.0 * self.text.column(), ..area }
    }

    fn timeline(&self, shapes: &mut Vec<Shape>, reel: &Reel, shot: &Shot) {
        let text = self.text;
        let mut area =
            Area { y: self.below.bottom() + text.line() / 2.0, height: text.line(), ..self.below };
        if let Some(footnote) = &self.footnote {
            area = self.to_the_right(shapes, area, &Row::default().with(footnote, Colour::MUTED));
        }
        let along = |tick: u64| {
            let share = (tick - reel.ticks.start()) as f32 / reel.span().max(1) as f32;
            (area.x + area.width * share).round()
        };
        let (middle, now, thickness) =
            (area.centre()[1].round(), along(shot.tick), (text.size / 7.0).round());
        let mut block = |left: f32, width: f32, height: f32, colour: Colour| {
            let area = Area::new(left, middle - height / 2.0, width, height).snapped();
            shapes.push(Shape::Rect { area, radius: 0.0, colour: opaque(colour) });
        };
        block(area.x, area.width, thickness, LINE);
        block(area.x, now - area.x, thickness, Colour::MUTED);
        for (tick, mark) in reel.marks() {
            let colour = mark.colour.mix(SURFACE, if *tick > shot.tick { 55 } else { 0 });
            block(along(*tick) - thickness / 2.0, thickness, thickness * 5.0, colour);
        }
        let colour = opaque(Colour::ACCENT);
        shapes.push(Shape::Circle { centre: [now, middle], radius: text.size / 3.0, colour });
    }
}

/// The panels beside the scene, and those under it.
fn split(frame: &Frame, has_scene: bool) -> [Vec<&Panel>; 2] {
    frame.panels.iter().partition(|panel| has_scene && !panel.is_wide).into()
}

/// The width and height of `bounds`, in widths of a square.
fn extent(frame: &Frame, bounds: Region) -> [f64; 2] {
    let tallness = if frame.layout == Layout::Text { 2.0 } else { 1.0 };
    [f64::from(bounds.width.max(1)), f64::from(bounds.height.max(1)) * tallness]
}

/// How tall a frame's scene would like to be.
fn scene_height(frame: &Frame, field: Region, width: f32, text: Type) -> f32 {
    let is_field = frame.layout == Layout::Field;
    let [across, down] = extent(frame, if is_field { field } else { frame.bounds });
    let margin = if is_field { FIELD_MARGIN[1] as f32 * text.size } else { 0.0 };
    width * (down / across) as f32 + margin
}

/// A view holds still until it misses part of `bounds`, or they have become much smaller.
fn steady(view: Region, bounds: Region) -> Region {
    let view = union(view, bounds);
    let is_small = |part: u32, whole: u32| u64::from(part) * 5 <= u64::from(whole) * 3;
    if is_small(bounds.width, view.width) && is_small(bounds.height, view.height) {
        bounds
    } else {
        view
    }
}

fn union(first: Region, second: Region) -> Region {
    let corners =
        [first, second].into_iter().filter(|region| !region.is_empty()).flat_map(|region| {
            let last = |start: i32, length: u32| start.saturating_add_unsigned(length - 1);
            let Region { x, y, width, height } = region;
            [Point::new(x, y), Point::new(last(x, width), last(y, height))]
        });
    Region::around(corners)
}
