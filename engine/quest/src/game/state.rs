//! The state. Ids go to the hero, the characters, the counters and then the pixels.

use tickwright_core::{Kind, Scalar, Value, prelude::*};
use tickwright_shell::Saved;

use crate::{Direction, geometry::Spot};

pub(super) const HERO: Id = Id::new(0);

/// Of every entity but the pixels.
#[derive(Component, Default)]
pub(super) struct Named {
    pub(super) name: String,
}
state!(Named { name });

#[derive(Component, Default)]
pub(super) struct Position {
    /// `None` for a character who is absent.
    map: Option<u16>,
    x: u16,
    y: u16,
}
state!(Position { map, x, y });

impl Position {
    pub(super) fn new(spot: Option<Spot>) -> Self {
        spot.map_or(Self::default(), |Spot { map, x, y }| Self { map: Some(map), x, y })
    }

    pub(super) fn spot(&self) -> Option<Spot> {
        Some(Spot { map: self.map?, x: self.x, y: self.y })
    }
}

#[derive(Component, Default)]
pub(super) struct Hero {
    pub(super) facing: Direction,
}
state!(Hero { facing });

impl Scalar for Direction {
    const KIND: Kind = Kind::Code;

    fn to_value(&self) -> Value<'_> {
        Value::Int(*self as i64)
    }

    fn from_value(value: &Value) -> Option<Self> {
        Self::ALL.get(usize::try_from(value.as_int()?).ok()?).copied()
    }
}

#[derive(Component, Default)]
pub(super) struct Routine {
    /// The line of the character's routine that is being followed.
    pub(super) post: Option<u16>,
}
state!(Routine { post });

#[derive(Component, Default)]
pub(super) struct Counter {
    pub(super) value: i64,
}
state!(Counter { value });

#[derive(Component, Default)]
pub(super) struct Pixel {
    pub(super) colour: i16,
}
state!(Pixel { colour });

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Clock {
    /// Ticks since the midnight that began day 1.
    pub(super) clock: i64,
    pub(super) running: bool,
    /// The ticks of a `wait N` that are still to come. They take no input.
    pub(super) waiting: u32,
}
state!(Clock { clock, running, waiting });

#[derive(Resource, Default)]
pub(super) struct Scene {
    /// Where each running script is, the innermost last.
    pub(super) script: List<u32>,
    pub(super) speaker: String,
    pub(super) line: String,
    pub(super) ending: Option<u16>,
}
state!(Scene { script, speaker, line, ending });

#[derive(Resource, Default)]
pub(super) struct Computer {
    folder: String,
    previous_folder: String,
    status: u8,
    history: List<String>,
    files: List<String>,
    /// Each line that was typed, with what it printed.
    pub(super) screen: List<String>,
}
state!(Computer { folder, previous_folder, status, history, files, screen });

impl Computer {
    pub(super) fn saved(&self) -> Saved {
        Saved {
            folder: self.folder.clone(),
            previous_folder: self.previous_folder.clone(),
            status: self.status,
            history: self.history.to_vec(),
            files: self.files.to_vec(),
        }
    }

    pub(super) fn store(&mut self, saved: &Saved) {
        self.folder.clone_from(&saved.folder);
        self.previous_folder.clone_from(&saved.previous_folder);
        self.status = saved.status;
        update(&mut self.history, &saved.history);
        update(&mut self.files, &saved.files);
    }

    /// Forgets the older half of a full screen at once, so that most lines move no other.
    pub(super) fn print(&mut self, text: &str) {
        const ENTRIES_MAX: usize = 100;
        if self.screen.len() >= ENTRIES_MAX {
            let newer = self.screen[ENTRIES_MAX / 2..].to_vec();
            self.screen.assign(newer);
        }
        self.screen.push(text.to_owned());
    }
}

/// Writes only the items that differ.
pub(super) fn update<T: Scalar>(list: &mut List<T>, items: &[T]) {
    list.truncate(items.len());
    for (index, item) in items.iter().enumerate() {
        match list.get(index) {
            Some(old) if old == item => {}
            Some(_) => list.set(index, item.clone()),
            None => list.push(item.clone()),
        }
    }
}
