//! Histograms, of several groups of runs at once.

use super::{
    html::{Markup, grouped, percent},
    plot::{self, Plot, Size, round_numbers, tip},
};
use crate::studies::histogram::Histogram;

pub(super) struct Group<'a> {
    pub(super) name: &'a str,
    pub(super) colour: String,
    pub(super) histogram: &'a Histogram,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// The groups are parts of the same runs.
    Stacked,
    /// Each group is all the runs of one scenario.
    Beside,
}

/// A bar's height is its share of `runs`.
pub(super) fn chart(
    size: Size,
    across: &str,
    groups: &[Group],
    layout: Layout,
    runs: u64,
) -> Markup {
    let bins = Histogram::sum(groups.iter().map(|group| group.histogram)).ranges();
    let share = |count: u64| count as f64 / runs as f64;
    let heights = bins.iter().map(|bin| {
        let counts = groups.iter().map(|group| group.histogram.count_in(bin));
        if layout == Layout::Stacked { counts.sum() } else { counts.max().unwrap_or(0) }
    });
    let levels = round_numbers([0.0, share(heights.max().unwrap_or(0))], 4, 0.001);
    let levels = Vec::from_iter(levels.into_iter().map(|level| (level, percent(level))));
    let mut plot = Plot::new(size, &levels, across);

    let slot = plot.x(1.0 / bins.len().max(1) as f64) - plot.x(0.0);
    let columns = if layout == Layout::Stacked { 1 } else { groups.len() } as f64;
    let width = (0.86 * slot).min(90.0) / columns;
    let widest = bins.iter().map(|bin| plot::width(&grouped(bin.start()))).fold(0.0, f64::max);
    let every = ((widest + 12.0) / slot).ceil() as usize;
    for (number, bin) in bins.iter().enumerate() {
        let place = (number as f64 + 0.5) / bins.len() as f64;
        let [from, to] = [bin.start(), bin.end()].map(grouped);
        let values = if from == to { from.clone() } else { format!("{from} to {to}") };
        let (mut x, mut below) = (plot.x(place) - width * columns / 2.0, 0);
        for Group { name, colour, histogram } in groups {
            let count = histogram.count_in(bin);
            if count > 0 {
                let base = plot.y(share(below));
                // One run in a million is still seen.
                let height = (base - plot.y(share(below + count))).max(0.7);
                let tip = tip(&format!("{name}, {values}: {} of the runs", grouped(count)));
                plot.svg += &format!(
                    r#"<rect class="{colour} fill" x="{x:.1}" y="{:.1}" width="{width:.1}" height="{height:.1}">{tip}</rect>"#,
                    base - height
                );
            }
            match layout {
                Layout::Stacked => below += count,
                Layout::Beside => x += width,
            }
        }
        if number.is_multiple_of(every) {
            plot.label(place, &from);
        }
    }
    plot.finish("Histogram")
}
