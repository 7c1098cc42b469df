//! Where characters go. They walk only in the hero's sight, and are elsewhere simply put in place.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
};

use tickwright_core::prelude::*;

use super::{
    situation::{Actor, Situation},
    stages::{Change, Ground},
    turn::{Turn, WALK},
};
use crate::{
    Direction,
    geometry::Spot,
    story::{Post, Story},
};

pub(super) const ROUTINE: Skill = Skill::new("routine");
const STROLL: Skill = Skill::new("stroll");

const TICKS_PER_STEP: u64 = 2;
const TICKS_PER_STROLL: u64 = 16;
/// The most cells that a search for a way looks at, so that no tick costs by the map's size.
const SEARCH_CELLS_MAX: usize = 4096;

impl Story {
    pub(super) fn post(&self, character: usize, post: Option<u16>) -> Option<&Post> {
        self.characters[character].routine.get(usize::from(post?))
    }
}

/// The next cell of each character who moves in this tick.
pub(super) fn steps<'a>(
    story: &'a Story,
    now: &'a Situation,
    ground: &'a Ground,
    tick: &'a Tick,
) -> impl Iterator<Item = (usize, Spot)> + 'a {
    now.cast.iter().enumerate().filter_map(move |(character, actor)| {
        let (at, post) = (actor.at?, story.post(character, actor.post)?);
        let (goal, beat) = (post.at?, tick.number() + character as u64 * 5);
        let next = if at.map != now.hero.map || !beat.is_multiple_of(TICKS_PER_STEP) {
            None
        } else if at.distance(goal) > post.wander {
            // With no way there, a character gets there unseen rather than never.
            Some(
                first_step(at, goal, |spot| spot != now.hero && ground.is_walkable(spot))
                    .unwrap_or(goal),
            )
        } else if beat.is_multiple_of(TICKS_PER_STROLL) && at.distance(now.hero) > 2 {
            let way = tick.dice(SpawnKey::new(&[character as u64]), STROLL).below(4);
            let is_near = |next: &Spot| next.distance(goal) <= post.wander && !now.is_taken(*next);
            at.towards(Direction::ALL[way as usize])
                .filter(|next| is_near(next) && ground.is_walkable(*next))
        } else {
            None
        };
        Some((character, next?))
    })
}

/// A* from the goal back, so that the cell from which `from` is reached is the step to take.
fn first_step(from: Spot, goal: Spot, is_open: impl Fn(Spot) -> bool) -> Option<Spot> {
    if from.map != goal.map {
        return None;
    }
    let mut pending = BinaryHeap::from([(Reverse(from.distance(goal)), 0, goal)]);
    let mut done = BTreeSet::new();
    while let Some((_, walked, spot)) = pending.pop().filter(|_| done.len() < SEARCH_CELLS_MAX) {
        if spot.distance(from) == 1 {
            return Some(spot);
        }
        if done.insert(spot) {
            let open = spot.neighbours().filter(|next| !done.contains(next) && is_open(*next));
            pending.extend(
                open.map(|next| (Reverse(walked + 1 + next.distance(from)), walked + 1, next)),
            );
        }
    }
    None
}

impl Turn<'_> {
    pub(super) fn walk_characters(&mut self, steps: &[(usize, Spot)]) {
        for &(character, next) in steps {
            if next != self.now.hero && !self.has_jumped {
                self.place(character, WALK, Actor { at: Some(next), ..self.now.cast[character] });
            }
        }
    }

    pub(super) fn follow_routines(&mut self) {
        for character in 0..self.now.cast.len() {
            let (at, post) = (self.now.cast[character].at, self.now.post(self.story, character));
            let line = self.story.post(character, post);
            let goal = line.and_then(|line| line.at);
            let stays = at.zip(goal).zip(line).is_some_and(|((at, goal), line)| {
                let is_seen = at.map == self.now.hero.map && goal.map == at.map && !self.has_jumped;
                is_seen || at.distance(goal) <= line.wander
            });
            let at = match goal {
                _ if stays => at,
                // Whoever is due on the hero's own cell waits beside it.
                Some(goal) if goal == self.now.hero => {
                    goal.neighbours().find(|&next| self.ground.is_walkable(next)).or(Some(goal))
                }
                _ => goal,
            };
            self.place(character, ROUTINE, Actor { at, post });
        }
    }

    fn place(&mut self, character: usize, skill: Skill, actor: Actor) {
        if std::mem::replace(&mut self.now.cast[character], actor) != actor {
            self.emit(
                (self.content.character_id(character), skill),
                Change::Actor(character, actor),
            );
        }
    }
}
