//! A box's state as the engine sees it, and the tick that gives it one input.

use std::sync::Arc;

use tickwright_core::prelude::*;
use tickwright_script::{Checkpoint, Json, Sandbox};

use super::Recipe;
use crate::life::{Evaluation, Input, Life, Origin, Progress, Save};

pub(super) const BOX: Id = Id::new(0);
/// Larger globals are not part of the state, which would hold them anew at every tick.
const GLOBALS_BYTES_MAX: usize = 8 << 10;

const SEED: Skill = Skill::new("seed");
pub(super) const STATUS: Skill = Skill::new("status");
pub(super) const TIMER: Skill = Skill::new("timer");
const EVALUATE: Skill = Skill::new("evaluate");
pub(super) const KILL: Skill = Skill::new("kill");

#[derive(Component, Default)]
pub(super) struct BoxState {
    uuid: String,
    random_seed: u64,
    /// Counted from the box's creation, where a replay's ticks may start later.
    inputs: i64,
    pub(super) calls: i64,
    pub(super) errors: i64,
    time_us: i64,
    pub(super) due_us: i64,
    current_status: String,
    previous_status: String,
    /// These five are what the last tick gave.
    path: Option<String>,
    body: Option<String>,
    delay_us: i64,
    error: Option<String>,
    printed: Option<String>,
    last_error: Option<String>,
    killed: bool,
    life_hash: u64,
    /// Empty while they are not small plain data. The script's state is then that of `last_plain`,
    /// or of tick 0, after the inputs `since_plain`.
    globals: Option<String>,
}

state!(BoxState {
    uuid,
    random_seed,
    inputs,
    calls,
    errors,
    time_us,
    due_us,
    current_status,
    previous_status,
    path,
    body,
    delay_us,
    error,
    printed,
    last_error,
    killed,
    life_hash,
    globals
});

/// A component of its own, since an edit copies every text of the one that it is made to.
#[derive(Component, Default)]
struct Trail {
    last_plain: Option<String>,
    since_plain: List<String>,
}

state!(Trail { last_plain, since_plain });

impl BoxState {
    pub(super) fn of(world: &World) -> &Self {
        let entity = world.resource::<Ledger>().entity(BOX);
        entity.and_then(|entity| world.get(entity)).expect("the box is never removed")
    }

    pub(super) fn life_hash(&self) -> u64 {
        self.life_hash
    }

    fn show(&mut self, Save { progress, globals }: &Save, evaluation: Option<&Evaluation>) {
        let answer = evaluation.map(|evaluation| &evaluation.answer);
        let action = answer.and_then(|answer| answer.action());
        let printed = evaluation.map(|evaluation| &evaluation.printed).filter(|it| !it.is_empty());
        [self.inputs, self.calls, self.errors] =
            [progress.tick, progress.calls, progress.errors].map(u64::cast_signed);
        (self.time_us, self.due_us, self.life_hash) = (progress.time, progress.due, progress.hash);
        self.current_status = progress.current_status.to_string();
        self.previous_status = progress.previous_status.to_string();
        self.path = action.map(|action| action.path.clone());
        self.body = action.map(|action| action.body.to_string());
        self.delay_us = answer.map_or(0, |answer| answer.delay());
        self.error = answer.and_then(|answer| answer.error()).map(String::from);
        self.printed = printed.map(|lines| lines.join("\n"));
        (self.killed, self.last_error) = (progress.is_killed, progress.last_error.clone());
        self.globals = globals.as_ref().map(|globals| globals.as_str().to_owned());
    }

    /// A fork may have poked anything in, so a status that is not JSON is read as text.
    fn save(&self) -> Option<Save> {
        let json = |text: &str| Json::parse(text.as_bytes()).or_else(|_| Json::of(text)).ok();
        let progress = Progress {
            tick: self.inputs.cast_unsigned(),
            calls: self.calls.cast_unsigned(),
            errors: self.errors.cast_unsigned(),
            hash: self.life_hash,
            time: self.time_us,
            due: self.due_us,
            current_status: json(&self.current_status)?,
            previous_status: json(&self.previous_status)?,
            last_error: self.last_error.clone(),
            is_killed: self.killed,
        };
        Some(Save { progress, globals: Some(Checkpoint::from_text(self.globals.as_deref()?)) })
    }
}

/// The running script, as a cache of the state.
#[derive(Resource)]
struct Running {
    recipe: Arc<Recipe>,
    sandbox: Sandbox,
    life: Option<(Origin, Life)>,
}

#[derive(Debug)]
struct Step {
    input: Input,
    save: Save,
    evaluation: Option<Evaluation>,
}

pub(super) fn install(rules: &mut Rules, recipe: Arc<Recipe>) {
    rules
        .component::<BoxState>()
        .component::<Trail>()
        .name_by("uuid")
        .scratch(Running { recipe, sandbox: Sandbox::new(), life: None })
        .diffs::<Step>()
        .stage(Stage::ExecuteSkills, execute)
        .stage(Stage::MergeDiffs, merge);
}

pub(super) fn spawn(setup: &mut Setup, recipe: &Recipe) {
    let key = SpawnKey::new(&[0]);
    let drawn = setup.dice(key, SEED).below(u32::MAX).into();
    let origin = recipe.origin(if recipe.has_seed { recipe.origin.seed } else { drawn });
    let Recipe { program, limits, resume, .. } = recipe;
    let life = Life::resume(&mut Sandbox::new(), program, &origin, *limits, resume.as_ref());
    let mut state = BoxState { uuid: origin.uuid, random_seed: origin.seed, ..BoxState::default() };
    state.show(&life.save(GLOBALS_BYTES_MAX), None);
    setup.spawn(key, (state, Trail::default()));
}

fn rebuild(
    recipe: &Recipe,
    sandbox: &mut Sandbox,
    state: &BoxState,
    trail: &Trail,
) -> (Origin, Life) {
    let origin = recipe.origin(state.random_seed);
    let earlier = || serde_json::from_str(trail.last_plain.as_deref()?).ok();
    let save = state.save().or_else(earlier).or_else(|| recipe.resume.clone());
    let mut life = Life::resume(sandbox, &recipe.program, &origin, recipe.limits, save.as_ref());
    for mut input in trail.since_plain.iter().filter_map(|text| text.parse().ok()) {
        life.apply(&origin, &mut input);
    }
    (origin, life)
}

fn execute(
    tick: Res<Tick>,
    inputs: Res<Inputs<Input>>,
    boxes: Query<(&Identity, &BoxState, &Trail)>,
    running: ResMut<Running>,
    mut diffs: ResMut<Diffs<Step>>,
) {
    let Running { recipe, sandbox, life } = running.into_inner();
    for ((identity, state, trail), (_, input)) in boxes.iter().zip(inputs.iter()) {
        life.take_if(|_| tick.is_fresh());
        let (origin, life) = life.get_or_insert_with(|| rebuild(recipe, sandbox, state, trail));
        let mut input = input.clone();
        let evaluation = life.apply(origin, &mut input);
        let skill = match input {
            Input::Status(_) => STATUS,
            Input::Timer(_) => TIMER,
            Input::Forced(_) => EVALUATE,
            Input::Kill(_) => KILL,
        };
        let save = life.save(GLOBALS_BYTES_MAX);
        diffs.act(&tick, identity, skill).emit(Step { input, save, evaluation });
    }
}

fn merge(
    mut diffs: ResMut<Diffs<Step>>,
    mut ledger: ResMut<Ledger>,
    mut boxes: Query<(&mut BoxState, &mut Trail)>,
) {
    diffs.merge(|Step { input, save, evaluation }, cause| {
        let Ok((mut state, mut trail)) = boxes.single_mut() else { return };
        let is_plain = save.globals.is_some() || save.progress.is_killed;
        let leaving = if is_plain { None } else { state.save() };
        ledger.edit(BOX, &mut *state, cause, |state| state.show(save, evaluation.as_ref()));
        if !(is_plain && trail.since_plain.is_empty()) {
            ledger.edit(BOX, &mut *trail, cause, |trail| match is_plain {
                true => {
                    trail.last_plain = None;
                    trail.since_plain.truncate(0);
                }
                false => {
                    let left = leaving.and_then(|save| serde_json::to_string(&save).ok());
                    trail.last_plain = left.or(trail.last_plain.take());
                    trail.since_plain.push(input.to_string());
                }
            });
        }
        if save.progress.is_killed {
            ledger.finish(Outcome::draw("the box was killed"));
        }
    });
}
