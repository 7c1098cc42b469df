//! A grid: curves for one path, and heat maps for more.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{
    curves::{self, Curve, Estimate, Scale},
    heat::{self, Shades},
    html::{Page, colour, figure, legend},
    plot::{SMALL, WIDE, span},
    point::{self, Sight},
};
use crate::studies::{Finished, finished::ticks, histogram::Histogram};

/// These keep the page to a few megabytes. The table has every point.
const DETAILED_MAX: usize = 12;
const SLICES_MAX: usize = 24;
const SIDES_MAX: usize = 8;
const CURVES_MAX: usize = 8;
const SMALL_CHARTS_MAX: usize = 16;
const METRIC_CELLS_MAX: usize = 20_000;

/// A figure that the points have.
struct Measure<'a> {
    name: String,
    colour: String,
    at: Box<dyn Fn(usize) -> Option<Estimate> + 'a>,
}

impl Measure<'_> {
    fn along(&self, points: impl Iterator<Item = usize>) -> Curve {
        let estimates = points.map(&self.at).collect();
        Curve { name: self.name.clone(), colour: self.colour.clone(), estimates }
    }
}

pub(super) fn describe(page: &mut Page, study: &Finished) {
    let grid = &study.plan.vary;
    let mut by_evenness = Vec::from_iter(0..grid.points());
    by_evenness.sort_by(|&a, &b| lead(study, a).total_cmp(&lead(study, b)));
    let (evenest, has_rivals) = (by_evenness[0], lead(study, by_evenness[0]).is_finite());
    if has_rivals {
        let rates = rates(study).into_iter();
        let odds = rates.filter_map(|it| Some(format!("{} {}", it.name, (it.at)(evenest)?.told)));
        let (point, odds) = (name_of(study, evenest), Vec::from_iter(odds).join(", "));
        page.finding(&format!("Closest to even is {point}: {odds}."));
    }

    let mut axes =
        Vec::from_iter((0..grid.axes.len()).filter(|&it| grid.axes[it].values.len() > 1));
    axes.sort_by_key(|&axis| Reverse(grid.axes[axis].values.len()));
    match axes[..] {
        [columns, rows, ..] => describe_planes(page, study, [rows, columns]),
        _ => describe_line(page, study, axes[0]),
    }

    page.heading("Extreme runs");
    point::watch(page, study, "Ticks", &extremes(study));
    page.heading("Points");
    page.fold("The table of all points", grid.points() <= 20, |page| {
        page.text_table(&study.grid_table());
    });
    if grid.points() > DETAILED_MAX {
        let which = if has_rivals { "closest to even" } else { "first" };
        page.note(&format!("The {DETAILED_MAX} {which}, in detail:"));
    }
    for number in BTreeSet::from_iter(by_evenness.into_iter().take(DETAILED_MAX)) {
        page.fold(&name_of(study, number), number == evenest, |page| {
            point::describe(page, study, number);
        });
    }
}

fn describe_line(page: &mut Page, study: &Finished, axis: usize) {
    let axis = &study.plan.vary.axes[axis];
    let along = |measure: &Measure| measure.along(0..axis.values.len());
    page.heading("Win rates");
    let curves = Vec::from_iter(rates(study).iter().map(along));
    rate_chart(page, "With 95% intervals", &axis.path, &axis.values, &curves);
    page.heading("Means");
    let measures = [length(study)].into_iter().chain(metrics(study));
    page.small(measures.take(SMALL_CHARTS_MAX).map(|measure| {
        let chart = curves::chart(SMALL, "", &axis.values, &[along(&measure)], Scale::Numbers);
        figure(&measure.name, &[chart])
    }));
}

/// The two longest axes make a plane, and each value of the others a slice.
fn describe_planes(page: &mut Page, study: &Finished, plane: [usize; 2]) {
    let grid = &study.plan.vary;
    let (axes @ [rows, columns], strides) =
        (plane.map(|axis| &grid.axes[axis]), plane.map(|axis| grid.stride(axis)));
    let is_corner = |&point: &usize| plane.iter().all(|&axis| grid.position(point, axis) == 0);
    let corners = Vec::from_iter((0..grid.points()).filter(is_corner));
    let caption = |what: &str, corner: usize| {
        let others = grid.overrides(corner).into_iter().enumerate();
        let others = others.filter(|(axis, _)| !plane.contains(axis)).map(|(_, set)| set);
        Vec::from_iter([what.to_owned()].into_iter().chain(others)).join(", ")
    };
    let maps = |page: &mut Page, measure: &Measure, shades| {
        for &corner in corners.iter().take(SLICES_MAX) {
            let at = |row, column| (measure.at)(corner + row * strides[0] + column * strides[1]);
            page.wide(figure(&caption(&measure.name, corner), &[heat::chart(axes, shades, at)]));
        }
    };

    page.heading("Win rates");
    if corners.len() > SLICES_MAX {
        page.note(&format!("The first {SLICES_MAX} of {} slices are drawn.", corners.len()));
    }
    let mut rates = rates(study);
    // Of two sides, the second has what the first and the draws leave.
    if study.sides().len() == 2 {
        rates.remove(1);
    }
    for rate in &rates {
        maps(page, rate, if rate.colour == colour(None) { Shades::Rates } else { Shades::Odds });
    }
    if let ([first, ..], [0]) = (&rates[..], &corners[..]) {
        let step = rows.values.len().div_ceil(CURVES_MAX);
        let shown = rows.values.iter().enumerate().step_by(step).enumerate();
        let curves = Vec::from_iter(shown.map(|(number, (row, value))| {
            let points = (0..columns.values.len()).map(|at| row * strides[0] + at * strides[1]);
            Curve { name: value.clone(), colour: colour(Some(number)), ..first.along(points) }
        }));
        let caption = format!("{} with 95% intervals, by {}", first.name, rows.path);
        rate_chart(page, &caption, &columns.path, &columns.values, &curves);
    }
    page.heading("Mean length");
    maps(page, &length(study), Shades::Numbers(span(study.tallies().map(|it| ticks(it).mean))));

    let metrics = metrics(study);
    let cells = corners.len().min(SLICES_MAX) * rows.values.len() * columns.values.len();
    let drawn = (METRIC_CELLS_MAX / cells).min(SMALL_CHARTS_MAX);
    if !metrics.is_empty() {
        page.heading("Means at the end");
    }
    if metrics.len() > drawn {
        page.note(&format!("The first {drawn} of {} metrics are drawn.", metrics.len()));
    }
    for metric in metrics.iter().take(drawn) {
        let means = (0..grid.points()).filter_map(&metric.at).map(|at| at.value);
        let shades = Shades::Numbers(span(means));
        page.fold(&metric.name, false, |page| maps(page, metric, shades));
    }
}

fn rate_chart(page: &mut Page, caption: &str, path: &str, values: &[String], curves: &[Curve]) {
    let keys = legend(curves.iter().map(|curve| (curve.name.as_str(), curve.colour.as_str())));
    page.wide(figure(
        caption,
        &[keys, curves::chart(WIDE, path, values, curves, Scale::Rates(0.5))],
    ));
}

/// Of each side, and of draws if there are any.
fn rates(study: &Finished) -> Vec<Measure<'_>> {
    let tally = |point: usize| &study.summaries[point].tally;
    let sides =
        study.sides().into_iter().take(SIDES_MAX).enumerate().map(|(number, side)| Measure {
            name: side.to_owned(),
            colour: colour(Some(number)),
            at: Box::new(move |at| Some(Estimate::rate(study.wins(at, side)?, tally(at).runs))),
        });
    let draws = study.tallies().any(|tally| tally.draws > 0).then(|| Measure {
        name: "(draw)".to_owned(),
        colour: colour(None),
        at: Box::new(move |at| Some(Estimate::rate(tally(at).draws, tally(at).runs))),
    });
    sides.chain(draws).collect()
}

fn length(study: &Finished) -> Measure<'_> {
    let at = |point: usize| {
        let spread = ticks(&study.summaries[point].tally);
        Some(Estimate::mean(spread.mean, spread.margin))
    };
    Measure { name: "ticks".to_owned(), colour: "plain".to_owned(), at: Box::new(at) }
}

/// The mean of each metric that is a number.
fn metrics(study: &Finished) -> Vec<Measure<'_>> {
    let details = study.summaries.iter().flat_map(|summary| &summary.details);
    let names = BTreeSet::from_iter(details.flat_map(|details| details.numbers.keys()));
    Vec::from_iter(names.into_iter().map(|name| {
        let at = move |point: usize| {
            let histogram = study.summaries[point].details.as_ref()?.numbers.get(name)?;
            Some(Estimate::mean(histogram.mean(), None))
        };
        Measure { name: name.clone(), colour: "plain".to_owned(), at: Box::new(at) }
    }))
}

/// How far the best side is ahead of the worst, as a share of the wins. Infinite with no contest.
fn lead(study: &Finished, point: usize) -> f64 {
    let wins = &study.summaries[point].tally.wins;
    let [fewest, most] = span(wins.iter().map(|&wins| wins as f64));
    let is_contest = wins.iter().filter(|&&wins| wins > 0).count() > 1;
    if is_contest { (most - fewest) / wins.iter().sum::<u64>() as f64 } else { f64::INFINITY }
}

fn name_of(study: &Finished, point: usize) -> String {
    study.plan.vary.overrides(point).join(", ")
}

/// The shortest and the longest run of the whole grid.
fn extremes(study: &Finished) -> Vec<Sight> {
    let ends = Vec::from_iter(study.summaries.iter().enumerate().filter_map(|(point, summary)| {
        Some((point, Histogram::sum(summary.details.as_ref()?.ticks.iter()).extremes?))
    }));
    let shortest = ends.iter().map(|(point, [low, _])| (*point, *low)).min_by_key(|it| it.1.value);
    let longest = ends.iter().map(|(point, [_, high])| (*point, *high)).max_by_key(|it| it.1.value);
    let both = ["The shortest", "The longest"].into_iter().zip(shortest.into_iter().chain(longest));
    both.map(|(what, (point, example))| Sight { what: what.to_owned(), point, example }).collect()
}
