//! A chart's frame: its scales, grid and labels.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::html::Markup;

/// About how wide a character of a label is, in the chart's units.
pub(super) const CHARACTER: f64 = 7.2;
const LABEL_COLUMNS_MAX: usize = 18;
const TOP: f64 = 10.0;
const RIGHT: f64 = 14.0;

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) width: f64,
    pub(super) height: f64,
}

pub(super) const WIDE: Size = Size { width: 900.0, height: 320.0 };
pub(super) const SMALL: Size = Size { width: 290.0, height: 170.0 };

/// Across it, places run from 0 to 1.
pub(super) struct Plot {
    pub(super) svg: String,
    size: Size,
    left: f64,
    bottom: f64,
    range: [f64; 2],
    /// Where the last label under the axis ends.
    labelled_to: f64,
}

impl Plot {
    /// `levels` are the heights of the grid's lines, from the lowest, with their labels.
    pub(super) fn new(size: Size, levels: &[(f64, String)], across: &str) -> Self {
        let widest = levels.iter().map(|(_, label)| width(label)).fold(0.0, f64::max);
        let bottom = size.height - if across.is_empty() { 22.0 } else { 42.0 };
        let range = [levels[0].0, levels[levels.len() - 1].0];
        let left = widest + 12.0;
        let mut plot = Self { svg: String::new(), size, left, bottom, range, labelled_to: -9.0 };
        for (level, label) in levels {
            plot.rule(*level, "grid");
            plot.svg += &text([left - 6.0, plot.y(*level) + 4.0], "end", label);
        }
        if !across.is_empty() {
            let name = cut(across, (size.width / CHARACTER) as usize - 12);
            plot.svg += &text([plot.x(0.5), size.height - 4.0], "middle", &name);
        }
        plot
    }

    pub(super) fn x(&self, place: f64) -> f64 {
        self.left + place * (self.size.width - RIGHT - self.left)
    }

    pub(super) fn y(&self, value: f64) -> f64 {
        let [low, high] = self.range;
        self.bottom - (self.bottom - TOP) * ((value - low) / (high - low)).clamp(0.0, 1.0)
    }

    /// A line right across.
    pub(super) fn rule(&mut self, level: f64, class: &str) {
        let (from, to, y) = (self.x(0.0), self.x(1.0), self.y(level));
        self.svg += &format!(r#"<path class="{class}" d="M{from:.1} {y:.1}H{to:.1}"/>"#);
    }

    /// Labels come from left to right, and one with no room is left out.
    pub(super) fn label(&mut self, place: f64, label: &str) {
        let (label, x, y) = (short(label), self.x(place), self.bottom);
        let half = width(&label) / 2.0;
        let middle = x.min(self.size.width - half).max(half);
        if middle - half >= self.labelled_to + 8.0 {
            self.labelled_to = middle + half;
            self.svg += &format!(r#"<path class="tick" d="M{x:.1} {y:.1}v4"/>"#);
            self.svg += &text([middle, y + 17.0], "middle", &label);
        }
    }

    pub(super) fn finish(self, description: &str) -> Markup {
        svg(self.size, description, &self.svg)
    }
}

pub(super) fn svg(Size { width, height }: Size, description: &str, body: &str) -> Markup {
    let label = Markup::text(description);
    Markup(format!(
        r#"<svg viewBox="0 0 {width:.0} {height:.0}" role="img" aria-label="{label}">{body}</svg>"#
    ))
}

pub(super) fn text([x, y]: [f64; 2], anchor: &str, text: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#, Markup::text(text))
}

/// What the pointer's tooltip says of the shape that holds it.
pub(super) fn tip(text: &str) -> String {
    format!("<title>{}</title>", Markup::text(text))
}

pub(super) fn width(label: &str) -> f64 {
    label.width() as f64 * CHARACTER
}

pub(super) fn short(label: &str) -> String {
    cut(label, LABEL_COLUMNS_MAX)
}

pub(super) fn cut(label: &str, columns_max: usize) -> String {
    if label.width() <= columns_max {
        return label.to_owned();
    }
    let mut columns = 0;
    let fits = |c: &char| {
        columns += c.width().unwrap_or(1);
        columns < columns_max
    };
    label.chars().take_while(fits).chain(['…']).collect()
}

/// Round numbers that span `low` to `high` in about `count` steps, none below `step_min`.
pub(super) fn round_numbers([low, high]: [f64; 2], count: usize, step_min: f64) -> Vec<f64> {
    // A step far smaller than the numbers themselves would be lost in their rounding.
    let rough = ((high - low) / count as f64).max(step_min).max(high.abs() * 1e-12);
    let power = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= rough).unwrap_or(10.0);
    let step = step * power;
    let (first, last) = ((low / step).floor() as i64, (high / step).ceil() as i64);
    (first..=last.max(first + 1)).map(|index| index as f64 * step).collect()
}

/// The lowest and the highest.
pub(super) fn span(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], [from, to]: [f64; 2]| [low.min(from), high.max(to)];
    values.map(|value| [value; 2]).reduce(widen).unwrap_or_default()
}

/// A bar from 0 to `value`, with a whisker over its interval, on a scale of `range`.
pub(super) fn interval_bar(
    value: f64,
    interval: [f64; 2],
    range: [f64; 2],
    colour: &str,
) -> Markup {
    let x = |value: f64| 2.0 + 296.0 * (value - range[0]) / (range[1] - range[0]);
    let ([low, high], zero) = (interval.map(x), x(0.0));
    Markup(format!(
        r#"<svg class="bar" viewBox="0 0 300 18" aria-hidden="true"><path class="track" d="M2 3H298V15H2Z"/><path class="{colour} fill" d="M{zero:.1} 3H{:.1}V15H{zero:.1}Z"/><path class="tick" d="M{zero:.1} 0v18"/><path class="whisker" d="M{low:.1} 5v8m0 -4H{high:.1}m0 -4v8"/></svg>"#,
        x(value)
    ))
}
