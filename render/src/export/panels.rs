//! Rows of text, and panels of them, as shapes.

use tickwright_core::frame::{Colour, Panel, Row};

use crate::{
    picture::{
        shape::{ADVANCE, Area, LINE_HEIGHT, Shape, opaque},
        tokens::paint_bar,
    },
    widgets::{LINE, RAISED, printable},
};

/// A size of text, and the measures that follow from it.
#[derive(Clone, Copy)]
pub(super) struct Type {
    pub size: f32,
}

impl Type {
    pub fn column(self) -> f32 {
        self.size * ADVANCE
    }

    pub fn line(self) -> f32 {
        (self.size * 1.36).round()
    }

    /// Above each panel but the first.
    pub fn gap(self) -> f32 {
        (self.size * 0.6).round()
    }

    /// What panels with these numbers of rows need, one above the other.
    pub fn height(self, rows: &[usize]) -> f32 {
        let panels = rows.iter().map(|&rows| (rows + 1) as f32 * self.line() + self.gap());
        (panels.sum::<f32>() - self.gap()).max(0.0)
    }

    /// Writes a row on the first line of `area`, cut short with `…` if need be. Gives its width.
    pub fn row(self, shapes: &mut Vec<Shape>, area: Area, row: &Row) -> f32 {
        let line = Area { height: self.line(), ..area };
        if row.is_current {
            let area = Area::around(line.centre(), line.width + self.column(), line.height);
            shapes.push(Shape::Rect { area: area.snapped(), radius: 3.0, colour: opaque(RAISED) });
        }
        let y = area.y + ((line.height - self.size * LINE_HEIGHT) / 2.0).round();
        let (room, mut used) = ((area.width / self.column() + 0.01) as usize, 0);
        let is_cut = columns(row) > room;
        let mut write = |text: String, colour: Colour, is_bold: bool, used: usize| {
            let at = [area.x + used as f32 * self.column(), y];
            shapes.push(Shape::Text { at, size: self.size, is_bold, colour: opaque(colour), text });
        };
        for span in &row.spans {
            let left = room.saturating_sub(used + usize::from(is_cut));
            let text: String = printable(&span.text).chars().take(left).collect();
            let length = text.chars().count();
            write(text, span.colour, span.is_bold, used);
            used += length;
        }
        if is_cut && room > 0 {
            write("…".to_owned(), Colour::MUTED, false, used);
            used += 1;
        }
        if let Some(bar) = row.bar.filter(|_| used + 2 < room) {
            let start = area.x + (used + usize::from(used > 0)) as f32 * self.column();
            let height = (self.size * 0.4).round();
            let gauge =
                Area::new(start, line.centre()[1] - height / 2.0, area.right() - start, height);
            paint_bar(shapes, gauge.snapped(), bar, 1.0);
        }
        used as f32 * self.column()
    }

    /// Stacks panels, each with room for its number of `rows`. The longest give way if they must.
    pub fn panels(self, shapes: &mut Vec<Shape>, area: Area, panels: &[&Panel], rows: &[usize]) {
        let wanted = |index: usize| rows.get(index).copied().unwrap_or(panels[index].rows.len());
        let mut rows: Vec<usize> = (0..panels.len()).map(wanted).collect();
        while !rows.is_empty() && self.height(&rows) > area.height + 0.5 {
            match rows.iter_mut().max() {
                Some(longest) if *longest > 0 => *longest -= 1,
                _ => drop(rows.pop()),
            }
        }
        let mut y = area.y;
        for (panel, rows) in panels.iter().zip(rows) {
            let mut heading = Row::default().with_bold(&panel.title, Colour::TEXT);
            if let hidden @ 1.. = panel.rows.len().saturating_sub(rows) {
                heading = heading.with(format!(" +{hidden} more"), Colour::MUTED);
            }
            let start = area.x + self.row(shapes, Area { y, ..area }, &heading) + self.column();
            let rule = Area::new(start, y + self.line() / 2.0, area.right() - start, 1.0);
            if rule.width > 0.0 {
                shapes.push(Shape::Rect {
                    area: rule.snapped(),
                    radius: 0.0,
                    colour: opaque(LINE),
                });
            }
            for (line, row) in (1..).zip(panel.rows.iter().take(rows)) {
                self.row(shapes, Area { y: y + line as f32 * self.line(), ..area }, row);
            }
            y += self.height(&[rows]) + self.gap();
        }
    }
}

pub(super) fn columns(row: &Row) -> usize {
    row.spans.iter().map(|span| printable(&span.text).chars().count()).sum()
}
