//! A frame's scene as shapes.

use std::collections::{BTreeMap, HashMap};

use tickwright_core::frame::{Colour, Frame, Layout, Point, Stroke};

use super::{
    Lens, board, field,
    shape::{Area, Pixel, Shape, between, centred_text, faded, opaque, text_width},
    tokens::{self, Placed},
};

/// More links than this are a haze, in which arrowheads are lost.
const ARROWS_MAX: usize = 80;

/// Where the top token of a square is drawn.
type Standing = BTreeMap<Point, Pixel>;

/// The shapes of a scene, the lowest first. With `previous`, tokens have come that share of the
/// way from where an earlier frame had them.
pub(crate) fn shapes(frame: &Frame, previous: Option<(&Frame, f32)>, lens: &Lens) -> Vec<Shape> {
    let is_field = frame.layout == Layout::Field;
    let mut shapes = Vec::new();
    if let Some(grid) = &frame.grid {
        board::paint_grid(&mut shapes, grid, lens);
    }
    let radius = if is_field { field::radius(frame, lens) } else { board::radius(lens) };
    let place = |frame| match is_field {
        true => field::place(frame, radius, lens),
        false => board::place(frame, lens),
    };
    let mut placed = place(frame);
    if let Some((earlier, share)) = previous.filter(|(_, share)| *share < 1.0) {
        placed = glide(place(earlier), placed, share);
    }
    // On a field a token may have been moved aside, and its links and labels go with it.
    let moved = placed.iter().filter(|placed| placed.holds_links);
    let standing: Standing = moved.map(|one| (one.token.at, one.centre)).collect();
    paint_links(&mut shapes, frame, &standing, radius, lens);
    let seen = lens.area.inset(-2.0 * radius);
    placed.retain(|token| seen.overlaps(Area::around(token.centre, 1.0, 1.0)));
    if is_field {
        field::paint_heights(&mut shapes, &placed, radius);
    }
    placed.iter().for_each(|token| tokens::paint(&mut shapes, token, radius, is_field));
    let taken = paint_labels(&mut shapes, frame, &standing, radius, lens);
    if is_field {
        field::paint_captions(&mut shapes, &placed, taken, radius, lens);
    }
    shapes
}

/// Whether any token stands elsewhere than it did.
pub(crate) fn has_motion(earlier: &Frame, frame: &Frame) -> bool {
    let places: HashMap<_, _> =
        earlier.tokens.iter().map(|token| (token.id, (token.at, token.height))).collect();
    let mut tokens = frame.tokens.iter();
    tokens.any(|token| places.get(&token.id).is_some_and(|&was| was != (token.at, token.height)))
}

/// Tokens that are gone fade out, under the others.
fn glide<'a>(earlier: Vec<Placed<'a>>, mut now: Vec<Placed<'a>>, share: f32) -> Vec<Placed<'a>> {
    let mut gone: BTreeMap<u32, Placed> =
        earlier.into_iter().map(|was| (was.token.id, was)).collect();
    for placed in &mut now {
        if let Some(was) = gone.remove(&placed.token.id) {
            placed.centre = between(was.centre, placed.centre, share);
            placed.ground = between(was.ground, placed.ground, share);
        }
    }
    gone.into_values()
        .map(|was| Placed { opacity: 1.0 - share * share, ..was })
        .chain(now)
        .collect()
}

/// On a field, a label goes over the head of a token, and hides the lines under it.
fn paint_labels(
    shapes: &mut Vec<Shape>,
    frame: &Frame,
    standing: &Standing,
    radius: f32,
    lens: &Lens,
) -> Vec<Area> {
    let is_field = frame.layout == Layout::Field;
    let size = match is_field {
        true => lens.text_size,
        false => (lens.square[0] as f32 * 0.4)
            .round()
            .max(lens.text_size * 0.6)
            .min(lens.text_size * 1.2),
    };
    let mut taken = Vec::new();
    for label in &frame.labels {
        let above = standing.get(&label.at).map(|&[x, y]| [x, y - radius - size * 0.75]);
        let centre = above.unwrap_or_else(|| lens.middle_of(label.at));
        let area = Area::around(centre, text_width(&label.text, size) + 4.0, size + 2.0);
        if is_field {
            shapes.push(Shape::Rect {
                area: area.snapped(),
                radius: 3.0,
                colour: opaque(Colour::GROUND),
            });
        }
        shapes.push(centred_text(centre, size, true, opaque(label.colour), &label.text));
        taken.push(area);
    }
    taken
}

fn paint_links(
    shapes: &mut Vec<Shape>,
    frame: &Frame,
    standing: &Standing,
    radius: f32,
    lens: &Lens,
) {
    let links = &frame.links;
    let end = |square| standing.get(&square).copied().unwrap_or_else(|| lens.middle_of(square));
    let width = (radius / 6.0).clamp(0.6, lens.text_size / 3.5);
    for link in links {
        let (from, to, colour) = (end(link.from), end(link.to), opaque(link.colour));
        let length = (to[0] - from[0]).hypot(to[1] - from[1]);
        if length < 1.0 {
            continue;
        }
        let along = |distance: f32| between(from, to, distance / length);
        let head = width * 4.0;
        let has_aim = frame.layout != Layout::Field || standing.contains_key(&link.to);
        let has_head = has_aim && links.len() <= ARROWS_MAX && length > radius + head;
        let shaft = if has_head { length - radius - head } else { length };
        match link.stroke {
            Stroke::Dotted if has_head => {
                let gap = (width * 3.5).max(shaft / 200.0);
                let dots = (0..=(shaft / gap) as u32).map(|dot| along(shaft - dot as f32 * gap));
                shapes.extend(dots.map(|centre| Shape::Circle {
                    centre,
                    radius: width * 0.6,
                    colour,
                }));
            }
            Stroke::Dotted => {
                shapes.push(Shape::Line { from, to, width, colour: faded(colour, 0.4) })
            }
            _ => shapes.push(Shape::Line { from, to: along(shaft), width, colour }),
        }
        // A volley of misses would bury its target in arrowheads.
        if has_head && link.stroke == Stroke::Solid {
            let ([x, y], tip) = (along(shaft), along(shaft + head));
            let (across, down) = ((tip[1] - y) * 0.45, (x - tip[0]) * 0.45);
            let points = vec![tip, [x + across, y + down], [x - across, y - down]];
            shapes.push(Shape::Polygon { points, colour });
        }
    }
}

/// The mark around what is selected.
pub(crate) fn highlight(frame: &Frame, square: Point, lens: &Lens) -> Shape {
    let (width, colour) = ((lens.text_size / 7.0).round().max(1.0), opaque(Colour::ACCENT));
    if frame.layout != Layout::Field {
        let area = lens.area_of(square).snapped().inset(-width / 2.0);
        return Shape::Outline { area, radius: width, width, colour };
    }
    let radius = field::radius(frame, lens);
    let placed = field::place(frame, radius, lens);
    let top = placed.iter().rfind(|placed| placed.token.at == square);
    let centre = top.map_or_else(|| lens.middle_of(square), |placed| placed.centre);
    Shape::Ring { centre, radius: radius * 1.3 + 2.0 * width, width, colour }
}
