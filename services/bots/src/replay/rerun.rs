//! `bots rerun`: a box's life with another script.

use std::{ops::ControlFlow, path::PathBuf};

use clap::Args;
use serde_json::json;
use tickwright_core::{Games, Problem, Replay, Result, Scenario, text};
use tickwright_script::{Fault, Program, Sandbox};

use super::{BoxGame, Recipe, stages::BOX};
use crate::{
    clock,
    console::say,
    history::CHECKPOINT_BYTES_MAX,
    json::tree,
    life::{Answer, Input, Life, Origin, Progress},
    spec::SCRIPT_NAME,
};

/// Give a box's recorded inputs to an edited script, and show the first action that changes
#[derive(Args)]
#[command(after_help = "Example: tickwright bots rerun dragon.replay edited.lua")]
pub(crate) struct Rerun {
    /// What `GET /boxes/{uuid}/replay` gave
    replay: PathBuf,

    /// The edited script
    script: PathBuf,
}

struct Change {
    tick: u64,
    progress: Progress,
    was: Answer,
    now: Answer,
}

impl Rerun {
    /// False if an action changes.
    pub(crate) fn execute(self, json: bool) -> Result<bool> {
        let (mut replay, scenario) =
            self.open().map_err(|error| error.in_file(self.replay.display()))?;
        let recipe = &*scenario.game::<BoxGame>().expect("no other game was registered").0;
        let start = replay.resimulate(&scenario, 0)?.snapshot()?;
        let seed = start.entity(BOX).and_then(|entity| entity.get("random_seed")?.as_int());
        let origin = recipe.origin(seed.unwrap_or(0).cast_unsigned());
        let (mut old, mut new) = self.both_lives(recipe, &origin)?;

        let mut calls = 0;
        let change = replay.for_each_tick(1..=replay.ticks(), |record| {
            for mut input in
                record.inputs().iter().filter_map(|(_, text)| text.parse::<Input>().ok())
            {
                let mut was = old.apply(&origin, &mut input.clone()).map(|call| call.answer);
                // A kill stands for the call that caused it, which the edit may have mended.
                if let Input::Kill(cause) = input {
                    new.set_limits(&origin, recipe.live_limits);
                    (was, input) = (Some(Answer::Error(cause)), Input::Forced(new.progress.due));
                }
                let now = new.apply(&origin, &mut input).map(|call| call.answer);
                let Some((was, now)) = was.zip(now) else { continue };
                calls += 1;
                // An edit moves lines, so one error is as good as another.
                let is_alike = was == now || (was.error().is_some() && now.error().is_some());
                if !is_alike || new.progress.is_killed != old.progress.is_killed {
                    let (tick, progress) = (record.tick(), old.progress.clone());
                    return Ok(ControlFlow::Break(Change { tick, progress, was, now }));
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        report(change.as_ref(), calls, json);
        Ok(change.is_none())
    }

    fn open(&self) -> Result<(Replay, Scenario)> {
        let mut replay = Replay::open(&self.replay)?;
        if replay.header().game != <BoxGame as tickwright_core::Game>::NAME {
            let game = &replay.header().game;
            return Err(Problem::new(format!("this is a replay of {game}, not of a box")).into());
        }
        if !replay.header().forks.is_empty() {
            return Err(Problem::new("this is a fork, whose life is not its inputs' alone").into());
        }
        let scenario = Games::new().with::<BoxGame>().reload(&replay.header().source, &[])?;
        // The old actions are made again rather than read, so they must be the recorded ones.
        match replay.verify(&scenario)?.divergence {
            Some(found) => Err(Problem::new(format!("with its own script, it {found}")).into()),
            None => Ok((replay, scenario)),
        }
    }

    /// The box at the replay's start, with its own script and with the edited one.
    fn both_lives(&self, recipe: &Recipe, origin: &Origin) -> Result<(Life, Life)> {
        let in_script = |problem: Problem| problem.in_file(self.script.display());
        let source = text::decode(&text::read_file(&self.script)?)
            .map_err(|error| error.in_file(self.script.display()))?;
        let unfit = |fault: Fault| in_script(fault.to_problem(SCRIPT_NAME, &source));
        let edited = Program::compile(SCRIPT_NAME, &source).map_err(unfit)?;
        let (sandbox, limits) = (&mut Sandbox::new(), recipe.limits);
        let mut new = Life::begin(sandbox, &edited, origin, limits).map_err(unfit)?;
        let mut resume = |save| Life::resume(sandbox, &recipe.program, origin, limits, save);
        if let Some(save) = &recipe.resume {
            let old_start = resume(None).save(CHECKPOINT_BYTES_MAX);
            new.carry_over(save, &old_start)
                .map_err(|fault| in_script(Problem::new(fault.message)))?;
        }
        Ok((resume(recipe.resume.as_ref()), new))
    }
}

fn report(change: Option<&Change>, calls: u64, json: bool) {
    match (change, json) {
        (None, true) => say(json!({ "same": true, "calls": calls, "tick": null })),
        (None, false) => say(format_args!("no action changes in {calls} calls")),
        (Some(Change { tick, progress, was, now }), true) => say(json!({
            "same": false,
            "calls": calls,
            "tick": tick,
            "time": clock::seconds(progress.time),
            "current_status": tree(&progress.current_status),
            "previous_status": tree(&progress.previous_status),
            "recorded": was.to_json(),
            "now": now.to_json(),
        })),
        (Some(Change { tick, progress, was, now }), false) => {
            let time = clock::seconds(progress.time);
            say(format_args!("the first change is at tick {tick}: call {calls}, at {time:.3} s"));
            say(format_args!("  current_status   {}", progress.current_status));
            say(format_args!("  previous_status  {}", progress.previous_status));
            say(format_args!("  recorded         {was}"));
            say(format_args!("  now              {now}"));
        }
    }
}
