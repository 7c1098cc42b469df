//! Lines, in Braille dots: two across and four down in each character.

use ratatui::layout::Rect;
use tickwright_core::frame::{Link, Stroke};

use super::Canvas;
use crate::{Camera, widgets::rgb};

const BLANK_PATTERN: u32 = 0x2800;
/// The bit of each dot, by row and column.
const DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

type Place = (f64, f64);

pub(super) fn paint(canvas: &mut Canvas, links: &[Link], camera: &Camera) {
    let mut patterns = vec![0_u8; canvas.buffer.content.len()];
    for link in links {
        let ends = clip(camera.middle_of(link.from), camera.middle_of(link.to), canvas.area());
        let Some((from, to)) = ends else { continue };
        let (across, down) = ((to.0 - from.0) * 2.0, (to.1 - from.1) * 4.0);
        let dots = across.abs().max(down.abs()).ceil().max(1.0);
        for dot in (0..=dots as u32).step_by(if link.stroke == Stroke::Dotted { 4 } else { 1 }) {
            let part = f64::from(dot) / dots;
            let (x, y) =
                ((from.0 * 2.0 + across * part) as i64, (from.1 * 4.0 + down * part) as i64);
            if let Some(index) = canvas.index(x / 2, y / 4) {
                patterns[index] |= DOTS[y as usize % 4][x as usize % 2];
                canvas.buffer.content[index].fg = rgb(link.colour);
            }
        }
    }
    for (cell, pattern) in canvas.buffer.content.iter_mut().zip(patterns) {
        if let Some(glyph) =
            char::from_u32(BLANK_PATTERN + u32::from(pattern)).filter(|_| pattern != 0)
        {
            cell.set_char(glyph);
        }
    }
}

/// The part of a line that is inside `area`.
fn clip(from: Place, to: Place, area: Rect) -> Option<(Place, Place)> {
    let (mut first, mut last) = (0.0_f64, 1.0_f64);
    let axes =
        [(from.0, to.0, area.left(), area.right()), (from.1, to.1, area.top(), area.bottom())];
    for (start, end, low, high) in axes {
        let (low, high) = (f64::from(low), f64::from(high));
        if start.max(end) < low || start.min(end) > high {
            return None;
        }
        if start != end {
            let (a, b) = ((low - start) / (end - start), (high - start) / (end - start));
            (first, last) = (first.max(a.min(b)), last.min(a.max(b)));
        }
    }
    let at = |part: f64| (from.0 + (to.0 - from.0) * part, from.1 + (to.1 - from.1) * part);
    (first <= last).then(|| (at(first), at(last)))
}
