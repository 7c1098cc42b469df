//! A figure against the values of two paths.

use super::{
    curves::Estimate,
    html::{Markup, grouped, percent},
    plot::{CHARACTER, Size, WIDE, cut, short, svg, text, tip, width},
};
use crate::studies::grid::Axis;

const PALE: [f64; 3] = [244.0, 243.0, 238.0];
const BLUE: [f64; 3] = [24.0, 95.0, 175.0];
const ORANGE: [f64; 3] = [196.0, 82.0, 18.0];
const PURPLE: [f64; 3] = [92.0, 52.0, 150.0];
const KEY_STEPS: usize = 21;
const TOP: f64 = 30.0;

#[derive(Clone, Copy)]
pub(super) enum Shades {
    /// Pale at 50%, so that the even fights make a line.
    Odds,
    Rates,
    Numbers([f64; 2]),
}

impl Shades {
    fn range(self) -> [f64; 2] {
        if let Self::Numbers(range) = self { range } else { [0.0, 1.0] }
    }

    /// The colour, and whether it is dark.
    fn of(self, value: f64) -> (String, bool) {
        let [low, high] = self.range();
        let share = if high > low { (value - low) / (high - low) } else { 0.5 };
        let (full, depth) = match self {
            Self::Odds if share < 0.5 => (ORANGE, 1.0 - 2.0 * share),
            Self::Odds => (BLUE, 2.0 * share - 1.0),
            _ => (PURPLE, share),
        };
        let [r, g, b] =
            [0, 1, 2].map(|part| (PALE[part] + depth * (full[part] - PALE[part])) as u8);
        (format!("#{r:02x}{g:02x}{b:02x}"), depth > 0.72)
    }

    fn label(self, value: f64) -> String {
        match self {
            Self::Numbers([low, high]) => {
                // Enough that shades which look different do not read the same.
                let step = if high > low { (high - low) / 10.0 } else { 0.1 };
                let decimals = (-step.log10()).ceil().clamp(0.0, 6.0) as usize;
                grouped(format!("{value:.decimals$}"))
            }
            _ if 0.0 < value && value < 0.01 => "<1%".to_owned(),
            _ if 0.99 < value && value < 1.0 => ">99%".to_owned(),
            _ => percent((value * 100.0).round() / 100.0),
        }
    }
}

/// `estimate` takes a position in `rows` and one in `columns`. The first row is the lowest.
pub(super) fn chart(
    [rows, columns]: [&Axis; 2],
    shades: Shades,
    estimate: impl Fn(usize, usize) -> Option<Estimate>,
) -> Markup {
    let widest = |axis: &Axis| axis.values.iter().map(|it| width(&short(it))).fold(0.0, f64::max);
    let left = widest(rows) + 10.0;
    let across = (WIDE.width - left - 14.0) / columns.values.len() as f64;
    let down = (600.0 / rows.values.len() as f64).min(32.0);
    let bottom = TOP + down * rows.values.len() as f64;
    let gap = if across.min(down) > 8.0 { -1.0 } else { 0.3 };
    let [lowest, highest] = shades.range().map(|end| width(&shades.label(end)));
    let label_width = lowest.max(highest);

    let mut body = text([0.0, 15.0], "start", &cut(&rows.path, 76));
    for (row, row_value) in rows.values.iter().enumerate() {
        let y = bottom - down * (row + 1) as f64;
        if row.is_multiple_of((16.0 / down).ceil() as usize) {
            body += &text([left - 6.0, y + down / 2.0 + 4.0], "end", &short(row_value));
        }
        for (column, column_value) in columns.values.iter().enumerate() {
            let Some(at) = estimate(row, column) else { continue };
            let (x, (fill, is_dark)) = (left + across * column as f64, shades.of(at.value));
            let tip = tip(&format!("{row_value} and {column_value}: {}", at.told));
            let [wide, high] = [across + gap, down + gap];
            body += &format!(
                r#"<rect x="{x:.1}" y="{y:.1}" width="{wide:.1}" height="{high:.1}" fill="{fill}">{tip}</rect>"#
            );
            if down >= 15.0 && across >= label_width + CHARACTER {
                let place = [x + across / 2.0, y + down / 2.0 + 4.0];
                let label = text(place, "middle", &shades.label(at.value));
                body += &format!(
                    r#"<g class="on-{}">{label}</g>"#,
                    if is_dark { "dark" } else { "pale" }
                );
            }
        }
    }
    let every = ((widest(columns) + 8.0) / across).ceil() as usize;
    for (column, value) in columns.values.iter().enumerate().step_by(every) {
        let x = left + across * (column as f64 + 0.5);
        body += &text([x, bottom + 16.0], "middle", &short(value));
    }
    body += &text([(left + WIDE.width) / 2.0, bottom + 36.0], "middle", &cut(&columns.path, 90));
    body += &colour_key(shades);
    let description = format!("Heat map against {} and {}", rows.path, columns.path);
    svg(Size { height: bottom + 42.0, ..WIDE }, &description, &body)
}

fn colour_key(shades: Shades) -> String {
    let [low, high] = shades.range();
    let end = WIDE.width - 20.0 - width(&shades.label(high));
    let start = end - 8.0 * KEY_STEPS as f64;
    let patches = (0..KEY_STEPS).map(|step| {
        let (fill, _) = shades.of(low + (high - low) * step as f64 / (KEY_STEPS - 1) as f64);
        let x = start + 8.0 * step as f64;
        format!(r#"<rect x="{x:.1}" y="5" width="8.4" height="12" fill="{fill}"/>"#)
    });
    String::from_iter(patches)
        + &text([start - 6.0, 15.0], "end", &shades.label(low))
        + &text([end + 6.0, 15.0], "start", &shades.label(high))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_round_no_difference_away() {
        let rates = [0.0, 0.004, 0.496, 0.996, 1.0].map(|rate| Shades::Odds.label(rate));
        assert_eq!(rates, ["0%", "<1%", "50%", ">99%", "100%"]);
        for (range, labels) in [
            ([13.01, 13.04], ["13.010", "13.040"]),
            ([200.2, 203.0], ["200.2", "203.0"]),
            ([8.4, 1500.0], ["8", "1,500"]),
        ] {
            assert_eq!(range.map(|end| Shades::Numbers(range).label(end)), labels);
        }
    }
}
