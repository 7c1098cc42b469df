//! `stratego MAX_MOVES 1 LIB.so` and `stratego MAX_MOVES 2 LIB.so LIB.so`: the plugin course's
//! command line.

use clap::{Parser, value_parser};
use tickwright_core::{Dice, Problem};

use super::{Contest, Options, RuleOptions, head_to_head, move_limit};
use crate::{
    console::Console,
    failure::{Fallible, Status},
};

/// Play a person against a plugin, or two plugins. The first game's colours are drawn by lot
#[derive(Parser)]
#[command(name = "tickwright stratego", no_binary_name = true)]
pub(in crate::stratego_commands) struct Course {
    /// The turns that each side gets before the game is drawn
    #[arg(value_parser = move_limit())]
    max_moves: u32,

    /// How many plugins play: 1 or 2
    #[arg(value_parser = value_parser!(u8).range(1..=2))]
    plugins: u8,

    /// The plugins' files
    #[arg(value_name = "LIB.so", required = true)]
    files: Vec<String>,

    /// The rules: isf, gravon, ucc, course, barrage or duel
    #[arg(long, value_name = "NAME", default_value = "course")]
    rules: String,

    #[command(flatten)]
    options: Options,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Course {
    pub(in crate::stratego_commands) fn execute(self, console: &mut Console) -> Fallible<Status> {
        console.json |= self.json;
        let plugin = |file| format!("plugin:{file}");
        let specs = match (self.plugins, &self.files[..]) {
            (1, [file]) => ["human".to_owned(), plugin(file)],
            (2, [first, second]) => [plugin(first), plugin(second)],
            _ => {
                let usage = "expected `MAX_MOVES 1 LIB.so` or `MAX_MOVES 2 LIB.so LIB.so`";
                return Err(Problem::new(usage).into());
            }
        };
        let rules = RuleOptions { rules: self.rules, max_moves: self.max_moves }.rules()?;
        let mut contest = Contest::new(&specs, rules, &self.options)?;
        contest.games_a_pair = self.options.games.unwrap_or(1);
        contest.second_starts = Dice::from_seed(contest.seed).below(2) == 1;
        head_to_head::play(&contest, console)
    }
}
