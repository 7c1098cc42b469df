//! Figures against the values of one path, each with its interval.

use super::{
    html::{Markup, percent, plain},
    plot::{Plot, Size, round_numbers, span, tip},
};
use crate::{
    statistics::{odds_interval, plus_or_minus},
    studies::rate_cells,
};

/// With more values than this, round numbers label the axis.
const LABELLED_MAX: usize = 30;
const DOTS_MAX: usize = 100;

#[derive(Clone)]
pub(super) struct Estimate {
    pub(super) value: f64,
    pub(super) interval: [f64; 2],
    /// Both, in words.
    pub(super) told: String,
}

impl Estimate {
    pub(super) fn rate(count: u64, runs: u64) -> Self {
        let [rate, interval] = rate_cells(count, runs);
        let told = format!("{rate} ({interval})");
        Self { value: count as f64 / runs as f64, interval: odds_interval(count, runs), told }
    }

    pub(super) fn mean(value: f64, margin: Option<f64>) -> Self {
        let told = format!("{value:.2}") + &plus_or_minus(margin, 2);
        Self { value, interval: [-1.0, 1.0].map(|way| value + way * margin.unwrap_or(0.0)), told }
    }
}

pub(super) struct Curve {
    pub(super) name: String,
    pub(super) colour: String,
    /// For each value.
    pub(super) estimates: Vec<Option<Estimate>>,
}

#[derive(Clone, Copy)]
pub(super) enum Scale {
    /// From 0% to 100%, with a line at this rate.
    Rates(f64),
    Numbers,
}

/// Numbers are spaced to scale and joined by lines; other values stand in their order, apart.
pub(super) fn chart(
    size: Size,
    path: &str,
    values: &[String],
    curves: &[Curve],
    scale: Scale,
) -> Markup {
    let mut plot = Plot::new(size, &levels(curves, scale), path);
    if let Scale::Rates(target) = scale {
        plot.rule(target, "target");
    }
    let number = |value: &String| value.parse::<f64>().ok().filter(|it| it.abs() < 1e30);
    let numbers = values.iter().map(number).collect::<Option<Vec<_>>>();
    let numbers = numbers.filter(|numbers| numbers.iter().any(|number| *number != numbers[0]));
    let range @ [low, high] = span(numbers.iter().flatten().copied());
    let place_of = |number: f64| 0.02 + 0.96 * (number - low) / (high - low);
    let mut places = Vec::from_iter((0..values.len()).map(|index| match &numbers {
        Some(numbers) => (index, place_of(numbers[index])),
        None => (index, (index as f64 + 0.5) / values.len() as f64),
    }));
    places.sort_by(|a, b| a.1.total_cmp(&b.1));
    if numbers.is_some() && values.len() > LABELLED_MAX {
        let marks = round_numbers(range, (size.width / 80.0) as usize, 1e-6);
        for mark in marks.into_iter().filter(|mark| (low..=high).contains(mark)) {
            plot.label(place_of(mark), &plain(mark));
        }
    } else {
        places.iter().for_each(|&(index, place)| plot.label(place, &values[index]));
    }

    let spacing = (0.6 * size.width / (values.len() * curves.len().max(1)) as f64).min(10.0);
    for (position, Curve { name, colour, estimates }) in curves.iter().enumerate() {
        let aside = position as f64 - (curves.len() - 1) as f64 / 2.0;
        let aside = if numbers.is_some() { 0.0 } else { aside * spacing };
        let known = Vec::from_iter(places.iter().filter_map(|&(index, place)| {
            Some((&values[index], plot.x(place) + aside, estimates[index].as_ref()?))
        }));
        let corner = |x: f64, value: f64| format!("{x:.1},{:.1} ", plot.y(value));
        let mut shapes = String::new();
        if numbers.is_some() {
            let under = known.iter().map(|(_, x, at)| corner(*x, at.interval[0]));
            let over = known.iter().rev().map(|(_, x, at)| corner(*x, at.interval[1]));
            let band = String::from_iter(under.chain(over));
            let line = String::from_iter(known.iter().map(|(_, x, at)| corner(*x, at.value)));
            shapes += &format!(r#"<polygon class="band" points="{band}"/>"#);
            shapes += &format!(r#"<polyline class="line" points="{line}"/>"#);
        }
        for (value, x, at) in known.iter().filter(|_| numbers.is_none() || known.len() <= DOTS_MAX)
        {
            let [from, to] = at.interval.map(|end| corner(*x, end));
            let (y, tip) = (plot.y(at.value), tip(&format!("{name} at {value}: {}", at.told)));
            let radius = if size.width > 500.0 { 3.2 } else { 2.0 };
            shapes += &format!(
                r#"<path class="stem" d="M{from}L{to}"/><circle cx="{x:.1}" cy="{y:.1}" r="{radius}">{tip}</circle>"#
            );
        }
        plot.svg += &format!(r#"<g class="{colour}">{shapes}</g>"#);
    }
    plot.finish(&format!("Chart against {path}"))
}

fn levels(curves: &[Curve], scale: Scale) -> Vec<(f64, String)> {
    if let Scale::Rates(_) = scale {
        return [0.0, 0.25, 0.5, 0.75, 1.0].map(|rate| (rate, percent(rate))).into();
    }
    let estimates = curves.iter().flat_map(|curve| curve.estimates.iter().flatten());
    let levels = round_numbers(span(estimates.flat_map(|at| at.interval)), 4, 0.01);
    levels.into_iter().map(|level| (level, plain(level))).collect()
}
