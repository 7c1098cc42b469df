//! `stratego MAX_MOVES 1 LIB.so` and `stratego MAX_MOVES 2 LIB.so LIB.so`: the plugin course's
//! command line.

use std::path::{Path, PathBuf};

use clap::{Parser, value_parser};
use tickwright_core::{Dice, Games, Problem};
use tickwright_render::HostOptions;
use tickwright_stratego::{Colour, Rules, Stratego};

use super::{Contest, Options, RuleOptions, head_to_head, move_limit};
use crate::{
    console::Console,
    failure::{Fallible, Status},
    play::{Sitting, report},
    seeds::random_seed,
    stratego_commands::play,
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

    /// A saved setup for you to start from
    #[arg(long, value_name = "FILE")]
    setup: Option<PathBuf>,

    #[command(flatten)]
    host: HostOptions,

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
        let rules = RuleOptions { rules: self.rules.clone(), max_moves: self.max_moves }.rules()?;
        let Options { games, results, replays, bot_logs, .. } = &self.options;
        let is_match = self.plugins == 2
            || games.is_some()
            || [results, replays, bot_logs].iter().any(|path| path.is_some());
        let needs_screen = self.host.window || self.setup.is_some();
        if is_match && needs_screen {
            let message = "`--window` and `--setup` are for one game against one plugin: leave out \
                           `--games`, `--results`, `--replays` and `--bot-logs`";
            return Err(Problem::new(message).into());
        }
        if !is_match && (needs_screen || self.host.check().is_ok()) {
            return self.play_on_screen(&rules, &specs[1], console);
        }
        let mut contest = Contest::new(&specs, rules, &self.options)?;
        contest.games_a_pair = self.options.games.unwrap_or(1);
        contest.second_starts = first_colour(contest.seed) == Colour::Blue;
        head_to_head::play(&contest, console)
    }

    fn play_on_screen(
        self,
        rules: &Rules,
        plugin: &str,
        console: &mut Console,
    ) -> Fallible<Status> {
        let seed = self.options.seed.unwrap_or_else(random_seed);
        let names =
            Colour::ALL.map(|side| if side == first_colour(seed) { "human" } else { plugin });
        let (games, scenario) =
            (Games::new().with::<Stratego>(), Stratego::scenario(rules, names)?);
        let mut sitting = Sitting::new(&games, scenario, Path::new("stratego"), Some(seed));
        sitting.choices.against = Some(plugin.to_owned());
        (sitting.choices.setup, sitting.host) = (self.setup, self.host);
        report(play::play(sitting, self.options.time_limit)?, console)
    }
}

/// The colour that the lot gives to the first player.
fn first_colour(seed: u64) -> Colour {
    Colour::ALL[Dice::from_seed(seed).below(2) as usize]
}
