//! `quest`: playing the campaign, and making quests.

mod convert;
mod disk;
mod edit;
mod line;
mod play;
mod sheet;

use std::path::Path;

use clap::{Args, Subcommand};
use serde_json::json;
use tickwright_core::{Games, Result, Scenario};
use tickwright_render::HostOptions;

use self::play::{Folders, Origin, Player};
use crate::{
    console::Console,
    failure::{Fallible, Status},
    play::{FrontEnd, Sitting},
    seeds::random_seed,
    shelf,
};

/// The campaign's name among the built-in scenarios.
const CAMPAIGN: &str = "quest/overdue";

pub(crate) const FRONT_END: FrontEnd = FrontEnd::with_saves::<tickwright_quest::Quest>(sit);

/// Play the adventure that teaches the shell, or make your own
#[derive(Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_help = "With no command it starts the campaign. To play another quest: tickwright play FILE.ron"
)]
pub(crate) struct Quest {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    host: HostOptions,
}

#[derive(Subcommand)]
enum Command {
    Edit(edit::Edit),
    Import(convert::Import),
    Export(convert::Export),
}

impl Quest {
    pub(crate) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        // A program with other games still has this command.
        let games = &games.clone().with::<tickwright_quest::Quest>();
        match &self.command {
            Some(Command::Edit(command)) => command.execute(games),
            Some(Command::Import(command)) => command.execute(games, console),
            Some(Command::Export(command)) => command.execute(games, console),
            None => {
                let scenario = campaign(games)?;
                let seed = scenario.seed().unwrap_or_else(random_seed);
                self.host.check()?;
                let player =
                    Player::new(games, &scenario, seed, Folders::of_user()?, Origin::Campaign)?;
                host(player, &self.host, console)
            }
        }
    }
}

fn campaign(games: &Games) -> Result<Scenario> {
    games.parse(shelf::scenario(CAMPAIGN), &Vec::from_iter(shelf::files_under("quest")), &[])
}

fn sit(sitting: Sitting, console: &mut Console) -> Fallible<Status> {
    sitting.host.check()?;
    let save = sitting.is_resumed().then_some(sitting.file.as_path());
    let origin = save.map_or(Origin::Story(&sitting.file), Origin::Save);
    let mut player =
        Player::new(&sitting.games, &sitting.scenario, sitting.seed, Folders::of_user()?, origin)?;
    if save.is_some() || sitting.record.is_some() {
        player = player.skip_title(save, sitting.record.as_deref())?;
    }
    host(player, &sitting.host, console)
}

/// Runs a player until the person leaves, and says where their game is kept.
fn host(mut player: Player, options: &HostOptions, console: &mut Console) -> Fallible<Status> {
    if options.window {
        player.scale = None;
    }
    let player = tickwright_render::run(player, options)?;
    if let Some(error) = player.failure {
        return Err(error.into());
    }
    let shown = |path: &Path| path.display().to_string();
    match player.kept {
        kept if console.json => {
            console.json_line(&json!({ "replay": kept.map(|(path, _)| shown(&path)) }))?
        }
        Some((path, true)) => {
            console.line(format!("The whole game is recorded in {}", shown(&path)))?
        }
        Some((path, false)) => console.line(format!("Saved in {}", shown(&path)))?,
        None => {}
    }
    Ok(Status::Done)
}
