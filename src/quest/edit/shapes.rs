//! The cells that the drawing tools cover.

use tickwright_quest::atlas::Map;

/// A column and a row.
pub(super) type Cell = (u16, u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Line,
    Outline,
    Block,
}

impl Shape {
    pub(super) fn cells(self, from: Cell, to: Cell) -> Vec<Cell> {
        if self == Self::Line {
            let steps = i32::from(from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)).max(1));
            let along = |from: u16, to: u16, step: i32| {
                let (from, to) = (i32::from(from), i32::from(to));
                ((from * (steps - step) + to * step + steps / 2) / steps) as u16
            };
            return (0..=steps)
                .map(|step| (along(from.0, to.0, step), along(from.1, to.1, step)))
                .collect();
        }
        let (columns, rows) =
            (from.0.min(to.0)..=from.0.max(to.0), from.1.min(to.1)..=from.1.max(to.1));
        let is_edge = |&(x, y): &Cell| x == from.0 || x == to.0 || y == from.1 || y == to.1;
        let all = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
        all.filter(|cell| self == Self::Block || is_edge(cell)).collect()
    }
}

/// The cells of one colour that are joined to `start` by their sides.
pub(super) fn patch(map: &Map, start: Cell) -> Vec<Cell> {
    let (colour, mut is_seen) = (map.get(start.0, start.1), vec![false; map.cells.len()]);
    let (mut pending, mut cells) = (vec![start], Vec::new());
    while let Some((x, y)) = pending.pop() {
        let offset = map.offset(x, y).filter(|_| map.get(x, y) == colour);
        if offset.is_some_and(|offset| !std::mem::replace(&mut is_seen[offset], true)) {
            cells.push((x, y));
            pending.extend([
                (x.wrapping_sub(1), y),
                (x + 1, y),
                (x, y.wrapping_sub(1)),
                (x, y + 1),
            ]);
        }
    }
    cells
}
