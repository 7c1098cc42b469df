//! How far long work has come.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Drawn on standard error, and only if that is a terminal.
pub(crate) fn progress_bar(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}} of {{human_len}} {unit}, {{eta}} left");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Like [`progress_bar`], for runs whose number is not known.
pub(crate) fn run_counter() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {human_pos} runs in {elapsed}");
    (ProgressBar::no_length().with_style(style.expect("the template is valid")))
        .with_finish(ProgressFinish::AndClear)
}
