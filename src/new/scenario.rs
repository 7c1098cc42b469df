//! The scenario that `new` writes for each built-in game.

use std::path::Path;

use tickwright_core::{Problem, Result, text};

use super::{Scaffold, quoted};
use crate::shelf;

/// A scenario's text, and the files for the folder beside it. In the text, a path that begins with
/// `"STEM` stands for that folder.
type Starter = (String, Vec<(String, &'static [u8])>);

type Writer = fn() -> Starter;

const STARTERS: &[(&str, Writer)] = &[
    ("Battle", || (include_str!("starters/battle.ron").into(), Vec::new())),
    ("CoreWar", corewar),
    ("Stratego", || (include_str!("starters/stratego.ron").into(), Vec::new())),
    ("Quest", quest),
    #[cfg(feature = "bots")]
    ("Box", || {
        let script = ("bot.lua".into(), include_bytes!("starters/bot.lua").as_slice());
        (include_str!("starters/box.ron").into(), vec![script])
    }),
];

fn corewar() -> Starter {
    let warriors = tickwright_corewar::EXAMPLES.into_iter();
    let chosen = warriors.filter(|(name, _)| ["hailstone.red", "heron.red"].contains(name));
    let files = chosen.map(|(name, source)| (name.to_owned(), source.as_bytes()));
    (include_str!("starters/corewar.ron").into(), files.collect())
}

fn quest() -> Starter {
    let story = (shelf::scenario("quest/sample").replace("\"sample\"", "\"STEM\""))
        .replace("\"sample.inputs\"", "\"STEM/walkthrough.inputs\"");
    let files = shelf::files_under("quest").filter_map(|(path, bytes)| match path {
        "sample.inputs" => Some(("walkthrough.inputs".to_owned(), bytes)),
        _ => Some((path.strip_prefix("sample/")?.to_owned(), bytes)),
    });
    (story, files.collect())
}

/// In any letter case, so that `core-war` is `CoreWar`.
fn find(game: &str) -> Option<&'static (&'static str, Writer)> {
    let letters = game.replace(['-', '_', ' '], "");
    STARTERS.iter().find(|(name, _)| name.eq_ignore_ascii_case(&letters))
}

pub(super) fn has_starter(game: &str) -> bool {
    find(game).is_some()
}

pub(super) fn scaffold(game: &str, path: &Path, is_ron: bool) -> Result<Scaffold> {
    let &(game, starter) = find(game).ok_or_else(|| {
        let advice = text::suggest(game, STARTERS.iter().map(|(name, _)| *name));
        Problem::new(format!("no built-in game is called `{game}`")).with_help(format!(
            "{} For a game of your own, give a folder.",
            advice.map_or(String::new(), |it| if it.ends_with('?') { it } else { it + "." })
        ))
    })?;
    let stem = path.file_stem().and_then(|stem| stem.to_str());
    // A scenario reads a backslash as the end of a folder's name.
    let Some(stem) = stem.filter(|stem| is_ron && !stem.contains('\\')) else {
        let problem = Problem::new(format!("{game} is built in, so this must name a .ron file"));
        return Err(problem.in_file(path.display()).into());
    };
    let (text, companions) = starter();
    let opened = format!("{stem:?}");
    let text = text.replace("\"STEM", &opened[..opened.len() - 1]);
    let beside =
        |(name, bytes): (String, &[u8])| (path.with_file_name(stem).join(name), bytes.into());
    let files = [(path.to_owned(), text.into_bytes())].into_iter();
    let first = if game == "Quest" { "play" } else { "run" };
    Ok(Scaffold {
        game: game.to_owned(),
        files: files.chain(companions.into_iter().map(beside)).collect(),
        next: format!("tickwright {first} {}", quoted(path)),
    })
}
