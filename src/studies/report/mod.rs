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

use std::{fs::File, io::Read, path::Path};

pub(crate) use comparison::comparison_page;
use html::{Page, grouped, percent};
use tickwright_core::{Problem, Result};
pub(crate) use tuning::tuning_page;

use super::Finished;
use crate::{console::hex, files::has_extension};

/// Refuses to put a page where data belongs. `report -o *.csv` would otherwise replace a shard.
pub(crate) fn check_page_name(path: Option<&Path>) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    let is_named = |extensions: &[&str]| extensions.iter().any(|it| has_extension(path, it));
    let holds_other = || {
        let mut start = Vec::new();
        path.symlink_metadata().is_ok_and(|file| file.is_file())
            && File::open(path).and_then(|file| file.take(16).read_to_end(&mut start)).is_ok()
            && !(start.is_empty() || start.starts_with(b"<!DOCTYPE html"))
    };
    let fault = if !is_named(&["html", "htm"]) && holds_other() {
        "the report would replace a file that is not a web page"
    } else if is_named(&["csv", "parquet", "json", "jsonl"]) {
        "a report is a web page, and this is a name for data"
    } else {
        return Ok(());
    };
    let problem = Problem::new(fault).in_file(path.display());
    Err(problem.with_help("give it a name that ends in .html".to_owned()).into())
}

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
