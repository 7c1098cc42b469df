//! Tokens on open ground. Each gets its shape; its text, bar and caption follow where there is room.

use ratatui::style::{Modifier, Style};
use tickwright_core::frame::{Bar, Colour, Shape, Token};
use unicode_width::UnicodeWidthStr;

use super::{Canvas, bold};
use crate::{
    Scene,
    widgets::{printable, rgb},
};

/// With more tokens in view than one for so many characters, they are a crowd, and get no details.
const CHARACTERS_PER_DETAILED_TOKEN: usize = 16;
const CAPTIONED_MAX: usize = 40;
const CAPTION_COLUMNS_MAX: usize = 24;

type Spot = (i64, i64);

pub(super) fn paint(canvas: &mut Canvas, scene: &Scene) {
    let spot = |square| {
        let (x, y) = scene.camera.middle_of(square);
        (x.floor() as i64, y.floor() as i64)
    };
    let placed = scene.frame.tokens.iter().map(|token| (spot(token.at), token));
    let seen: Vec<(Spot, &Token)> =
        placed.filter(|((column, row), _)| canvas.index(*column, *row).is_some()).collect();
    let mut field = Field { taken: vec![false; canvas.buffer.content.len()], canvas };
    let is_crowd = seen.len() * CHARACTERS_PER_DETAILED_TOKEN > field.taken.len();
    let mut highlight = scene.highlight.map(spot);
    let mut placed = Vec::new();
    if is_crowd {
        field.crowd(&seen);
    } else {
        // The selected token keeps its own place, and then those on top.
        let chosen = seen.iter().rposition(|(_, token)| Some(token.at) == scene.highlight);
        let others = (0..seen.len()).rev().filter(|&position| Some(position) != chosen);
        for position in chosen.into_iter().chain(others) {
            let (wanted, token) = seen[position];
            let found = field.stand(wanted, token, Some(position) == chosen);
            placed.extend(found.map(|found| (found, token)));
        }
        highlight = highlight.filter(|_| chosen.is_none());
    }
    if let Some(cell) = highlight.and_then(|(column, row)| field.canvas.cell(column, row)) {
        cell.set_style(bold(Colour::ACCENT).add_modifier(Modifier::REVERSED));
    }
    for label in &scene.frame.labels {
        let (column, row) = spot(label.at);
        let start = column - printable(&label.text).width() as i64 / 2;
        let spots = [0, -1, 1, -2, 2].map(|down| (start, row + down));
        field.write_first(spots, &label.text, bold(label.colour));
    }
    if placed.len() <= CAPTIONED_MAX {
        placed.iter().for_each(|&(spot, token)| field.caption(spot, token));
    }
}

struct Field<'a> {
    canvas: &'a mut Canvas,
    /// Which characters must not be covered.
    taken: Vec<bool>,
}

impl Field<'_> {
    /// One shape a character, the brighter the more stand there.
    fn crowd(&mut self, seen: &[(Spot, &Token)]) {
        let mut stacks: Vec<(u32, Option<&Token>)> = vec![(0, None); self.taken.len()];
        for &((column, row), token) in seen {
            if let Some(index) = self.canvas.index(column, row) {
                stacks[index] = (stacks[index].0 + 1, Some(token));
            }
        }
        let most = stacks.iter().map(|(count, _)| *count).max().unwrap_or(1).max(1).ilog2().max(1);
        for (index, (count, token)) in stacks.into_iter().enumerate() {
            let Some(token) = token else { continue };
            let lack = 100 - 100 * count.ilog2() / most;
            let is_hurt = token.bar.is_some_and(|bar| bar.percent < 50);
            let glyph = match token.shape {
                Shape::Bare => printable(&token.text).chars().next().unwrap_or('·'),
                Shape::Circle if is_hurt => '○',
                Shape::Square if is_hurt => '□',
                Shape::Triangle if is_hurt => '△',
                Shape::Diamond if is_hurt => '◇',
                shape => shape.glyph(),
            };
            let cell = &mut self.canvas.buffer.content[index];
            cell.set_char(glyph).set_fg(rgb(token.colour.mix(Colour::GROUND, lack / 4)));
            cell.set_bg(rgb(token.colour.mix(Colour::GROUND, 60 + lack * 2 / 5)));
            self.taken[index] = true;
        }
    }

    /// Puts a token on its spot or, if another is there, next to it. Gives the spot after its end.
    fn stand(&mut self, (column, row): Spot, token: &Token, is_chosen: bool) -> Option<Range> {
        let mut text = printable(&token.text).into_owned();
        if token.shape != Shape::Bare {
            text.insert(0, token.shape.glyph());
        }
        let height = match token.height {
            0 => String::new(),
            height => format!("{}{}", if height > 0 { '↑' } else { '↓' }, height.unsigned_abs()),
        };
        let (text_width, bar_width) = (text.width() as i64, i64::from(token.bar.is_some()));
        let width = text_width + bar_width + height.width() as i64;
        let side = width + 1;
        let nudges = [0, side, -side].into_iter().flat_map(|x| [0, 1, -1].map(|y| (x, y)));
        let farther = [0, side, -side].into_iter().flat_map(|x| [2, -2].map(|y| (x, y)));
        let mut spots = nudges.chain(farther).map(|(x, y)| (column + x, row + y));
        let Some((column, row)) = spots.find(|&spot| self.claim(spot, width)) else {
            self.write_first([(column, row)], &token.shape.glyph().to_string(), bold(token.colour));
            return None;
        };
        let style = match is_chosen {
            true => bold(Colour::ACCENT).add_modifier(Modifier::REVERSED),
            false => bold(token.colour),
        };
        self.canvas.write(column, row, &text, style);
        if let Some(bar) = token.bar {
            self.gauge((column + text_width, row), bar);
        }
        let plain = Style::new().fg(rgb(Colour::TEXT));
        self.canvas.write(column + text_width + bar_width, row, &height, plain);
        Some(Range { row, start: column, end: column + width })
    }

    /// An upright bar in one character.
    fn gauge(&mut self, (column, row): Spot, bar: Bar) {
        const LEVELS: [char; 8] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];
        let level = LEVELS[(usize::from(bar.percent.min(100)) * 7).div_ceil(100)];
        let style = Style::new().fg(rgb(bar.colour)).bg(rgb(bar.colour.mix(Colour::GROUND, 85)));
        self.canvas.put(column, row, level, style);
    }

    fn caption(&mut self, place: Range, token: &Token) {
        let caption: String = printable(&token.caption).chars().take(CAPTION_COLUMNS_MAX).collect();
        if caption.is_empty() {
            return;
        }
        let caption = format!(" {caption} ");
        let spots = [(place.end, place.row), (place.start - caption.width() as i64, place.row)];
        let style = Style::new().fg(rgb(token.colour.mix(Colour::GROUND, 35)));
        self.write_first(spots, &caption, style);
    }

    /// Writes at the first of the spots that is free, if any is.
    fn write_first(&mut self, spots: impl IntoIterator<Item = Spot>, text: &str, style: Style) {
        let width = printable(text).width() as i64;
        if let Some((column, row)) = spots.into_iter().find(|&spot| self.claim(spot, width)) {
            self.canvas.write(column, row, text, style);
        }
    }

    /// Takes `width` characters, if they are all in view and free.
    fn claim(&mut self, (column, row): Spot, width: i64) -> bool {
        let ends =
            self.canvas.index(column, row).zip(self.canvas.index(column + width.max(1) - 1, row));
        let Some((first, last)) = ends else { return false };
        let is_free = !self.taken[first..=last].contains(&true);
        if is_free {
            self.taken[first..=last].fill(true);
        }
        is_free
    }
}

/// The characters that a token took.
#[derive(Clone, Copy)]
struct Range {
    row: i64,
    start: i64,
    end: i64,
}
