//! One tick's rules, played on a working copy. Each change to it is also emitted as a diff.

use tickwright_core::prelude::*;
use tickwright_shell::Saved;

use super::{
    Content,
    situation::Situation,
    stages::{Change, Ground, Intents},
    state::{Clock, Computer, HERO},
};
use crate::{
    Direction, Input,
    geometry::{Area, Spot},
    story::{Address, Door, Op, STORY, Slot, Story, source::Repeat},
};

pub(super) const WALK: Skill = Skill::new("walk");
pub(super) const TELEPORT: Skill = Skill::new("teleport");
pub(super) const TURN: Skill = Skill::new("turn");
pub(super) const INTERACT: Skill = Skill::new("interact");
pub(super) const TIME: Skill = Skill::new("time");
pub(super) const DOOR: Skill = Skill::new("door");
pub(super) const TRIGGER: Skill = Skill::new("trigger");

/// The work that scripts may do in one tick, in ops. Only one that loops without end needs more.
const FUEL: u32 = 100_000;

/// Who causes a change, and how.
pub(super) type By = (Id, Skill);

pub(super) struct Turn<'a> {
    pub(super) content: &'a Content,
    pub(super) story: &'a Story,
    pub(super) now: Situation,
    pub(super) ground: Ground<'a>,
    pub(super) computer: &'a Computer,
    /// The computer, once this turn has changed it.
    pub(super) saved: Option<Saved>,
    pub(super) tick: &'a Tick,
    pub(super) diffs: &'a mut Diffs<Change>,
    pub(super) fuel: u32,
    pub(super) rolls: u64,
    /// Whether the hero has changed place or time, so that nobody is seen to walk.
    pub(super) has_jumped: bool,
}

impl<'a> Turn<'a> {
    pub(super) fn new(
        content: &'a Content,
        now: Situation,
        ground: Ground<'a>,
        computer: &'a Computer,
        tick: &'a Tick,
        diffs: &'a mut Diffs<Change>,
    ) -> Self {
        let (story, saved, fuel, rolls, has_jumped) = (&content.story, None, FUEL, 0, false);
        Self { content, story, now, ground, computer, saved, tick, diffs, fuel, rolls, has_jumped }
    }

    pub(super) fn play(mut self, intents: &Intents) {
        let is_first = self.now.values[STORY] == 0;
        if is_first {
            self.set(self.by(STORY, TRIGGER), STORY, 1);
            self.story.intro.into_iter().for_each(|intro| self.begin(intro));
            self.has_jumped = true;
            self.settle();
        }
        let was_free = self.is_free();
        let mut waiting = self.now.clock.waiting.saturating_sub(1);
        match &intents.input {
            None => {}
            Some(Input::Wait(ticks)) => waiting = ticks.saturating_sub(1),
            // Nobody has seen the first line yet.
            Some(Input::Act) if is_first && !was_free => {}
            Some(input) => self.obey(input, intents.dialog),
        }
        if self.is_free() && (was_free || matches!(intents.input, Some(Input::Move(_)))) {
            self.walk_characters(&intents.steps);
            self.pass_tick(waiting);
        }
        self.settle();
        if !self.is_free() && self.now.clock.waiting > 0 {
            self.set_clock((Id::WORLD, TIME), Clock { waiting: 0, ..self.now.clock });
        }
    }

    fn is_free(&self) -> bool {
        self.now.script.is_empty() && self.now.ending.is_none()
    }

    /// Whether a script may begin: none is running, but for one that waits at the shell.
    fn is_interruptible(&self) -> bool {
        self.is_free() || matches!(self.now.op(self.story), Some(Op::Shell))
    }

    fn obey(&mut self, input: &Input, dialog: Option<usize>) {
        if matches!(input, Input::Move(_) | Input::Skip | Input::Choose(_) | Input::Type(_)) {
            while self.fuel > 0 && self.next_line() {
                self.settle();
            }
        }
        match input {
            Input::Move(direction) if self.is_free() => self.step(*direction),
            Input::Act => match dialog.map(|dialog| &self.story.dialogs[dialog]) {
                Some(dialog) => {
                    dialog
                        .played
                        .into_iter()
                        .for_each(|played| self.add((HERO, INTERACT), played, 1));
                    self.begin(dialog.script);
                }
                None => _ = self.next_line(),
            },
            Input::Hint if self.is_interruptible() => {
                self.now.hint(self.story).into_iter().for_each(|hint| self.begin(hint.script));
            }
            Input::Choose(number) => self.choose(*number),
            Input::Type(text) => self.enter(text),
            _ => {}
        }
    }

    /// A teleport is taken on leaving a cell, before any wall or edge counts.
    fn step(&mut self, direction: Direction) {
        let (story, from) = (self.story, self.now.hero);
        let passages = story.passages(self.now.ground, direction);
        let open = passages.iter().find(|passage| self.now.holds(story, &passage.when));
        let is_clear = |next: &Spot| self.ground.is_walkable(*next) && !self.now.is_taken(*next);
        let next = from.towards(direction).filter(|next| passages.is_empty() && is_clear(next));
        match (open, next) {
            (Some(passage), _) => {
                self.has_jumped |= passage.to.map != from.map;
                self.place_hero((HERO, TELEPORT), passage.to, direction);
            }
            (None, Some(next)) => self.place_hero((HERO, WALK), next, direction),
            (None, None) => {
                self.place_hero((HERO, TURN), from, direction);
                let refusal = passages.iter().find_map(|passage| passage.refusal);
                refusal.into_iter().for_each(|refusal| self.begin(refusal));
            }
        }
    }

    fn pass_tick(&mut self, waiting: u32) {
        let Clock { clock, running, .. } = self.now.clock;
        let clock = clock.saturating_add(running.into());
        self.set_clock((Id::WORLD, TIME), Clock { clock, running, waiting });
        let mut expired = Vec::new();
        for countdown in &self.story.countdowns {
            if self.now.values[countdown.left] > 0 {
                self.add((Id::WORLD, TIME), countdown.left, -1);
                expired.extend((self.now.values[countdown.left] == 0).then_some(countdown.expired));
            }
        }
        if !expired.is_empty() {
            self.now.script.extend(expired.iter().rev());
            self.run();
        }
    }

    /// Lets the world follow from the story, and starts the scripts that are due.
    fn settle(&mut self) {
        while self.now.ending.is_none() {
            self.follow_doors();
            self.mount_drives();
            self.follow_routines();
            let due = (self.fuel > 0 && self.is_interruptible()).then(|| self.next_due());
            match due.flatten() {
                Some(script) => self.begin(script),
                None => break,
            }
        }
    }

    fn next_due(&mut self) -> Option<Address> {
        let (story, now) = (self.story, self.now.moment(self.story));
        self.fuel = self.fuel.saturating_sub(1 + story.events.len() as u32 / 8);
        if story.calendar.days.is_some_and(|days| now.day > days) {
            self.end((Id::WORLD, TIME), story.deadline);
            return None;
        }
        for course in &story.courses {
            let (by, closed) = (self.by(course.settled, TRIGGER), course.last_closed(now));
            // No step skips more than a few weeks.
            let first = self.now.values[course.settled].max(closed - 64).saturating_add(1);
            for day in first..=closed {
                self.set(by, course.settled, day);
                if course.weekdays[story.calendar.weekday(day)]
                    && self.now.holds(story, &course.when)
                {
                    return Some(course.skipped);
                }
            }
        }
        for event in &story.events {
            let (by, began) = (self.by(event.began, TRIGGER), self.now.values[event.began]);
            let is_ready = match event.repeat {
                Repeat::Once | Repeat::Always => began == 0,
                Repeat::Daily => began < now.day,
            };
            if is_ready && self.now.holds(story, &event.when) {
                self.set(by, event.began, now.day);
                return Some(event.script);
            }
            if matches!(event.repeat, Repeat::Always)
                && !is_ready
                && !self.now.holds(story, &event.when)
            {
                self.set(by, event.began, 0);
            }
        }
        None
    }

    fn follow_doors(&mut self) {
        for door in &self.story.doors {
            if let Some(when) = &door.open_when {
                self.swing(self.by(door.open, DOOR), door, self.now.holds(self.story, when));
            }
        }
    }

    pub(super) fn swing(&mut self, by: By, door: &Door, open: bool) {
        if (self.now.values[door.open] != 0) != open {
            self.set(by, door.open, open.into());
            self.paint(by, door.area, open.then_some(door.becomes));
        }
    }

    /// With no colour, each cell goes back to the one that its map gives it.
    pub(super) fn paint(&mut self, by: By, area: Area, colour: Option<i16>) {
        self.fuel = self.fuel.saturating_sub(area.size() / 64);
        let map = &self.content.atlas.maps[usize::from(area.corner.map)];
        for spot in area.spots() {
            let new =
                colour.or(map.get(spot.x, spot.y)).filter(|&new| new != self.ground.colour(spot));
            if let Some((id, new)) = self.content.pixel_id(spot).zip(new) {
                self.ground.painted.insert(id, new);
                self.emit(by, Change::Pixel(id, new));
            }
        }
        self.now.ground = self.ground.colour(self.now.hero);
    }

    pub(super) fn end(&mut self, by: By, ending: u16) {
        self.now.ending = Some(ending);
        self.now.script.clear();
        self.show(by, String::new(), String::new());
        self.emit(by, Change::End(ending));
    }

    /// The entity of a counter, as a cause.
    pub(super) fn by(&self, slot: Slot, skill: Skill) -> By {
        (self.content.counter_id(slot), skill)
    }

    pub(super) fn emit(&mut self, (id, skill): By, change: Change) {
        let mut actor = Identity::WORLD;
        actor.id = id;
        self.diffs.act(self.tick, &actor, skill).emit(change);
    }

    pub(super) fn set(&mut self, by: By, slot: Slot, value: i64) {
        if std::mem::replace(&mut self.now.values[slot], value) != value {
            self.emit(by, Change::Value(slot, value));
        }
    }

    pub(super) fn add(&mut self, by: By, slot: Slot, amount: i64) {
        self.set(by, slot, self.now.values[slot].saturating_add(amount));
    }

    pub(super) fn set_clock(&mut self, by: By, clock: Clock) {
        if std::mem::replace(&mut self.now.clock, clock) != clock {
            self.emit(by, Change::Clock(clock));
        }
    }

    pub(super) fn place_hero(&mut self, by: By, at: Spot, facing: Direction) {
        (self.now.hero, self.now.facing, self.now.ground) = (at, facing, self.ground.colour(at));
        self.emit(by, Change::Hero(at, facing));
    }
}
