//! `play`: a person plays a game, through the front end that is registered for it.

mod session;
mod sitting;
#[cfg(test)]
pub(crate) mod tests;
mod typed;

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use tickwright_core::{Game, Games, Problem, Result, RunResult, Scenario, Simulation};
use tickwright_render::HostOptions;

pub(crate) use self::{
    session::{Session, create_numbered},
    sitting::Sitting,
};
use crate::{
    console::{BOLD, Console, counted},
    evidence::Program,
    failure::{Fallible, Status},
    options::Overrides,
    studies::run_json,
};

/// Play a game yourself, or resume one. It is recorded as you go
#[derive(Args)]
#[command(after_help = "Examples:
  tickwright play stratego/classic --side blue --against search
  tickwright play classic-1.replay")]
pub(crate) struct Play {
    /// A .ron scenario, or the replay of a game to resume
    #[arg(value_name = "SCENARIO|REPLAY", value_parser = crate::shelf::file_or_name())]
    file: PathBuf,

    #[command(flatten)]
    overrides: Overrides,

    /// The seed of a new game [default: the scenario's, or else a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Where to record: a new file, or the replay being resumed [default: NAME-1.replay, or the
    /// next number that is free]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    #[command(flatten)]
    choices: Choices,

    #[command(flatten)]
    host: HostOptions,
}

/// The flags whose meaning is up to a front end.
#[derive(Args, Clone, Default)]
pub(crate) struct Choices {
    /// The side that you play [default: the one that the file gives you, or else the first]
    #[arg(long, value_name = "NAME")]
    pub(crate) side: Option<String>,

    /// Your opponent, in a game that has a choice of players [default: the file's]
    #[arg(long, value_name = "PLAYER")]
    pub(crate) against: Option<String>,

    /// A saved setup to start from, in a game that has setups
    #[arg(long, value_name = "FILE")]
    pub(crate) setup: Option<PathBuf>,
}

/// The way that a person plays one game.
#[derive(Clone, Copy)]
pub(crate) struct FrontEnd {
    is_for: fn(&Scenario) -> bool,
    flags: &'static [&'static str],
    play: Way,
}

#[derive(Clone, Copy)]
enum Way {
    OneSession(fn(Sitting) -> Result<Session>),
    OwnSaves(fn(Sitting, &mut Console) -> Fallible<Status>),
}

impl FrontEnd {
    /// `play` begins the sitting, runs an app, and gives the session back when the person leaves.
    pub(crate) const fn of<G: Game>(play: fn(Sitting) -> Result<Session>) -> Self {
        Self {
            is_for: |scenario| scenario.game::<G>().is_some(),
            flags: &[],
            play: Way::OneSession(play),
        }
    }

    /// For a game with save slots, whose `play` does its own recording and reporting.
    pub(crate) const fn with_saves<G: Game>(
        play: fn(Sitting, &mut Console) -> Fallible<Status>,
    ) -> Self {
        Self {
            is_for: |scenario| scenario.game::<G>().is_some(),
            flags: &[],
            play: Way::OwnSaves(play),
        }
    }

    /// Names the [`Choices`] that it reads. The others are refused.
    pub(crate) const fn taking(self, flags: &'static [&'static str]) -> Self {
        Self { flags, ..self }
    }
}

/// For a game that has none of its own.
const TYPED: FrontEnd =
    FrontEnd { is_for: |_| true, flags: &["--side"], play: Way::OneSession(typed::play) };

impl Play {
    pub(crate) fn execute(
        self,
        games: &Games,
        front_ends: &[FrontEnd],
        console: &mut Console,
    ) -> Fallible<Status> {
        let mut sitting = Sitting::open(games, &self.file, &self.overrides.list(), self.seed)?;
        let (scenario, file) = (&sitting.scenario, self.file.display());
        if !scenario.takes_inputs() {
            let message =
                format!("{} takes no inputs, so nobody can play it", scenario.game_name());
            let help = format!("watch it: `{}`", command("view", &self.file));
            return Err(Problem::new(message).in_file(file).with_help(help).into());
        }
        let own = front_ends.iter().find(|front_end| (front_end.is_for)(scenario));
        let front_end = own.unwrap_or(&TYPED);
        let Choices { side, against, setup } = &self.choices;
        let given = [
            ("--side", side.is_some()),
            ("--against", against.is_some()),
            ("--setup", setup.is_some()),
        ];
        for (flag, is_given) in given {
            if is_given && !front_end.flags.contains(&flag) {
                return Err(Problem::new(format!(
                    "{} has no use for `{flag}`",
                    scenario.game_name()
                ))
                .into());
            }
        }
        (sitting.record, sitting.choices, sitting.host) = (self.record, self.choices, self.host);
        match front_end.play {
            Way::OneSession(play) => report(play(sitting)?, console),
            Way::OwnSaves(play) => play(sitting, console),
        }
    }
}

/// Closes a session, and says how the game stands and where it is kept.
pub(crate) fn report(mut session: Session, console: &mut Console) -> Fallible<Status> {
    let kept = session.close()?;
    let (simulation, result) = (session.simulation(), RunResult::of(session.simulation()));
    if console.json {
        console.json_line(&report_json(simulation, kept.as_deref()))?;
        return Ok(Status::Done);
    }
    let Some(file) = kept else {
        console.line("Nothing was played, so nothing was recorded.")?;
        return Ok(Status::Done);
    };
    let ticks = counted(result.ticks, "tick");
    if let Some(outcome) = &result.outcome {
        let ending = outcome.describe(simulation.scenario().sides());
        console.styled_line(BOLD, format!("After {ticks}: {ending}"))?;
        console.line(format!("To watch the game: {}", command("view", &file)))?;
    } else {
        console.styled_line(BOLD, format!("Saved after {ticks}"))?;
        console.line(format!("To resume the game: {}", command("play", &file)))?;
    }
    Ok(Status::Done)
}

fn report_json(simulation: &Simulation, kept: Option<&Path>) -> Value {
    let mut line = run_json(simulation.scenario(), &RunResult::of(simulation));
    line["replay"] = json!(kept.map(Path::to_string_lossy));
    // The seed would give away what the other players hide.
    if simulation.outcome().is_none() {
        line["seed"] = Value::Null;
    }
    line
}

fn command(name: &str, file: &Path) -> String {
    Program::invoked().command(&[name, &file.to_string_lossy()])
}
