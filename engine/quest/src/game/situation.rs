//! The state but for its pixels and files, as plain data, and the questions that rules ask of it.

use std::fmt::Write;

use tickwright_core::{Scalar, Snapshot, prelude::*};

use super::{
    Content,
    state::{Clock, Counter, HERO, Hero, Pixel, Position, Routine, Scene},
};
use crate::{
    Direction,
    atlas::TRANSPARENT,
    calendar::{Moment, WEEKDAYS},
    geometry::Spot,
    story::{Address, Branch, Condition, Dialog, Hint, Number, Op, Piece, Story, Target, Text},
};

#[derive(Clone, Debug, Default)]
pub(super) struct Situation {
    pub(super) hero: Spot,
    pub(super) facing: Direction,
    /// The colour under the hero.
    pub(super) ground: i16,
    pub(super) clock: Clock,
    /// By slot.
    pub(super) values: Vec<i64>,
    pub(super) cast: Vec<Actor>,
    pub(super) script: Vec<Address>,
    pub(super) speaker: String,
    pub(super) line: String,
    pub(super) ending: Option<u16>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Actor {
    pub(super) at: Option<Spot>,
    pub(super) post: Option<u16>,
}

/// Where the state can be read from: a live world, or a snapshot, which may hold anything.
pub(super) trait Store {
    fn actor(&self, id: Id) -> Actor;
    fn value(&self, id: Id) -> Option<i64>;
    fn pixel(&self, id: Id) -> Option<i16>;
    /// Reads the hero's facing, the clock and the scene.
    fn rest(&self, situation: &mut Situation);

    fn colour(&self, content: &Content, spot: Spot) -> i16 {
        content.pixel_id(spot).and_then(|id| self.pixel(id)).unwrap_or(TRANSPARENT)
    }
}

pub(super) struct Live<'a>(&'a World, &'a Ledger);

impl<'a> Live<'a> {
    pub(super) fn new(world: &'a World) -> Self {
        Self(world, world.resource())
    }

    fn get<C: Component>(&self, id: Id) -> Option<&C> {
        self.0.get(self.1.entity(id)?)
    }
}

impl Store for Live<'_> {
    fn actor(&self, id: Id) -> Actor {
        let post = self.get::<Routine>(id).and_then(|routine| routine.post);
        Actor { at: self.get(id).and_then(Position::spot), post }
    }

    fn value(&self, id: Id) -> Option<i64> {
        self.get::<Counter>(id).map(|counter| counter.value)
    }

    fn pixel(&self, id: Id) -> Option<i16> {
        self.get::<Pixel>(id).map(|pixel| pixel.colour)
    }

    fn rest(&self, situation: &mut Situation) {
        let scene = self.0.resource::<Scene>();
        situation.facing = self.get::<Hero>(HERO).map(|hero| hero.facing).unwrap_or_default();
        situation.clock = *self.0.resource();
        scene.script[..].clone_into(&mut situation.script);
        situation.speaker.clone_from(&scene.speaker);
        situation.line.clone_from(&scene.line);
        situation.ending = scene.ending;
    }
}

pub(super) fn field<T: Scalar>(state: &Snapshot, id: Id, path: &str) -> Option<T> {
    T::from_value(state.entity(id)?.get(path)?)
}

pub(super) fn list<T: Scalar>(state: &Snapshot, name: &str) -> Vec<T> {
    (0..).map_while(|index: u32| field(state, Id::WORLD, &format!("{name}.{index}"))).collect()
}

impl Store for Snapshot {
    fn actor(&self, id: Id) -> Actor {
        let [map, x, y, post] = ["map", "x", "y", "post"].map(|name| field(self, id, name));
        Actor { at: map.zip(x).zip(y).map(|((map, x), y)| Spot { map, x, y }), post }
    }

    fn value(&self, id: Id) -> Option<i64> {
        field(self, id, "value")
    }

    fn pixel(&self, id: Id) -> Option<i16> {
        field(self, id, "colour")
    }

    fn rest(&self, situation: &mut Situation) {
        situation.facing = field(self, HERO, "facing").unwrap_or_default();
        situation.clock.clock = field(self, Id::WORLD, "clock").unwrap_or_default();
        situation.clock.running = field(self, Id::WORLD, "running").unwrap_or_default();
        situation.script = list(self, "script");
        situation.speaker = field(self, Id::WORLD, "speaker").unwrap_or_default();
        situation.line = field(self, Id::WORLD, "line").unwrap_or_default();
        situation.ending = field(self, Id::WORLD, "ending");
    }
}

impl Situation {
    pub(super) fn of(content: &Content, store: &impl Store) -> Self {
        let mut situation = Self::default();
        situation.read(content, store);
        situation
    }

    pub(super) fn read(&mut self, content: &Content, store: &impl Store) {
        let story = &content.story;
        let is_real = |spot: &Spot| content.pixel_id(*spot).is_some();
        self.hero = store.actor(HERO).at.filter(is_real).unwrap_or(story.start);
        self.ground = store.colour(content, self.hero);
        self.cast.clear();
        self.cast.extend((0..story.characters.len()).map(|n| store.actor(content.character_id(n))));
        self.values.clear();
        let ids = (0..story.counters.len()).map(|slot| content.counter_id(slot));
        self.values.extend(ids.map(|id| store.value(id).unwrap_or_default()));
        store.rest(self);
    }

    pub(super) fn moment(&self, story: &Story) -> Moment {
        story.calendar.moment(self.clock.clock)
    }

    /// The op that the innermost script is at.
    pub(super) fn op<'s>(&self, story: &'s Story) -> Option<&'s Op> {
        story.op(*self.script.last()?)
    }

    pub(super) fn is_in_shell(&self, story: &Story) -> bool {
        self.script.iter().any(|&address| matches!(story.op(address), Some(Op::Shell)))
    }

    fn number(&self, story: &Story, number: Number) -> i64 {
        match number {
            Number::Fixed(number) => number,
            Number::Counter(slot) => self.values[slot],
            Number::Day => self.moment(story).day,
            Number::DaysLeft => story.calendar.days_left(self.moment(story).day).unwrap_or(0),
            Number::Hour => self.moment(story).minute / 60,
            Number::Minute => self.moment(story).minute % 60,
        }
    }

    pub(super) fn holds(&self, story: &Story, condition: &Condition) -> bool {
        match condition {
            Condition::All(parts) => parts.iter().all(|part| self.holds(story, part)),
            Condition::Any(parts) => parts.iter().any(|part| self.holds(story, part)),
            Condition::Not(inner) => !self.holds(story, inner),
            Condition::Compare(left, test, right) => {
                test(self.number(story, *left).cmp(&self.number(story, *right)))
            }
            Condition::Raised(slot) => self.values[*slot] != 0,
            Condition::Time(hours) => hours.contains(self.moment(story).minute),
            Condition::Weekday(day) => story.calendar.weekday(self.moment(story).day) == *day,
            Condition::In(map) => self.hero.map == *map,
            Condition::At(area) => area.contains(self.hero),
            Condition::On(colour) => self.ground == *colour,
            Condition::Here(n) => self.cast[*n].at.is_some_and(|at| at.map == self.hero.map),
            Condition::LessonDue(Some(course)) => self.is_due(story, *course),
            Condition::LessonDue(None) => (0..story.courses.len()).any(|n| self.is_due(story, n)),
            Condition::InShell => self.is_in_shell(story),
        }
    }

    pub(super) fn is_due(&self, story: &Story, course: usize) -> bool {
        let (course, now) = (&story.courses[course], self.moment(story));
        course.weekdays[story.calendar.weekday(now.day)]
            && course.hours.contains(now.minute)
            && self.values[course.settled] < now.day
            && self.holds(story, &course.when)
    }

    pub(super) fn render(&self, story: &Story, text: &Text) -> String {
        let mut line = String::new();
        for piece in &text.0 {
            let now = self.moment(story);
            let written = match piece {
                Piece::Words(words) => line.write_str(words),
                Piece::Number(number) => write!(line, "{}", self.number(story, *number)),
                Piece::Time => write!(line, "{now}"),
                Piece::Weekday => line.write_str(WEEKDAYS[story.calendar.weekday(now.day)]),
            };
            written.expect("a String has room");
        }
        line
    }

    /// The options of the question on screen that can be chosen.
    pub(super) fn options<'s>(&self, story: &'s Story) -> Vec<&'s (Text, Branch)> {
        let Some(Op::Ask { options, .. }) = self.op(story) else { return Vec::new() };
        options.iter().filter(|(_, branch)| self.holds(story, &branch.when)).collect()
    }

    pub(super) fn hint<'s>(&self, story: &'s Story) -> Option<&'s Hint> {
        story.hints.iter().find(|hint| self.holds(story, &hint.when))
    }

    /// The line of a character's routine that applies now.
    pub(super) fn post(&self, story: &Story, character: usize) -> Option<u16> {
        let mut routine = story.characters[character].routine.iter();
        routine.position(|post| self.holds(story, &post.when)).map(|post| post as u16)
    }

    pub(super) fn is_taken(&self, spot: Spot) -> bool {
        self.cast.iter().any(|actor| actor.at == Some(spot))
    }

    /// The cells that the hero can interact with, in the order that they are tried.
    pub(super) fn within_reach(&self) -> impl Iterator<Item = Spot> {
        let others = Direction::ALL.into_iter().filter(|&direction| direction != self.facing);
        let directions = [self.facing].into_iter().chain(others);
        directions.filter_map(|direction| self.hero.towards(direction)).chain([self.hero])
    }

    /// The position in the story of the dialog that interacting would play, given each cell
    /// within reach and its colour. With none there, it is that of the nearest character whose
    /// figure touches the hero's.
    pub(super) fn dialog(
        &self,
        story: &Story,
        cells: impl Iterator<Item = (Spot, i16)>,
        is_walkable: impl Fn(Spot) -> bool,
    ) -> Option<usize> {
        let touching = self.cast.iter().zip(&story.characters).filter_map(|(actor, character)| {
            let at = actor.at.filter(|&at| character.figure.touches(at, &story.hero, self.hero))?;
            self.hero.sees(at, &is_walkable).then_some(at)
        });
        let nearest = std::iter::once_with(|| touching.min_by_key(|at| at.distance(self.hero)));
        cells.chain(nearest.flatten().map(|at| (at, TRANSPARENT))).find_map(|(spot, colour)| {
            // A character stands in front of whatever is on the cell.
            let is_taken = self.is_taken(spot);
            let fits = |dialog: &Dialog| match &dialog.target {
                Target::Character(character) => self.cast[*character].at == Some(spot),
                Target::Area(area) => !is_taken && area.contains(spot),
                Target::Colours(colours) => !is_taken && colours.contains(&colour),
            };
            story.dialogs.iter().position(|dialog| fits(dialog) && self.holds(story, &dialog.when))
        })
    }
}
