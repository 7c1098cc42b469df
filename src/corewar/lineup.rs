//! A scenario written from a command line, so that its replay stands on its own.

use std::fmt::Write;

use tickwright_core::{Games, Problem, Result, Scenario};
use tickwright_corewar::{CoreWar, Settings};

use super::sources::Source;

/// `fields` are the scenario's other fields, each with its value in RON.
pub(super) fn scenario(
    settings: &Settings,
    sources: &[Source],
    fields: &[(&str, String)],
) -> Result<Scenario> {
    // A replay keeps the files' names, but not the folders that they were in.
    let mut names: Vec<String> = Vec::new();
    for (source, number) in sources.iter().zip(1..) {
        let name = source.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        names.push(if names.contains(&name) { format!("{number}/{name}") } else { name });
    }
    let mut text = format!("CoreWar(\n    warriors: {names:?},\n");
    let rules: [(&str, &dyn std::fmt::Display); 9] = [
        ("core_size", &settings.core_size),
        ("max_cycles", &settings.max_cycles),
        ("max_processes", &settings.max_processes),
        ("max_length", &settings.max_length),
        ("min_distance", &settings.min_distance),
        ("pspace_size", &settings.pspace_size),
        ("read_limit", &settings.read_limit),
        ("write_limit", &settings.write_limit),
        ("icws88", &settings.icws88),
    ];
    for (name, value) in
        rules.into_iter().chain(fields.iter().map(|(name, value)| (*name, value as _)))
    {
        let _ = writeln!(text, "    {name}: {value},");
    }
    let title = title(sources);
    let mut written = tickwright_core::Source::default();
    (written.name, written.text) = (title.clone(), text + ")\n");
    written.files.extend(names.into_iter().zip(sources.iter().map(|source| source.bytes.to_vec())));
    let scenario = Games::new().with::<CoreWar>().reload(&written, &[]);
    // The user never saw this text, so a place in it would be no help.
    scenario.map_err(|error| {
        error.map_problems(|problem| match problem.file.as_deref() {
            Some(file) if file == title => Problem::new(problem.message).with_help(problem.help),
            _ => problem,
        })
    })
}

/// What stands for the name of the scenario's file, as it has none.
fn title(sources: &[Source]) -> String {
    let name = |source: &Source| source.path.file_stem().unwrap_or_default().display().to_string();
    match sources {
        [only] => format!("{} alone", name(only)),
        [first, second] => format!("{} vs {}", name(first), name(second)),
        _ => format!("{} warriors", sources.len()),
    }
}
