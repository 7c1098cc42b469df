//! The files that a scenario is made of.

use std::path::{Path, PathBuf};

use tickwright_battle::Battle;
use tickwright_core::Scenario;
use tickwright_stratego::{Colour, Stratego};

use crate::programs::command_files;

/// A scenario's file, and the data files and players that it refers to.
pub(crate) fn of(path: &Path, scenario: &Scenario) -> Vec<PathBuf> {
    let data = scenario.source().files.keys().map(|file| path.with_file_name("").join(file));
    data.chain(players(path, scenario)).chain([path.to_owned()]).collect()
}

/// The files of its outside players that exist, seat by seat. A replay needs none of them, so the
/// scenario's own list of data files leaves them out.
pub(crate) fn players(path: &Path, scenario: &Scenario) -> Vec<PathBuf> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let teams = scenario.game::<Battle>().into_iter().flat_map(|battle| {
        let specs = (0..scenario.sides().len() as u32).filter_map(|team| battle.player(team));
        specs.map(|spec| spec.replace('\\', "/"))
    });
    let colours = scenario.game::<Stratego>().into_iter().flat_map(|stratego| {
        Colour::ALL.into_iter().filter_map(|colour| stratego.player(colour)).map(str::to_owned)
    });
    let files = teams.chain(colours).flat_map(|spec| match spec.split_once(':') {
        Some(("lua" | "plugin", file)) => vec![folder.join(file)],
        Some(("ucc", command)) => command_files(command, folder),
        _ => Vec::new(),
    });
    files.filter(|file| file.is_file()).collect()
}
