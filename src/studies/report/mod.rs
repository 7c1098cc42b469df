//! Results as one web page: HTML and SVG, with no script and nothing to fetch.

mod comparison;
mod curves;
mod grid;
mod heat;
mod histograms;
mod html;
mod plot;
mod point;
mod tuning;

pub(crate) use comparison::comparison_page;
use html::{Page, grouped, percent};
pub(crate) use tuning::tuning_page;

use super::Finished;
use crate::console::hex;

pub(super) fn sweep_page(study: &Finished) -> String {
    let plan = &study.plan;
    let seeds = match plan.precision {
        Some(wanted) => format!("from {}, to ±{}", plan.part.start, percent(wanted)),
        None => format!("{}..{}", plan.part.start, plan.part.end),
    };
    let mut facts = vec![("Game", plan.game.clone()), ("Runs", grouped(study.runs()))];
    facts.extend((plan.points() > 1).then(|| ("Points", grouped(plan.points() as u64))));
    facts.extend([("Seeds", seeds), ("Hash", hex(study.hash()))]);
    facts.extend(plan.set.iter().map(|set| ("Set", set.clone())));
    let fixed = plan.vary.axes.iter().filter(|axis| axis.values.len() == 1);
    facts.extend(fixed.map(|axis| ("Set", format!("{}={}", axis.path, axis.values[0]))));

    let mut page = Page::new(&plan.scenario, &facts);
    if plan.part != plan.seeds {
        let (start, end) = (plan.seeds.start, plan.seeds.end);
        page.warning(&format!("This is one shard of the seeds {start}..{end}."));
    }
    study.warnings().for_each(|warning| page.warning(&warning));
    match plan.points() {
        1 => point::describe(&mut page, study, 0),
        _ => grid::describe(&mut page, study),
    }
    page.finish()
}
