//! The rules of a box: how its inputs, and nothing else, decide what it does.

mod answer;
mod input;

pub(crate) use answer::{Action, Answer};
pub(crate) use input::Input;
use serde::{Deserialize, Serialize};
use tickwright_core::prelude::*;
use tickwright_script::{Checkpoint, Fault, Json, Limits, Program, Sandbox, Script};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::clock::{self, Micros};

/// The function that a box's script must define.
const ENTRY: &str = "box";

/// All that a life depends on besides its script and its inputs. The order of the fields, here and
/// in the next two types, is part of the journal's format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub(crate) uuid: String,
    pub(crate) constants: Json,
    pub(crate) init_status: Json,
    pub(crate) seed: u64,
    pub(crate) steps: u32,
    /// Every other time of a life is counted from this one.
    pub(crate) created: Micros,
    pub(crate) first_due: Micros,
    pub(crate) interval: Micros,
}

/// The state of a life outside its script.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Progress {
    /// How many inputs it has taken.
    pub(crate) tick: u64,
    pub(crate) calls: u64,
    pub(crate) errors: u64,
    /// Of every input, answer and printed line so far.
    pub(crate) hash: u64,
    /// The script's clock.
    pub(crate) time: Micros,
    /// When its timer should next fire.
    pub(crate) due: Micros,
    pub(crate) current_status: Json,
    pub(crate) previous_status: Json,
    pub(crate) last_error: Option<String>,
    pub(crate) is_killed: bool,
}

/// A life at one tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Save {
    pub(crate) progress: Progress,
    /// `None` if they were not plain data.
    pub(crate) globals: Option<Checkpoint>,
}

/// What a call of the script gave.
#[derive(Debug)]
pub(crate) struct Evaluation {
    pub(crate) answer: Answer,
    pub(crate) printed: Vec<String>,
}

#[derive(Component)]
pub(crate) struct Life {
    pub(crate) progress: Progress,
    /// `None` once it is killed.
    script: Option<Script>,
    uuid: Json,
}

impl Life {
    /// Runs the script's top level. `limits` gives those that are not part of a life: memory and time.
    pub(crate) fn begin(
        sandbox: &mut Sandbox,
        program: &Program,
        origin: &Origin,
        mut limits: Limits,
    ) -> Result<Self, Fault> {
        limits.steps = origin.steps;
        let script = sandbox.start(program, limits, origin.seed, clock::seconds(origin.created))?;
        script.require(ENTRY, "uuid, constants, current_status, previous_status")?;
        Ok(Self { script: Some(script), ..Self::without_script(origin) })
    }

    /// Like [`begin`](Self::begin), but from `save` if there is one. A script that cannot go on
    /// gives a life that is killed.
    pub(crate) fn resume(
        sandbox: &mut Sandbox,
        program: &Program,
        origin: &Origin,
        limits: Limits,
        save: Option<&Save>,
    ) -> Self {
        let begun = Self::begin(sandbox, program, origin, limits).and_then(|mut life| {
            let globals = save.and_then(|save| save.globals.as_ref());
            life.script
                .iter_mut()
                .zip(globals)
                .try_for_each(|(script, saved)| script.restore(saved))?;
            Ok(life)
        });
        let failure = begun.as_ref().err().map(|fault| fault.message.clone());
        let mut life = begun.unwrap_or_else(|_| Self::without_script(origin));
        if let Some(save) = save {
            life.progress = save.progress.clone();
        }
        if life.progress.is_killed {
            life.script = None;
        } else if let Some(cause) = failure {
            life.kill(cause);
        }
        life
    }

    fn without_script(origin: &Origin) -> Self {
        let progress = Progress {
            tick: 0,
            calls: 0,
            errors: 0,
            hash: 0,
            time: 0,
            due: origin.first_due,
            current_status: origin.init_status.clone(),
            previous_status: origin.init_status.clone(),
            last_error: None,
            is_killed: false,
        };
        Self { progress, script: None, uuid: Json::of(&origin.uuid).expect("any text is JSON") }
    }

    /// Takes one input. If the script dies of it, `input` becomes the kill, which is what to record:
    /// another run need not run out of memory or time at the same call.
    pub(crate) fn apply(&mut self, origin: &Origin, input: &mut Input) -> Option<Evaluation> {
        let mut evaluation = None;
        if let (Input::Timer(time) | Input::Forced(time), Some(script)) =
            (&*input, &mut self.script)
        {
            let Progress { current_status, previous_status, .. } = &self.progress;
            let arguments = [&self.uuid, &origin.constants, current_status, previous_status];
            let now = clock::seconds(origin.created.saturating_add(self.progress.time.max(*time)));
            let answer = match script.call(ENTRY, &arguments, now) {
                Ok(results) => Answer::read(results),
                Err(fault) if fault.is_fatal() => {
                    *input = Input::Kill(fault.message.clone());
                    Answer::Error(fault.message)
                }
                Err(fault) => Answer::Error(fault.message),
            };
            evaluation = Some(Evaluation { answer, printed: script.take_printed() });
        }
        self.pass(origin, input);
        if let Some(evaluation) = evaluation.as_ref().filter(|_| !self.progress.is_killed) {
            self.note(evaluation);
        }
        evaluation
    }

    /// Takes one input without calling the script.
    pub(crate) fn pass(&mut self, origin: &Origin, input: &Input) {
        let progress = &mut self.progress;
        progress.tick = progress.tick.saturating_add(1);
        match input {
            Input::Status(status) => {
                progress.mix(status.as_str().as_bytes());
                progress.previous_status =
                    std::mem::replace(&mut progress.current_status, status.clone());
            }
            Input::Timer(time) | Input::Forced(time) => {
                progress.mix(&time.to_le_bytes());
                progress.calls = progress.calls.saturating_add(1);
                progress.time = progress.time.max(*time);
                if matches!(input, Input::Timer(_)) {
                    progress.due = time.saturating_add(origin.interval);
                }
            }
            Input::Kill(cause) => self.kill(cause.clone()),
        }
    }

    fn note(&mut self, Evaluation { answer, printed }: &Evaluation) {
        let progress = &mut self.progress;
        progress.due = progress.due.saturating_add(answer.delay());
        progress.mix(&answer.delay().to_le_bytes());
        if let Some(Action { path, body }) = answer.action() {
            progress.mix(path.as_bytes());
            progress.mix(body.as_str().as_bytes());
        }
        if let Some(error) = answer.error() {
            progress.mix(error.as_bytes());
            progress.errors = progress.errors.saturating_add(1);
            progress.last_error = Some(error.to_owned());
        }
        printed.iter().for_each(|line| progress.mix(line.as_bytes()));
    }

    fn kill(&mut self, cause: String) {
        self.script = None;
        self.progress.errors = self.progress.errors.saturating_add(1);
        (self.progress.is_killed, self.progress.last_error) = (true, Some(cause));
    }

    /// Goes on from `save`, of a life whose script began as `old_start`. See [`Script::carry_over`].
    pub(crate) fn carry_over(&mut self, save: &Save, old_start: &Save) -> Result<(), Fault> {
        self.progress = save.progress.clone();
        match (&mut self.script, &save.globals, &old_start.globals) {
            (Some(script), Some(state), Some(start)) => script.carry_over(state, start),
            (Some(script), Some(state), None) => script.restore(state),
            _ => Ok(()),
        }
    }

    /// Changes the limits that are not part of a life: memory and time.
    pub(crate) fn set_limits(&mut self, origin: &Origin, mut limits: Limits) {
        limits.steps = origin.steps;
        self.script.iter_mut().for_each(|script| script.set_limits(limits));
    }

    /// See [`Script::ration`].
    pub(crate) fn ration(&mut self, bytes: Option<usize>) {
        self.script.iter_mut().for_each(|script| script.ration(bytes));
    }

    /// What the top level printed.
    pub(crate) fn take_printed(&mut self) -> Vec<String> {
        self.script.as_mut().map(Script::take_printed).unwrap_or_default()
    }

    /// The globals are left out if they would take more than about `bytes_max`.
    pub(crate) fn save(&self, bytes_max: usize) -> Save {
        let globals = self.script.as_ref().and_then(|script| script.checkpoint(bytes_max));
        Save { progress: self.progress.clone(), globals }
    }
}

impl Progress {
    fn mix(&mut self, bytes: &[u8]) {
        self.hash = xxh3_64_with_seed(bytes, self.hash);
    }
}
