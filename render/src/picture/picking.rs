//! Which token of a field is drawn at a pixel.

use tickwright_core::frame::{Frame, Token};

use super::{Lens, field, shape::Pixel};

/// The nearest that can be picked, if it is within `reach` of its edge.
pub(crate) fn token_near<'a>(
    frame: &'a Frame,
    pixel: Pixel,
    reach: f32,
    lens: &Lens,
) -> Option<&'a Token> {
    let radius = field::radius(frame, lens);
    let placed = field::place(frame, radius, lens);
    let pickable = placed.iter().rev().filter(|placed| placed.token.pick.is_some());
    let distances = pickable.map(|placed| {
        ((placed.centre[0] - pixel[0]).hypot(placed.centre[1] - pixel[1]), placed.token)
    });
    let (distance, token) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
    (distance <= radius + reach).then_some(token)
}
