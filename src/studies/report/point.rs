//! One scenario: its odds, lengths and metrics, and the runs worth watching.

use super::{
    histograms::{self, Group, Layout},
    html::{Markup, Page, cells, colour, figure, grouped, key, legend, replay_command},
    plot::{SMALL, Size, WIDE, interval_bar},
};
use crate::{
    statistics::{odds_interval, plus_or_minus},
    studies::{
        Finished,
        finished::ticks,
        histogram::{Example, Histogram},
        rate_cells,
        summary::{Counts, Details},
    },
};

const LABELS_SHOWN_MAX: usize = 12;
pub(super) const LENGTHS: Size = Size { height: 250.0, ..WIDE };

/// A run worth watching.
pub(super) struct Sight {
    pub(super) what: String,
    pub(super) point: usize,
    pub(super) example: Example,
}

pub(super) fn describe(page: &mut Page, study: &Finished, point: usize) {
    let (summary, sides) = (&study.summaries[point], study.plan.sides(point));
    let tally = &summary.tally;
    let sides = sides.iter().enumerate().map(|(side, name)| (name.as_str(), colour(Some(side))));
    let results = Vec::from_iter(sides.chain([("(draw)", colour(None))]));

    page.heading("Win rates");
    let rows = results.iter().zip(tally.wins.iter().chain([&tally.draws]));
    let rows = rows.map(|((name, colour), &count)| {
        let (rate, interval) = (count as f64 / tally.runs as f64, odds_interval(count, tally.runs));
        let start = vec![key(name, colour), interval_bar(rate, interval, [0.0, 1.0], colour)];
        [start, cells(&rate_cells(count, tally.runs)), cells(&[grouped(count)])].concat()
    });
    page.table(&["Winner", "", "Rate", "95% interval", "Runs"], rows.collect());

    let Some(details) = summary.details.as_ref().filter(|_| tally.panics < tally.runs) else {
        return;
    };
    let groups = results.into_iter().zip(&details.ticks).filter(|(_, it)| it.count() > 0);
    let groups = groups.map(|((name, colour), histogram)| Group { name, colour, histogram });
    let groups = Vec::from_iter(groups);
    page.heading("Length");
    let spread = ticks(tally);
    let caption = format!(
        "Mean {:.2}{} ticks, standard deviation {:.2}",
        spread.mean,
        plus_or_minus(spread.margin, 2),
        spread.deviation
    );
    let keys = legend(groups.iter().map(|group| (group.name, group.colour.as_str())));
    let chart = histograms::chart(LENGTHS, "ticks", &groups, Layout::Stacked, tally.runs);
    page.wide(figure(&caption, &[keys, chart]));

    page.heading("At the end");
    let numbers = details.numbers.iter().map(|(name, histogram)| {
        let groups = [Group { name, colour: "plain".to_owned(), histogram }];
        let chart = histograms::chart(SMALL, "", &groups, Layout::Stacked, tally.runs);
        figure(&format!("{name}: mean {:.2}", histogram.mean()), &[chart])
    });
    let labels = details.labels.iter().map(|(name, counts)| (name.as_str(), counts));
    let labels = labels.chain([("reason", &details.reasons)]);
    page.small(
        numbers.chain(labels.map(|(name, counts)| figure(name, &[shares(counts, tally.runs)]))),
    );

    page.heading("Runs to watch");
    watch(page, study, "Ticks", &by_length(&groups, point));
    let extremes = by_metric(details, point);
    if !extremes.is_empty() {
        page.fold("The extremes of each metric", false, |page| {
            watch(page, study, "Value", &extremes)
        });
    }
}

pub(super) fn watch(page: &mut Page, study: &Finished, measure: &str, sights: &[Sight]) {
    let row = |&Sight { ref what, point, example: Example { seed, value } }: &Sight| {
        let replay = format!("seed-{seed}.replay");
        let command = replay_command(&study.plan.variant(point), seed, &replay);
        [cells(&[what.clone(), seed.to_string(), grouped(value)]), vec![command]].concat()
    };
    page.table(&["Run", "Seed", measure, "To watch it"], sights.iter().map(row).collect());
}

fn by_length(groups: &[Group], point: usize) -> Vec<Sight> {
    let typical = groups.iter().filter_map(|group| {
        let what = match group.colour == colour(None) {
            true => "A typical draw".to_owned(),
            false => format!("A typical win of {}", group.name),
        };
        Some(Sight { what, point, example: group.histogram.typical()? })
    });
    let extremes = Histogram::sum(groups.iter().map(|group| group.histogram)).extremes;
    let extremes = ["The shortest", "The longest"].into_iter().zip(extremes.into_iter().flatten());
    typical
        .chain(extremes.map(|(what, example)| Sight { what: what.into(), point, example }))
        .collect()
}

fn by_metric(details: &Details, point: usize) -> Vec<Sight> {
    let mut sights = Vec::new();
    for (name, histogram) in &details.numbers {
        let extremes = histogram.extremes.filter(|[low, high]| low.value < high.value);
        for (way, example) in ["Lowest", "Highest"].iter().zip(extremes.into_iter().flatten()) {
            sights.push(Sight { what: format!("{way} {name}"), point, example });
        }
    }
    sights
}

/// The commonest first.
fn shares(counts: &Counts, runs: u64) -> Markup {
    let mut counts = Vec::from_iter(counts.iter().map(|(label, &count)| (label.as_str(), count)));
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.truncate(LABELS_SHOWN_MAX);
    let rest = runs.saturating_sub(counts.iter().map(|(_, count)| count).sum());
    counts.extend((rest > 0).then_some(("(other, or none)", rest)));
    let rows = String::from_iter(counts.into_iter().map(|(label, count)| {
        format!("<tr><td>{}</td><td>{}</td></tr>", Markup::text(label), rate_cells(count, runs)[0])
    }));
    Markup(format!("<table><tbody>{rows}</tbody></table>"))
}
