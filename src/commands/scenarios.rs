//! `scenarios`: what can be run by name.

use clap::Args;
use serde_json::json;

use crate::{
    console::{self, Console},
    failure::{Fallible, Status},
    shelf,
};

/// List the built-in scenarios, whose names work wherever a scenario's file does
#[derive(Args)]
#[command(after_help = "Example: tickwright scenarios --json")]
pub(super) struct Scenarios {}

impl Scenarios {
    pub(super) fn execute(
        &self,
        games: &tickwright_core::Games,
        console: &mut Console,
    ) -> Fallible<Status> {
        let width = shelf::scenarios().map(|(name, _)| name.len()).max().unwrap_or(0);
        let mut count = 0;
        for (name, text) in shelf::scenarios() {
            let root = text.lines().find(|line| !line.starts_with("//")).unwrap_or_default();
            let Some(game) = games.names().find(|game| root.starts_with(&format!("{game}(")))
            else {
                continue;
            };
            let about = summary(text);
            count += 1;
            if console.json {
                console.json_line(&json!({ "name": name, "game": game, "about": about }))?;
            } else {
                console.line(format!("{name:width$}  {about}"))?;
            }
        }
        if count == 0 {
            console::note("none is for this program's games");
        }
        Ok(Status::Done)
    }
}

/// The first sentence of the comment that a scenario begins with, or else its `name`.
fn summary(text: &str) -> String {
    if let [_, name] = Vec::from_iter(text.lines().take(2))[..]
        && let Some(name) = name.trim().strip_prefix("name: \"")
    {
        return name.trim_end_matches(['"', ',']).to_owned() + ".";
    }
    let comment = Vec::from_iter(text.lines().map_while(|line| line.strip_prefix("// "))).join(" ");
    comment.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
}
