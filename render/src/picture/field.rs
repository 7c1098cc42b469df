//! Tokens on open ground. They keep their size, so a few are moved apart and named.

use tickwright_core::frame::{Colour, Frame};

use super::{
    Lens,
    shape::{Area, Pixel, Shape, centred_text, faded, opaque, text_width},
    tokens::Placed,
};

/// More tokens than this are a crowd: they stand exactly where they are, and show no height.
const SPREAD_MAX: usize = 120;
const SPREAD_ROUNDS: usize = 24;
/// How far apart their middles are kept, in radii.
const SPACING: f32 = 2.75;
const CAPTIONED_MAX: usize = 40;
const CAPTION_CHARACTERS_MAX: usize = 24;
/// Turning by this angle never repeats a direction.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// As large as text, or less where there are many in view.
pub(super) fn radius(frame: &Frame, lens: &Lens) -> f32 {
    let seen = lens.region();
    let count = frame.tokens.iter().filter(|token| seen.contains(token.at)).count();
    let room = (lens.area.width * lens.area.height / count.max(1) as f32).sqrt();
    (room * 0.16).clamp(0.5, lens.text_size.max(1.0))
}

pub(super) fn place<'a>(frame: &'a Frame, radius: f32, lens: &Lens) -> Vec<Placed<'a>> {
    let mut placed = super::board::place(frame, lens);
    if placed.len() > SPREAD_MAX {
        return placed;
    }
    for placed in &mut placed {
        let height = placed.token.height as f32 * lens.square[1] as f32 / 2.0;
        placed.centre[1] -= height.clamp(-3.0 * radius, 3.0 * radius);
        placed.holds_links = true;
    }
    for _ in 0..SPREAD_ROUNDS {
        for later in 1..placed.len() {
            let (earlier, rest) = placed.split_at_mut(later);
            earlier.iter_mut().for_each(|other| push_apart(other, &mut rest[0], radius * SPACING));
        }
    }
    placed
}

fn push_apart<'a>(first: &mut Placed<'a>, second: &mut Placed<'a>, spacing: f32) {
    let mut gap: Pixel = [0, 1].map(|axis| second.centre[axis] - first.centre[axis]);
    let distance = gap[0].hypot(gap[1]);
    if distance >= spacing {
        return;
    }
    // Without a nudge, those on one square or in one line would stay so.
    let (sine, cosine) = ((second.token.id % 1000) as f32 * GOLDEN_ANGLE).sin_cos();
    gap = [gap[0] + cosine * spacing * 0.1, gap[1] + sine * spacing * 0.1];
    let push = (spacing - distance) / 2.0 / gap[0].hypot(gap[1]).max(0.01);
    for (placed, push) in [(first, -push), (second, push)] {
        for place in [&mut placed.centre, &mut placed.ground] {
            *place = [place[0] + gap[0] * push, place[1] + gap[1] * push];
        }
    }
}

/// A stalk from each flyer to the ground.
pub(super) fn paint_heights(shapes: &mut Vec<Shape>, placed: &[Placed], radius: f32) {
    for &Placed { token, centre, ground, opacity, .. } in placed {
        if (ground[1] - centre[1]).abs() > radius {
            let colour = faded(opaque(token.colour.mix(Colour::GROUND, 55)), opacity);
            let shadow = Area::around(ground, radius * 1.2, radius * 0.4);
            shapes.push(Shape::Rect { area: shadow, radius, colour });
            shapes.push(Shape::Line { from: ground, to: centre, width: 1.0, colour });
        }
    }
}

/// Each name goes on the first side of its token that is free, or is left out.
pub(super) fn paint_captions(
    shapes: &mut Vec<Shape>,
    placed: &[Placed],
    mut taken: Vec<Area>,
    radius: f32,
    lens: &Lens,
) {
    if placed.len() > CAPTIONED_MAX {
        return;
    }
    let size = (lens.text_size * 0.85).round();
    // Links mostly point inward, so a name goes on the outer side.
    let middle = placed.iter().map(|placed| placed.centre[0]).sum::<f32>() / placed.len() as f32;
    taken.extend(
        placed.iter().map(|placed| Area::around(placed.centre, radius * 2.2, radius * 2.8)),
    );
    for &Placed { token, centre: [x, y], .. } in
        placed.iter().filter(|placed| placed.opacity == 1.0)
    {
        let name: String = token.caption.chars().take(CAPTION_CHARACTERS_MAX).collect();
        let text = match token.height {
            0 => name,
            height => {
                format!("{name} {}{}", if height > 0 { '↑' } else { '↓' }, height.unsigned_abs())
            }
        };
        let width = text_width(&text, size) + size / 2.0;
        let (aside, above) = (radius * 1.2 + width / 2.0, radius * 1.5 + size / 2.0);
        let outward = aside.copysign(x - middle + radius);
        let has_room = (lens.area.x..lens.area.right()).contains(&(x + 2.0 * outward));
        let beside = if has_room { x + outward } else { x - outward };
        let sides = [[beside, y], [x, y - above], [x, y + above + 2.0]];
        let is_free = |area: &Area| {
            (lens.area.x..lens.area.right() - width).contains(&area.x)
                && !taken.iter().any(|other| other.overlaps(*area))
        };
        if let Some(area) =
            sides.map(|side| Area::around(side, width, size)).into_iter().find(is_free)
        {
            let colour = opaque(token.colour.mix(Colour::GROUND, 20));
            shapes.push(centred_text(area.centre(), size, false, colour, &text));
            taken.push(area);
        }
    }
}
