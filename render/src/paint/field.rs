//! Tokens on open ground. Each gets its shape; its text, bar and caption follow where there is room.

use ratatui::style::{Modifier, Style};
use tickwright_core::frame::{Bar, Colour, Label, Shape, Token};
use unicode_width::UnicodeWidthStr;

use super::{Canvas, bold};
use crate::{
    Scene,
    widgets::{narrow, printable, rgb},
};

/// With more tokens in view than one for so many characters, they are a crowd, and get no details.
const CHARACTERS_PER_DETAILED_TOKEN: usize = 16;
const CAPTIONED_MAX: usize = 40;
const CAPTION_COLUMNS_MAX: usize = 24;

type Spot = (i64, i64);

/// Gives the characters that each token in view took, the lowest first.
pub(super) fn paint<'a>(canvas: &mut Canvas, scene: &'a Scene) -> Vec<(Range, &'a Token)> {
    let spot = |square| {
        let (x, y) = scene.camera.middle_of(square);
        (x.floor() as i64, y.floor() as i64)
    };
    let all = scene.frame.tokens.iter().map(|token| (Range::one(spot(token.at)), token));
    let mut seen = Vec::from_iter(all.filter(|(at, _)| canvas.index(at.start, at.row).is_some()));
    let mut field = Field { taken: vec![false; canvas.buffer.content.len()], canvas };
    let is_crowd = seen.len() * CHARACTERS_PER_DETAILED_TOKEN > field.taken.len();
    let chosen = seen.iter().rposition(|(_, token)| Some(token.at) == scene.highlight);
    if is_crowd {
        field.crowd(&seen);
    } else {
        // By id, so that nobody moves when another is selected.
        let mut order = Vec::from_iter(0..seen.len());
        order.sort_by_key(|&position| seen[position].1.id);
        for position in order {
            let (place, token) = &mut seen[position];
            *place = field.stand((place.start, place.row), token, Some(position) == chosen);
        }
    }
    let highlight = scene.highlight.filter(|_| is_crowd || chosen.is_none()).map(spot);
    if let Some(cell) = highlight.and_then(|(column, row)| field.canvas.cell(column, row)) {
        cell.set_style(bold(Colour::ACCENT).add_modifier(Modifier::REVERSED));
    }
    for label in &scene.frame.labels {
        let width = printable(&label.text).width() as i64;
        // A label on a token's square belongs to the top token there, and must be beside it.
        let spots = match seen.iter().rfind(|(_, token)| token.at == label.at) {
            Some(&(Range { row, start, end }, _)) => vec![(end + 1, row), (start - width - 1, row)],
            None => {
                let (column, row) = spot(label.at);
                [0, -1, 1].map(|down| (column - width / 2, row + down)).into()
            }
        };
        field.write_first(spots, &label.text, bold(label.colour));
    }
    let captioned = || seen.iter().filter(|(_, token)| !token.caption.is_empty());
    if captioned().count() <= CAPTIONED_MAX {
        captioned().for_each(|&(place, token)| field.caption(place, token, &scene.frame.labels));
    }
    seen
}

struct Field<'a> {
    canvas: &'a mut Canvas,
    /// Which characters must not be covered.
    taken: Vec<bool>,
}

impl Field<'_> {
    /// One shape a character, the brighter the more stand there. Where two colours meet, the shapes
    /// take turns, and the other colour is behind.
    fn crowd(&mut self, seen: &[(Range, &Token)]) {
        let mut stacks: Vec<[Option<(u32, &Token)>; 2]> = vec![[None; 2]; self.taken.len()];
        for &(place, token) in seen {
            let Some(index) = self.canvas.index(place.start, place.row) else { continue };
            let fits = |part: &&mut Option<(u32, &Token)>| {
                part.is_none_or(|(_, top)| top.colour == token.colour || top.shape == Shape::Bare)
            };
            if let Some(part) = stacks[index].iter_mut().find(fits) {
                *part = Some((part.map_or(0, |(count, _)| count) + 1, token));
            }
        }
        let most = stacks.iter().flatten().flatten().map(|(count, _)| *count).max().unwrap_or(1);
        let lack = |count: u32| 100 - 100 * count.ilog2() / most.ilog2().max(1);
        let places = self.canvas.area().positions();
        for ((index, stack), place) in stacks.into_iter().enumerate().zip(places) {
            let ((count, token), behind) = match stack {
                [Some(a), Some(b)] => {
                    let is_turn_of_a = (place.x + place.y) % 2 == 0;
                    let shows_a = a.0 > 4 * b.0 || is_turn_of_a && b.0 <= 4 * a.0;
                    if shows_a { (a, b) } else { (b, a) }
                }
                [Some(only), None] => (only, only),
                [None, _] => continue,
            };
            let is_hurt = token.bar.is_some_and(|bar| bar.percent < 50);
            let glyph = match token.shape {
                Shape::Bare => printable(&token.text).chars().next().map_or('·', narrow),
                Shape::Circle if is_hurt => '○',
                Shape::Square if is_hurt => '□',
                Shape::Triangle if is_hurt => '△',
                Shape::Diamond if is_hurt => '◇',
                shape => shape.glyph(),
            };
            let cell = &mut self.canvas.buffer.content[index];
            cell.set_char(glyph).set_fg(rgb(token.colour.mix(Colour::GROUND, lack(count) / 4)));
            cell.set_bg(rgb(behind.1.colour.mix(Colour::GROUND, 55 + lack(behind.0) * 2 / 5)));
            self.taken[index] = true;
        }
    }

    /// Puts a token on its spot or, if another is there, next to it.
    fn stand(&mut self, (column, row): Spot, token: &Token, is_chosen: bool) -> Range {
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
        let style = match is_chosen {
            true => bold(Colour::ACCENT).add_modifier(Modifier::REVERSED),
            false => bold(token.colour),
        };
        // One above the other, each keeps both sides free for its name and its label.
        let side = width + 1;
        let nudges = [0, 1, -1, 2, -2].map(|y| (0, y)).into_iter();
        let farther = [0, 1, -1, 2, -2].into_iter().flat_map(|y| [(side, y), (-side, y)]);
        let mut spots = nudges.chain(farther).map(|(x, y)| (column + x, row + y));
        let Some((column, row)) = spots.find(|&spot| self.claim(spot, width)) else {
            self.write_first([(column, row)], &token.shape.glyph().to_string(), style);
            return Range::one((column, row));
        };
        self.canvas.write(column, row, &text, style);
        if let Some(bar) = token.bar {
            self.gauge((column + text_width, row), bar);
        }
        let plain = Style::new().fg(rgb(Colour::TEXT));
        self.canvas.write(column + text_width + bar_width, row, &height, plain);
        Range { row, start: column, end: column + width }
    }

    /// An upright bar in one character.
    fn gauge(&mut self, (column, row): Spot, bar: Bar) {
        const LEVELS: [char; 8] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];
        let level = LEVELS[(usize::from(bar.percent.min(100)) * 7).div_ceil(100)];
        // A full one is dim, so that the others catch the eye.
        let colour = bar.colour.mix(Colour::GROUND, if bar.percent >= 100 { 55 } else { 0 });
        let style = Style::new().fg(rgb(colour)).bg(rgb(bar.colour.mix(Colour::GROUND, 85)));
        self.canvas.put(column, row, level, style);
    }

    fn caption(&mut self, place: Range, token: &Token, labels: &[Label]) {
        let caption: String = printable(&token.caption).chars().take(CAPTION_COLUMNS_MAX).collect();
        let caption = format!(" {caption} ");
        let label = labels.iter().find(|label| label.at == token.at);
        let past_label = label.map(|label| place.end + 1 + printable(&label.text).width() as i64);
        let starts = [Some(place.end), past_label, Some(place.start - caption.width() as i64)];
        let spots = starts.into_iter().flatten().map(|start| (start, place.row));
        let style = Style::new().fg(rgb(token.colour.mix(Colour::GROUND, 25)));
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
pub(super) struct Range {
    pub row: i64,
    pub start: i64,
    pub end: i64,
}

impl Range {
    fn one((column, row): Spot) -> Self {
        Self { row, start: column, end: column + 1 }
    }
}
