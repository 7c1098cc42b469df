//! `stratego match`.

use clap::Args;

use super::{Contest, Options, RuleOptions, elo};
use crate::{
    console::{Console, counted},
    failure::{Fallible, Status},
};

/// Play games between two players, and rate them
#[derive(Args)]
#[command(after_help = "Players: human, random, heuristic, search, plugin:FILE.so, ucc:COMMAND, \
lua:FILE. \
A plugin or a command runs with your rights.

Example: tickwright stratego match plugin:mine.so heuristic --games 1000 --rules course")]
pub(in crate::stratego_commands) struct Match {
    /// The first player, who is Red in games 1, 3, 5...
    red: String,

    /// The second player
    blue: String,

    #[command(flatten)]
    rules: RuleOptions,

    #[command(flatten)]
    options: Options,
}

impl Match {
    pub(in crate::stratego_commands) fn execute(&self, console: &mut Console) -> Fallible<Status> {
        let specs = [self.red.clone(), self.blue.clone()];
        play(&Contest::new(&specs, self.rules.rules()?, &self.options)?, console)
    }
}

/// Plays a contest of two, and prints its result.
pub(super) fn play(contest: &Contest, console: &mut Console) -> Fallible<Status> {
    let score = contest.play()?.remove(0);
    if console.json {
        console.json_line(&score.json([0, 1].map(|side| &*contest.specs[side]), contest.seed))?;
        return Ok(Status::Done);
    }
    let labels = contest.labels();
    let row = |side: usize| {
        let forfeits = score.forfeits[side].count();
        let counts = [score.wins[side], score.draws, score.wins[1 - side], forfeits];
        let counts = counts.into_iter().chain([score.refusals[side]]).map(|n| n.to_string());
        [labels[side].clone(), score.points(side).to_string()].into_iter().chain(counts).collect()
    };
    let heading = ["Player", "Points", "Wins", "Draws", "Losses", "Forfeits", "Refused moves"];
    console.table(&[heading.map(str::to_owned).to_vec(), row(0), row(1)])?;
    let [low, high] = score.share_interval().map(elo::difference).map(elo::show);
    console.line(format!(
        "{} scores {:.1}%: Elo {}, 95% interval {low} to {high}",
        labels[0],
        100.0 * score.share(),
        elo::show(elo::difference(score.share())),
    ))?;
    let endings: Vec<String> =
        score.endings.iter().map(|(ending, count)| format!("{ending} {count}")).collect();
    let (games, moves) = (counted(score.games(), "game"), counted(score.moves, "move"));
    console.line(format!("{games}, {moves}. Endings: {}", endings.join(", ")))?;
    for (forfeits, label) in score.forfeits.iter().zip(&labels) {
        forfeits.print(label, console)?;
    }
    Ok(Status::Done)
}
