//! The values that a search tried.

use super::{
    curves::{self, Curve, Estimate, Scale},
    html::{Page, colour, figure, grouped, percent},
    plot::WIDE,
};
use crate::studies::{Tuning, Variant};

pub(crate) fn tuning_page(tuning: &Tuning, base: &Variant) -> String {
    let runs: u64 = tuning.trials.values().map(|trial| trial.tally.runs).sum();
    let target = format!("{} ± {}", percent(tuning.target), percent(tuning.tolerance));
    let mut facts = vec![("Target", target), ("Runs", grouped(runs))];
    facts.extend(base.set.iter().map(|set| ("Set", set.clone())));
    let mut page = Page::new(&base.scenario, &facts);
    page.finding(&tuning.verdict().join(" "));
    tuning.warnings().for_each(|warning| page.warning(&warning));

    page.heading("Values tried");
    let values = Vec::from_iter(tuning.trials.keys().map(|&at| tuning.axis.values[at].clone()));
    let rates = tuning.trials.values().map(|it| Some(Estimate::rate(it.wins, it.tally.runs)));
    let curve =
        Curve { name: tuning.side.into(), colour: colour(Some(0)), estimates: rates.collect() };
    let chart =
        curves::chart(WIDE, &tuning.axis.path, &values, &[curve], Scale::Rates(tuning.target));
    page.wide(figure(&format!("The win rate of {}, with 95% intervals", tuning.side), &[chart]));
    page.text_table(&tuning.table());
    page.note("A value that is clearly off the target gets few runs.");
    page.finish()
}
