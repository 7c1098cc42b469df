//! Two scenarios on the same seeds.

use std::collections::BTreeSet;

use super::{
    histograms::{self, Group, Layout},
    html::{Markup, Page, cells, colour, figure, grouped, key, legend, replay_command},
    plot::{SMALL, interval_bar},
    point::LENGTHS,
};
use crate::{
    console::hex,
    statistics::plus_or_minus,
    studies::{Comparison, Variant, histogram::Histogram},
};

const NAMES: [&str; 2] = ["A", "B"];
const COLOURS: [&str; 2] = ["draw", "plain"];

pub(crate) fn comparison_page(comparison: &Comparison, variants: &[Variant; 2]) -> String {
    let [a, b] = variants.each_ref().map(Variant::to_string);
    let [hash_a, hash_b] = comparison.tallies().map(|tally| hex(tally.hash));
    let facts = [
        ("A", a),
        ("B", b),
        ("Runs of each", grouped(comparison.runs())),
        ("Seeds", format!("{}..{}", comparison.seeds.start, comparison.seeds.end)),
        ("Hash of A", hash_a),
        ("Hash of B", hash_b),
    ];
    let mut page = Page::new(&format!("{}: A against B", variants[0].scenario), &facts);
    page.finding(&comparison.verdict());
    comparison.warnings().for_each(|warning| page.warning(&warning));
    differences(&mut page, comparison);
    flips(&mut page, comparison, variants);
    distributions(&mut page, comparison);
    page.finish()
}

fn differences(page: &mut Page, comparison: &Comparison) {
    page.heading("Win rates");
    let table = comparison.table();
    let ends = (0..table.len() - 1).flat_map(|result| comparison.difference(result).1);
    let reach = ends.fold(0.0, |reach: f64, end| reach.max(end.abs()));
    let rows = table[1..].iter().enumerate().map(|(result, row)| {
        let colour = colour((result < comparison.draw()).then_some(result));
        let (difference, interval) = comparison.difference(result);
        let bar = interval_bar(difference, interval, [-reach, reach], &colour);
        [vec![key(&row[0], &colour)], cells(&row[1..]), vec![bar]].concat()
    });
    page.table(&[&table[0][..], &[String::new()]].concat(), rows.collect());
    page.note("Differences are in percentage points, with paired 95% intervals.");
}

fn flips(page: &mut Page, comparison: &Comparison, variants: &[Variant; 2]) {
    page.heading("Seeds that flipped");
    page.note(&comparison.flips_told());
    let rows = Vec::from_iter(comparison.kinds_of_flip().map(|(change, count, seeds)| {
        let [a, b] = [0, 1].map(|which| {
            let replay = format!("seed-{}-{}.replay", seeds[0], NAMES[which].to_lowercase());
            replay_command(&variants[which], seeds[0], &replay)
        });
        [cells(&[change, grouped(count), seeds[0].to_string()]), vec![Markup(format!("{a}{b}"))]]
            .concat()
    }));
    if !rows.is_empty() {
        page.table(&["A -> B", "Seeds", "The first", "To watch it in A, and in B"], rows);
    }
}

fn distributions(page: &mut Page, comparison: &Comparison) {
    let [Some(a), Some(b)] = comparison.summaries.each_ref().map(|it| it.details.as_ref()) else {
        return;
    };
    let chart = |size, across, histograms: [&Histogram; 2]| {
        let groups = [0, 1].map(|which| Group {
            name: NAMES[which],
            colour: COLOURS[which].to_owned(),
            histogram: histograms[which],
        });
        histograms::chart(size, across, &groups, Layout::Beside, comparison.runs())
    };
    page.heading("Length");
    let (ticks, margin) = comparison.ticks_difference();
    let lengths = [a, b].map(|details| Histogram::sum(details.ticks.iter()));
    let parts =
        [legend(NAMES.into_iter().zip(COLOURS)), chart(LENGTHS, "ticks", lengths.each_ref())];
    page.wide(figure(&format!("{ticks:+.2}{} ticks in B", plus_or_minus(margin, 2)), &parts));

    let names = BTreeSet::from_iter(a.numbers.keys().chain(b.numbers.keys()));
    if !names.is_empty() {
        page.heading("At the end");
    }
    let none = Histogram::default();
    page.small(names.into_iter().map(|name| {
        let found = [a, b].map(|details| details.numbers.get(name));
        let [a, b] = found.map(|it| it.map_or("none".into(), |it| format!("{:.2}", it.mean())));
        let chart = chart(SMALL, "", found.map(|histogram| histogram.unwrap_or(&none)));
        figure(&format!("{name}: mean {a}, then {b}"), &[chart])
    }));
}
