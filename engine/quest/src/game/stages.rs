//! The five stages of a tick.

use std::{collections::BTreeMap, sync::Arc};

use tickwright_core::prelude::*;
use tickwright_shell::Saved;

use super::{
    Content, routines,
    situation::{Actor, Live, Situation, Store},
    state::{Clock, Computer, Counter, HERO, Hero, Pixel, Position, Routine, Scene, update},
    turn::Turn,
};
use crate::{
    Direction, Input,
    atlas::TRANSPARENT,
    geometry::Spot,
    story::{Address, Slot},
};

/// A diff: what something becomes. They are merged in the order that a turn makes them.
#[derive(Debug)]
pub(super) enum Change {
    Hero(Spot, Direction),
    Actor(usize, Actor),
    Value(Slot, i64),
    Pixel(Id, i16),
    Clock(Clock),
    Scene { script: Vec<Address>, speaker: String, line: String },
    End(u16),
    Computer(Box<Saved>),
    Print(String),
    ClearScreen,
}

#[derive(Resource)]
pub(super) struct Shared(pub(super) Arc<Content>);

/// The state as the tick found it, and the cells that the hero can act on, with their colours.
#[derive(Resource, Default)]
pub(super) struct Edges {
    pub(super) now: Situation,
    pub(super) cells: Vec<(Spot, i16)>,
}

#[derive(Resource, Default)]
pub(super) struct Intents {
    /// `None` in the later ticks of a long wait.
    pub(super) input: Option<Input>,
    /// What `act` would play.
    pub(super) dialog: Option<usize>,
    /// The characters who mean to walk, each with the next cell.
    pub(super) steps: Vec<(usize, Spot)>,
}

pub(super) fn build_edges(world: &mut World) {
    let mut edges = std::mem::take(&mut *world.resource_mut::<Edges>());
    let (content, live) = (&world.resource::<Shared>().0, Live::new(world));
    edges.now.read(content, &live);
    edges.cells.clear();
    edges.cells.extend(edges.now.within_reach().map(|spot| (spot, live.colour(content, spot))));
    *world.resource_mut() = edges;
}

/// The colours of the pixel entities, under whatever this tick has painted so far.
pub(super) struct Ground<'a> {
    content: &'a Content,
    stored: &'a dyn Fn(Id) -> Option<i16>,
    pub(super) painted: BTreeMap<Id, i16>,
}

impl Ground<'_> {
    pub(super) fn colour(&self, spot: Spot) -> i16 {
        let of = |id| self.painted.get(&id).copied().or_else(|| (self.stored)(id));
        self.content.pixel_id(spot).and_then(of).unwrap_or(TRANSPARENT)
    }

    pub(super) fn is_walkable(&self, spot: Spot) -> bool {
        self.content.atlas.is_walkable(self.colour(spot))
    }
}

fn pixel(ledger: &Ledger, pixels: &Query<&Pixel>, id: Id) -> Option<i16> {
    Some(pixels.get(ledger.entity(id)?).ok()?.colour)
}

pub(super) fn decide_intents(
    (tick, shared, ledger): (Res<Tick>, Res<Shared>, Res<Ledger>),
    (inputs, edges): (Res<Inputs<Input>>, Res<Edges>),
    pixels: Query<&Pixel>,
    mut intents: ResMut<Intents>,
) {
    let (content, now) = (&*shared.0, &edges.now);
    intents.input = inputs.first().map(|(_, input)| input.clone());
    intents.dialog = None;
    intents.steps.clear();
    if !now.script.is_empty() {
        return;
    }
    let stored = |id| pixel(&ledger, &pixels, id);
    let ground = Ground { content, stored: &stored, painted: BTreeMap::new() };
    if intents.input == Some(Input::Act) {
        let cells = edges.cells.iter().copied();
        intents.dialog = now.dialog(&content.story, cells, |spot| ground.is_walkable(spot));
    }
    intents.steps.extend(routines::steps(&content.story, now, &ground, &tick));
}

/// A script's steps depend on one another, so a turn is played on a working copy.
pub(super) fn execute_skills(
    (tick, shared, ledger): (Res<Tick>, Res<Shared>, Res<Ledger>),
    (edges, intents, computer): (Res<Edges>, Res<Intents>, Res<Computer>),
    pixels: Query<&Pixel>,
    mut diffs: ResMut<Diffs<Change>>,
) {
    let stored = |id| pixel(&ledger, &pixels, id);
    let ground = Ground { content: &shared.0, stored: &stored, painted: BTreeMap::new() };
    Turn::new(&shared.0, edges.now.clone(), ground, &computer, &tick, &mut diffs).play(&intents);
}

pub(super) fn merge_diffs(
    (shared, mut diffs, mut ledger): (Res<Shared>, ResMut<Diffs<Change>>, ResMut<Ledger>),
    (mut clock, mut scene, mut computer): (ResMut<Clock>, ResMut<Scene>, ResMut<Computer>),
    (mut positions, mut heroes, mut routines): (
        Query<&mut Position>,
        Query<&mut Hero>,
        Query<&mut Routine>,
    ),
    (mut counters, mut pixels): (Query<&mut Counter>, Query<&mut Pixel>),
) {
    let (content, ledger) = (&shared.0, &mut *ledger);
    diffs.merge(|change, cause| match change {
        Change::Hero(at, facing) => {
            put(ledger, &mut positions, HERO, cause, Position::new(Some(*at)));
            put(ledger, &mut heroes, HERO, cause, Hero { facing: *facing });
        }
        Change::Actor(character, Actor { at, post }) => {
            let id = content.character_id(*character);
            put(ledger, &mut positions, id, cause, Position::new(*at));
            put(ledger, &mut routines, id, cause, Routine { post: *post });
        }
        Change::Value(slot, value) => {
            put(ledger, &mut counters, content.counter_id(*slot), cause, Counter { value: *value });
        }
        Change::Pixel(id, colour) => {
            put(ledger, &mut pixels, *id, cause, Pixel { colour: *colour })
        }
        Change::Clock(new) => ledger.edit(Id::WORLD, &mut *clock, cause, |clock| *clock = *new),
        Change::Scene { script, speaker, line } => {
            ledger.edit(Id::WORLD, &mut *scene, cause, |scene| {
                update(&mut scene.script, script);
                scene.speaker.clone_from(speaker);
                scene.line.clone_from(line);
            })
        }
        Change::End(ending) => {
            ledger.edit(Id::WORLD, &mut *scene, cause, |scene| scene.ending = Some(*ending));
        }
        Change::Computer(saved) => {
            ledger.edit(Id::WORLD, &mut *computer, cause, |it| it.store(saved))
        }
        Change::Print(text) => ledger.edit(Id::WORLD, &mut *computer, cause, |it| it.print(text)),
        Change::ClearScreen => {
            ledger.edit(Id::WORLD, &mut *computer, cause, |it| it.screen.truncate(0))
        }
    });
}

fn put<S: tickwright_core::State>(
    ledger: &mut Ledger,
    query: &mut Query<&mut S>,
    id: Id,
    cause: Cause,
    new: S,
) {
    if let Some(mut state) = ledger.entity(id).and_then(|entity| query.get_mut(entity).ok()) {
        ledger.edit(id, &mut *state, cause, |state| *state = new);
    }
}

pub(super) fn judge(shared: Res<Shared>, scene: Res<Scene>, mut ledger: ResMut<Ledger>) {
    let endings = &shared.0.story.endings;
    if let Some(ending) = scene.ending.and_then(|ending| endings.get(usize::from(ending))) {
        ledger.finish(Outcome::win(u32::from(!ending.win), ending.title.clone()));
    }
}
