//! Core War's own commands: `corewar`, `corewar hill`, `corewar score` and `pmars`.

mod battle;
pub(crate) mod hill;
mod lineup;
pub(crate) mod pmars;
mod recording;
mod score;
mod sources;
mod tournament;

use clap::{Args, Subcommand, builder::PossibleValuesParser, value_parser};
use tickwright_core::{Problem, Result};
use tickwright_corewar::{CoreWar, Settings, assembler::Formula};

use crate::{
    console::Console,
    failure::{Fallible, Status},
};

/// Core War: watch a battle, rank a hill, or score a warrior
#[derive(Args)]
#[command(
    override_usage = "tickwright corewar [OPTIONS] [FILE]...\n       tickwright corewar <COMMAND>",
    after_help = "Example: tickwright corewar --warriors my-warriors --cycles 20000"
)]
pub(crate) struct Corewar {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    battle: battle::Battle,
}

#[derive(Subcommand)]
enum Command {
    Hill(hill::Hill),
    Score(score::Score),
}

impl Corewar {
    pub(crate) fn execute(&self, console: &mut Console) -> Fallible<Status> {
        // clap's own check of this would refuse `--json` there too.
        if self.command.is_some() && self.battle != battle::Battle::default() {
            return Err(problem("the options of `hill` and `score` go after that word").into());
        }
        match &self.command {
            None => self.battle.execute(console),
            Some(Command::Hill(hill)) => hill.execute(console),
            Some(Command::Score(score)) => score.execute(console),
        }?;
        Ok(Status::Done)
    }
}

/// A preset, and changes to it.
#[derive(Args, Default, PartialEq)]
struct HillRules {
    /// The hill whose rules to play by [default: 94]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = PossibleValuesParser::new(Settings::PRESETS.iter().copied()))]
    preset: Option<String>,

    /// Cycles until a round is a tie [default: the preset's; 80000 in 94]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    cycles: Option<u32>,

    /// Cells in the core [default: the preset's]
    #[arg(short = 's', long, value_name = "N")]
    core_size: Option<u32>,

    /// Processes that a warrior may have [default: the preset's]
    #[arg(short, long, value_name = "N")]
    processes: Option<u32>,

    /// Instructions that a warrior may have, and the least distance between two [default: the preset's]
    #[arg(short, long, value_name = "N")]
    length: Option<u32>,
}

impl HillRules {
    fn preset(&self) -> String {
        self.preset.as_deref().unwrap_or("94").to_ascii_lowercase()
    }

    fn is(&self, preset: &str) -> bool {
        self.preset() == preset
    }

    fn settings(&self, warriors: usize) -> Result<Settings> {
        let mut settings = Settings::preset(&self.preset()).map_err(problem)?;
        if let Some(core_size) = self.core_size {
            settings = settings.with_core_size(core_size);
            if self.is("94nop") {
                settings.pspace_size = 1;
            }
        }
        settings.max_cycles = self.cycles.unwrap_or(settings.max_cycles);
        settings.max_processes = self.processes.unwrap_or(settings.max_processes);
        settings.max_length = self.length.unwrap_or(settings.max_length);
        settings.min_distance = settings.max_length;
        CoreWar::check_settings(&settings, warriors).map_err(problem)?;
        Ok(settings)
    }

    /// The score formula, if it is not the default.
    fn formula(&self) -> Option<&'static str> {
        self.is("multi").then_some(CoreWar::MULTI_FORMULA)
    }
}

/// The points for surviving with 1, 2, ... `warriors` survivors.
fn points(formula: Option<&str>, warriors: usize) -> Result<Vec<i64>> {
    let formula = formula.map_or_else(|| Ok(Formula::default()), str::parse);
    let points = formula.and_then(|formula| formula.table(warriors as u32));
    Ok(points.map_err(|error| problem(format!("in the score formula, {error}")))?)
}

fn problem(cause: impl ToString) -> Problem {
    Problem::new(cause.to_string())
}

/// A table's first row.
fn heading<const N: usize>(titles: [&str; N]) -> Vec<String> {
    titles.map(str::to_owned).to_vec()
}
