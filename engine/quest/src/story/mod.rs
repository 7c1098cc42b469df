//! A checked story: every name resolved, and every script compiled into one list of [`Op`]s.

mod compile;
mod computer;
mod condition;
mod lints;
mod names;
mod reach;
mod school;
mod script;
pub(crate) mod source;

pub(crate) use compile::compile;
pub(crate) use computer::{Mount, Probe};
pub(crate) use condition::{Condition, Number};
pub(crate) use script::{Branch, Op, Piece, Text};
use tickwright_shell::Saved;

use self::source::{Credit, Repeat};
use crate::{
    Direction,
    calendar::{Calendar, Hours, Moment},
    geometry::{Area, Spot},
};

/// A counter, by its position in [`Story::counters`]. Flags, items, secrets, doors and the story's
/// own bookkeeping are all counters, and each is an entity.
pub(crate) type Slot = usize;

/// A position in [`Story::ops`].
pub(crate) type Address = u32;

/// The counters that every story has, in order from slot 0.
pub(crate) const BUILT_IN: [&str; 5] =
    ["story", "secrets", "lessons_attended", "lessons_passed", "lessons_skipped"];
/// 1 once the story has begun. It is the cause of what no other part of the story is.
pub(crate) const STORY: Slot = 0;
pub(crate) const SECRETS: Slot = 1;
pub(crate) const LESSONS_ATTENDED: Slot = 2;
pub(crate) const LESSONS_PASSED: Slot = 3;
pub(crate) const LESSONS_SKIPPED: Slot = 4;

#[derive(Debug)]
pub(crate) struct Story {
    pub(crate) title: String,
    pub(crate) hero: Figure,
    pub(crate) start: Spot,
    pub(crate) calendar: Calendar,
    pub(crate) start_time: i64,
    pub(crate) clock_runs: bool,
    /// The name of each counter's entity.
    pub(crate) counters: Vec<String>,
    /// Each with the counter of the dialog, event or other part that it was written in.
    pub(crate) ops: Vec<(Op, Slot)>,
    pub(crate) intro: Option<Address>,
    /// The named scripts, and then those of `News` and `Lesson`.
    pub(crate) routines: Vec<Address>,
    pub(crate) items: Vec<(Slot, String)>,
    pub(crate) secrets: Vec<(Slot, String)>,
    pub(crate) characters: Vec<Character>,
    pub(crate) dialogs: Vec<Dialog>,
    pub(crate) doors: Vec<Door>,
    /// In order of colour and direction.
    pub(crate) passages: Vec<Passage>,
    pub(crate) events: Vec<Event>,
    pub(crate) countdowns: Vec<Countdown>,
    pub(crate) hints: Vec<Hint>,
    pub(crate) courses: Vec<Course>,
    pub(crate) computer: Computer,
    pub(crate) endings: Vec<Ending>,
    /// The position in `endings` of the one for running out of days.
    pub(crate) deadline: u16,
    pub(crate) credits: Vec<Credit>,
}

impl Story {
    pub(crate) fn op(&self, address: Address) -> Option<&Op> {
        self.ops.get(address as usize).map(|(op, _)| op)
    }

    pub(crate) fn passages(&self, colour: i16, direction: Direction) -> &[Passage] {
        let key = |passage: &Passage| (passage.colour, passage.direction);
        let from = self.passages.partition_point(|passage| key(passage) < (colour, direction));
        let until = self.passages.partition_point(|passage| key(passage) <= (colour, direction));
        &self.passages[from..until]
    }
}

#[derive(Debug)]
pub(crate) struct Figure {
    pub(crate) name: String,
    /// Each pixel's offset from where the figure stands, and its colour.
    pub(crate) pixels: Vec<(i32, i32, [u8; 3])>,
}

impl Figure {
    /// Whether, standing `at`, it overlaps or borders on `other` standing at `there`.
    pub(crate) fn touches(&self, at: Spot, other: &Self, there: Spot) -> bool {
        let (dx, dy) = (i32::from(at.x) - i32::from(there.x), i32::from(at.y) - i32::from(there.y));
        let borders = |&(x, y, _): &(i32, i32, _)| {
            other.pixels.iter().any(|(ox, oy, _)| (x + dx - ox).abs() + (y + dy - oy).abs() <= 1)
        };
        at.map == there.map && self.pixels.iter().any(borders)
    }
}

#[derive(Debug)]
pub(crate) struct Character {
    /// The key in `characters`.
    pub(crate) id: String,
    pub(crate) figure: Figure,
    pub(crate) routine: Vec<Post>,
}

#[derive(Debug)]
pub(crate) struct Post {
    pub(crate) when: Condition,
    pub(crate) at: Option<Spot>,
    pub(crate) wander: u32,
}

#[derive(Debug)]
pub(crate) enum Target {
    Character(usize),
    Area(Area),
    Colours(Vec<i16>),
}

#[derive(Debug)]
pub(crate) struct Dialog {
    pub(crate) target: Target,
    pub(crate) when: Condition,
    /// Counts the times that it was played, if it is one of the author's.
    pub(crate) played: Option<Slot>,
    pub(crate) label: String,
    pub(crate) script: Address,
}

#[derive(Debug)]
pub(crate) struct Door {
    pub(crate) open: Slot,
    pub(crate) area: Area,
    pub(crate) becomes: i16,
    pub(crate) open_when: Option<Condition>,
}

#[derive(Debug)]
pub(crate) struct Passage {
    pub(crate) colour: i16,
    pub(crate) direction: Direction,
    pub(crate) to: Spot,
    pub(crate) when: Condition,
    pub(crate) refusal: Option<Address>,
}

#[derive(Debug)]
pub(crate) struct Event {
    /// The day on which it last began; for [`Repeat::Always`], 0 again once `when` fails.
    pub(crate) began: Slot,
    pub(crate) when: Condition,
    pub(crate) repeat: Repeat,
    pub(crate) script: Address,
}

#[derive(Debug)]
pub(crate) struct Countdown {
    /// Ticks to go; 0 while it is not running.
    pub(crate) left: Slot,
    pub(crate) label: String,
    pub(crate) expired: Address,
}

#[derive(Debug)]
pub(crate) struct Hint {
    pub(crate) when: Condition,
    pub(crate) goal: Text,
    pub(crate) script: Address,
}

#[derive(Debug)]
pub(crate) struct Course {
    pub(crate) subject: String,
    /// The last day that was attended, skipped or had no lesson.
    pub(crate) settled: Slot,
    /// From Monday.
    pub(crate) weekdays: [bool; 7],
    pub(crate) hours: Hours,
    pub(crate) when: Condition,
    pub(crate) skipped: Address,
}

impl Course {
    /// The last day whose hours are over.
    pub(crate) fn last_closed(&self, now: Moment) -> i64 {
        now.day - i64::from(now.minute < self.hours.until)
    }
}

#[derive(Debug)]
pub(crate) struct Computer {
    pub(crate) home: String,
    pub(crate) greeting: Text,
    pub(crate) start: Saved,
    pub(crate) drives: Vec<Drive>,
    /// What conditions ask of the computer, each with the counter that holds the answer. Answers
    /// are renewed when it changes, so no other tick reads its files.
    pub(crate) probes: Vec<(Slot, Probe)>,
}

#[derive(Debug)]
pub(crate) struct Drive {
    pub(crate) mounted: Slot,
    pub(crate) when: Condition,
    pub(crate) files: Vec<Mount>,
}

#[derive(Debug)]
pub(crate) struct Ending {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) win: bool,
    pub(crate) text: Vec<Text>,
}
